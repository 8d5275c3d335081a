"""One committed set-up, on other people's machines."""

import json
import os
import shutil
import sys
import venv
from pathlib import Path

import pytest

from hookonce._generated.builds import BUILDS
from hookonce._generated.catalog import AGENTS
from hookonce._install.selection import native_events
from tests.agent_rules import refuses
from tests.systems import (
    BASE_PYTHON,
    GIT,
    LAUNCHER,
    RUNNABLE,
    VENV_PYTHON,
    WINDOWS,
    either,
    needs_git,
    needs_symlinks,
    saying,
    stand_in,
)

USERS_ALONE = ["hermes", "kimi-code", "openhands", "junie"]
WITH_ENTRIES = [agent for agent in RUNNABLE if not AGENTS[agent].bridge and agent not in USERS_ALONE]
ONE_OF_EACH_FORM = ["claude-code", "codex", "copilot", "cursor", "qwen-code"]
HARM = "git push --force"
WHO = '[hooks.who]\ncall = "who.py:handle"\non = ["tool:before"]\n'
WHO_PY = "import sys, hookonce\ndef handle(event):\n    return hookonce.context(sys.executable)"
COUNTING = either("echo >> ~/count", r'echo.>> "%USERPROFILE%\count"')
COUNT = f"[hooks.count]\nshell = '{COUNTING}'\non = ['tool:before']\n"
WINDOWS_STARTER = "python.exe" if sys.version_info < (3, 13) else "venvlauncher.exe"
FIVE_HOOKS = """
[hooks.guard]
[hooks.secrets]
[hooks.tests]
run = "true"
[hooks.context]
[hooks.lint]
program = ["node", "lint.js"]
on = ["session:start", "tool:after"]
"""


def is_blocked(result):
    """By the agent's own rules, and by the guard: not because something is broken."""
    said = result.stdout + result.stderr
    return "--force-with-lease" in said and (
        result.agent == "amp" or refuses(result.agent, result.stdout, result.stderr, result.exit_code)
    )


def is_approved(result):
    return (result.action, result.error, result.stderr) == ("approve", None, "")


def move_to(machine, folder):
    machine.project = folder
    machine.cd(folder)


def clone(machine, autocrlf=False):
    folder = machine.home / "it's a clone"
    if GIT:
        machine.commit()
        machine.git("-c", f"core.autocrlf={autocrlf}", "clone", "--quiet", machine.project, folder)
    else:  # What git does to the files.
        shutil.copytree(machine.project, folder)
        for path in folder.rglob("*") if autocrlf else []:
            if path.is_file() and not path.with_name(".gitattributes").exists():
                path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    move_to(machine, folder)


def add_worktree(machine, folder):
    if GIT:
        machine.commit()
        machine.git("worktree", "add", "--quiet", folder)
    else:  # What git writes.
        shutil.copytree(machine.project, folder, ignore=shutil.ignore_patterns(".git", ".venv"))
        own = machine.write(f".git/worktrees/{folder.name}/commondir", "../..\n").parent
        (folder / ".git").write_bytes(f"gitdir: {own.as_posix()}\n".encode())


def without_the_systems_pythons(machine):
    launcher = machine.path(f".hookonce/{LAUNCHER}")
    text = launcher.read_bytes()
    for place in either([b" /usr/", b" /opt/"], [b"%SystemRoot%"]):
        text = text.replace(place, b" /nowhere/")
    launcher.write_bytes(text)
    if WINDOWS:
        machine.set_env(PATH=machine.env["PATH"].replace(f";{os.path.dirname(BASE_PYTHON)};", ";"))
    else:
        (machine.programs / "python3").unlink()


def with_a_conflict_in_the_launcher(machine):
    launcher = machine.path(f".hookonce/{LAUNCHER}")
    first, second, *rest = launcher.read_bytes().splitlines(keepends=True)
    launcher.write_bytes(b"".join([first, b"<<<<<<< HEAD\n", second, b"=======\n", second, b">>>>>>> main\n", *rest]))


def put_python(path):
    path.parent.mkdir(parents=True)
    if WINDOWS:  # A virtual environment's Python starts the one that the file beside it names.
        shutil.copy(Path(venv.__file__).with_name("scripts") / "nt" / WINDOWS_STARTER, path)
        path.with_name("pyvenv.cfg").write_text(f"home = {os.path.dirname(BASE_PYTHON)}\n", "utf-8")
    else:
        path.symlink_to(BASE_PYTHON)


def fired(machine):
    count = machine.path("~/count")
    lines = len(count.read_text()) if count.exists() else 0
    count.unlink(missing_ok=True)
    return lines


POSIX_PLACES = [
    "~/bin/python3",
    "~/.local/share/uv/tools/hookonce/bin/python",
    "~/.local/share/uv/python/cpython-3.9/bin/python3",
    "~/.local/share/pipx/venvs/hookonce/bin/python",
    "~/anywhere/python",
]
WINDOWS_PLACES = [
    "~/bin/python.exe",
    "~/AppData/Roaming/uv/tools/hookonce/Scripts/python.exe",
    "~/AppData/Roaming/uv/python/cpython-3.9/python.exe",
    "~/AppData/Local/Programs/Python/Python39/python.exe",
]


@pytest.mark.parametrize("place", [VENV_PYTHON, *either(POSIX_PLACES, WINDOWS_PLACES)])
@pytest.mark.slow
def test_a_teammate_needs_only_some_python_and_their_sync_changes_no_file(machine, place):
    machine.write("who.py", WHO_PY)
    machine.set_up("[hooks.guard]\n" + WHO, "all")
    clone(machine)
    assert machine.report("sync")["files"] == []
    without_the_systems_pythons(machine)
    put_python(machine.path(place))
    machine.write("~/bin/hookonce", f"#!{machine.path('~/anywhere/python')}\n", 0o755)
    env = {"PATH": str(machine.path("~/bin")) + either("", ";C:\\Windows\\System32")}  # Wine's cmd finds itself there
    who = machine.send("codex", env={"PATH": os.pathsep.join([env["PATH"], machine.env["PATH"]])}).context
    assert os.path.normpath(who) == str(machine.path(place))
    assert is_blocked(machine.send("claude-code", command=HARM, env=env))


@pytest.mark.core
def test_every_system_writes_the_same_bytes(machine):
    """Windows differs in its line ends, its separator and its code page. The runtime's digest is on record."""
    machine.write("hooks/é中.py", "import hookonce")
    machine.hookonce("init", *(f"--agent={agent}" for agent in AGENTS))
    machine.install("", "--", os.path.join("hooks", "é中.py"))
    files = {
        path.relative_to(machine.project).as_posix(): path for path in machine.project.rglob("*") if path.is_file()
    }
    written = {name: path.read_bytes() for name, path in files.items()}
    assert written.pop(".hookonce/hookonce.pyz").endswith(BUILDS[-1].encode())
    assert [name for name, content in written.items() if b"\r" in content] == [".hookonce/run.cmd"]
    assert written[".hookonce/run.cmd"].count(b"\r\n") == written[".hookonce/run.cmd"].count(b"\n")
    assert 'program = ["python3", "hooks/é中.py"]' in written["hookonce.toml"].decode()
    assert b'"../.."' in written[".opencode/plugins/hookonce.js"]
    assert b"${hookonce_on_windows+" in written[".claude/settings.json"]
    assert b"set hookonce_on_posix=" in written[".qwen/settings.json"]


def test_nothing_that_is_committed_names_the_machine(machine):
    machine.write("hook.py", "import hookonce")
    machine.hookonce("init", *(f"--agent={agent}" for agent in AGENTS))
    machine.install("", "--", machine.path("hook.py"))
    own = [machine.home.parent, Path(sys.prefix), Path(__file__).parents[1]]
    marks = [text.encode() for each in own for text in (str(each), each.as_posix(), json.dumps(str(each))[1:-1])]
    files = [path for path in machine.project.rglob("*") if path.is_file()]
    assert len(files) > 20
    assert [path for path in files if any(mark in path.read_bytes() for mark in marks)] == []


@pytest.mark.parametrize("bridged", ["opencode", "pi", "cline", "amp"])
def test_five_hooks_for_six_agents_are_few_files_and_one_more_changes_only_the_file(machine, bridged):
    machine.set_up(FIVE_HOOKS, f"claude-code codex gemini-cli cursor copilot {bridged}")
    files = [path for path in machine.project.rglob("*") if path.is_file()]
    # Cline's editor extension takes no less than a file for each event and system.
    scripts = [path for path in files if path.parent == machine.path(".clinerules/hooks")]
    assert len(scripts) == (15 if bridged == "cline" else 0)
    files = [path for path in files if path not in scripts]
    assert len(files) <= 16
    assert sum(len(path.read_bytes().splitlines()) for path in files if path.suffix != ".pyz") <= 500
    added = machine.report(
        "install", "--agent=codex", "--on=turn:stop", "--tool=bash", "--on-error=block", "--", "true"
    )
    assert added["files"] == [str(machine.path("hookonce.toml"))]


@pytest.mark.slow
def test_a_clone_with_crlf_and_no_run_bits_works(machine):
    machine.write("hook.py", "import hookonce\nhookonce.read()\n")
    machine.set_up('[hooks.guard]\n[hooks.audit]\n[hooks.own]\nprogram = ["./hook.py"]\non_error = "block"', "all")
    clone(machine, autocrlf=True)
    assert b"\r\n" in machine.path("hookonce.toml").read_bytes()
    assert not machine.path(".hookonce/run").stat().st_mode & 0o100
    machine.hookonce("sync", "--check")
    for agent in RUNNABLE:
        assert is_blocked(machine.send(agent, command=HARM, entry=True)), agent
    assert is_approved(machine.send("claude-code", entry=True))
    assert is_approved(machine.send("claude-code", "prompt", prompt="Hello"))


def test_a_python_script_without_its_run_bit_keeps_the_program_that_its_first_line_names(machine):
    machine.program("uv", 'print(\'{"action": "block", "message": "BY UV"}\')')
    machine.write("hook.py", "#!/usr/bin/env -S uv run --script\n")
    machine.set_up('[hooks.own]\nprogram = ["./hook.py"]\nas = "event"', "codex")
    assert machine.send("codex").message == "BY UV"


@needs_git
def test_an_ignored_settings_folder_loses_nothing_and_an_ignored_file_is_named(machine):
    machine.provide(GIT)
    machine.commit()
    machine.write(".gitignore", ".claude/*\n!.claude/settings.json\n")
    assert "git ignores" not in machine.set_up("[hooks.guard]")
    machine.write(".gitignore", "*.pyz\n.codex/\nhooks/\n")
    machine.write("hooks/who.py", WHO_PY)
    machine.write("hookonce.local.toml", "")
    said = machine.set_up(WHO.replace("who.py", "hooks/who.py"), "claude-code codex")
    assert "git ignores .hookonce/hookonce.pyz, .codex/hooks.json, hooks/who.py, which a clone needs" in said
    assert "git does not ignore hookonce.local.toml" in said
    machine.write(".gitignore", ".claude/*\n!.claude/settings.json\n")
    machine.set_up("[hooks.guard]")
    clone(machine)
    assert is_blocked(machine.send("claude-code", command=HARM))


def test_on_a_branch_from_before_the_hooks_the_next_command_runs(machine):
    said = machine.set_up("[hooks.guard]", " ".join(WITH_ENTRIES))
    entries = {agent: machine.entries(agent, machine.send(agent).event.native_event)[0] for agent in WITH_ENTRIES}
    machine.path("hookonce.toml").unlink()
    # Above the repository, so not this project's.
    machine.path(".hookonce").rename(machine.project.parent / ".hookonce")
    held = [agent for agent, entry in entries.items() if not is_approved(machine.send(agent, entry=entry))]
    assert held == ["cursor"]
    assert "Cursor: If you switch to a branch without .hookonce/" in said


@pytest.mark.parametrize("start", ["subfolder", pytest.param("symlink", marks=needs_symlinks), "worktree"])
def test_wherever_the_agent_starts_the_hooks_fire_once_or_sync_names_the_step(machine, start):
    machine.write("a/b/file", "")
    said = machine.set_up(COUNT, "claude-code codex droid grok")
    assert "Claude Code: If you start it in a subfolder" in said
    assert "`hookonce sync --user --agent ID` once, and `hookonce trust` here" in said
    cwd = machine.path("a/b") if start == "subfolder" else machine.path("~/elsewhere")
    if start == "symlink":
        cwd.symlink_to(machine.path("a/b"))
    if start == "worktree":
        add_worktree(machine, cwd)
    # Droid starts a hook in the root, which its entry for cmd relies on.
    for agent in ["codex", "grok", *either(["droid"], [])]:
        result = machine.send(agent, cwd=cwd, env={"PWD": str(cwd)}, entry=True)
        assert (is_approved(result), fired(machine)) == (True, 1)
    machine.hookonce("sync", "--user", "--agent=claude-code")
    machine.hookonce("trust")
    # Claude Code loads a project's entries only in its root.
    for scope in ["user", "project"] if start == "worktree" else ["user"]:
        machine.send("claude-code", scope=scope, cwd=cwd, entry=True)
    assert fired(machine) == 1


def test_a_worktree_without_an_environment_uses_the_main_checkouts(machine):
    machine.write("who.py", "import only_in_the_venv\n" + WHO_PY)
    machine.write(".gitignore", ".venv")
    machine.set_up(WHO, "codex")
    venv.create(machine.path(".venv"), symlinks=not WINDOWS)
    next(machine.path(".venv").glob("**/site-packages")).joinpath("only_in_the_venv.py").touch()
    add_worktree(machine, machine.path("~/tree"))
    who = machine.send("codex", cwd=machine.path("~/tree"), entry=True).context
    assert os.path.normpath(who) == str(machine.path(VENV_PYTHON))


def test_a_users_own_hook_survives_a_move_of_the_home(machine):
    machine.write("~/hooks/no.py", "import hookonce\nhookonce.run(lambda _: hookonce.block('No.'), 'approve')")
    machine.install("claude-code pi", "--user", "--", machine.path("~/hooks/no.py"))
    machine.set_home(machine.home.rename(machine.home.with_name("new home")))
    assert machine.send("claude-code", scope="user", entry=True).message == "No."
    assert (
        machine.report("install", "--agent=claude-code", "--agent=pi", "--user", "--", machine.path("~/hooks/no.py"))[
            "files"
        ]
        == []
    )
    assert len(machine.entries("claude-code", "PreToolUse", "user")) == 1


SHORTEN = '[hooks.shorten]\ncall = "shorten.py:handle"\non = ["tool:after"]\n'


@pytest.mark.parametrize("tables", ["[hooks.secrets]\n" + SHORTEN, SHORTEN + "[hooks.secrets]"])
@pytest.mark.slow
def test_the_model_sees_output_both_short_and_masked(machine, tables):
    machine.write(
        "shorten.py", "import hookonce\ndef handle(e):\n    return hookonce.replace_output(e.output.text[-45:])"
    )
    machine.set_up(tables, "all")
    results = [machine.send(agent, "output", output="noise\n" * 50 + "PASSWORD=made-up-4711") for agent in AGENTS]
    shown = [result.output for result in results if result and result.event.can("replace_output")]
    assert len(shown) >= 10
    assert all(len(text) <= 45 and text.endswith("PASSWORD=[masked]") for text in shown)


def changing(machine, expression):
    """The table of a program that is written with the SDK, and changes the command `c`."""
    body = f"c = h.read().commands[0]\nh.respond(h.modify({{'command': {expression}}}))"
    machine.write("change.py", f"import hookonce as h\n{body}")
    return '[hooks.change]\nprogram = ["change.py"]\non = ["tool:before"]\n'


@pytest.mark.slow
def test_changes_chain_in_the_files_order(machine):
    machine.set_up('[hooks.rewrite]\nrule = "npm=pnpm"\n' + changing(machine, "'timeout 60 ' + c"), "all")
    for agent in AGENTS:
        result = machine.send(agent, command="npm test")
        if result.event.can("modify"):
            assert result.input == {"command": "timeout 60 pnpm test"}, agent
        else:
            assert (result.action, "timeout 60 pnpm test" in result.message) == ("block", True), agent


@pytest.mark.slow
def test_guard_judges_what_a_later_hook_makes_of_the_call(machine):
    machine.set_up("[hooks.guard]\n" + changing(machine, repr(HARM)), "all")
    assert [agent for agent in AGENTS if not is_blocked(machine.send(agent))] == []


@pytest.mark.slow
def test_a_line_on_stdout_before_read_does_not_void_a_block(machine):
    machine.write("no.py", "print('starting', flush=True)\nimport hookonce as h\nh.read()\nh.respond(h.block('No.'))")
    machine.set_up('[hooks.no]\nprogram = ["python3", "no.py"]', "all")
    assert {(each.action, each.message.strip()) for each in map(machine.send, AGENTS)} == {("block", "No.")}


@pytest.mark.parametrize(
    ("line", "on_error", "action", "has_failed"),
    [
        ("echo No. >&2 && exit 2", "approve", "block", False),
        ("true", "block", "approve", False),
        ("echo garbage", "approve", "approve", True),
        ("echo garbage", "block", "block", True),
        (saying({"action": "deny"}), "block", "block", True),
        ("exit 1", "approve", "approve", True),
        ("exit 1", "block", "block", True),
        (saying({"decision": "block", "reason": "No."}), "approve", "block", False),
    ],
)
@pytest.mark.slow
def test_a_programs_outcome_is_the_same_under_every_agent(machine, line, on_error, action, has_failed):
    machine.set_up(f'[hooks.own]\nshell = {json.dumps(line)}\non = "tool:before"\non_error = "{on_error}"', "all")
    assert {(each.action, each.error is not None) for each in map(machine.send, AGENTS)} == {(action, has_failed)}


@pytest.mark.parametrize("tool", ["mcp:git-hub/merge_*", "mcp:*/merge_pull", "mcp__git-hub__merge_pull"])
@pytest.mark.slow
def test_a_hook_for_one_mcp_tool_fires_for_that_tool_under_every_agent(machine, tool):
    machine.install(
        " ".join(AGENTS), "--on=tool:before", f"--tool={tool}", "--", *either(["sh", "-c"], ["cmd", "/c"]), "exit 2"
    )
    agents = [agent for agent in AGENTS if agent not in ("aider", "continue", *USERS_ALONE)]
    assert "gemini-cli" in agents
    for name, action in [("merge_pull", "block"), ("list_pulls", "approve")]:
        results = {agent: machine.send(agent, "mcp", server="git-hub", tool=name, arguments={}) for agent in agents}
        assert [agent for agent, result in results.items() if result.action != action] == []


def without_a_gate(machine):
    hooks = machine.json(".codex/hooks.json")
    del hooks["hooks"]["PreToolUse"]
    machine.write(".codex/hooks.json", hooks)


def appended(name, text):
    return lambda machine: machine.write(name, machine.path(name).read_bytes() + text)


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (appended(".hookonce/run", b"exit 0\n"), ".hookonce/run is not as hookonce wrote it"),
        (appended(".hookonce/run.cmd", b"exit 0\n"), ".hookonce/run.cmd is not as hookonce wrote it"),
        (
            lambda m: m.write(
                ".hookonce/hookonce.pyz", m.path(".hookonce/hookonce.pyz").read_bytes().replace(b"push", b"pish")
            ),
            "hookonce.pyz is not as",
        ),
        (appended(".opencode/plugins/hookonce.js", b"//"), "hookonce.js is not as hookonce wrote it"),
        (without_a_gate, ".codex/hooks.json has no entry for PreToolUse"),
        (
            lambda m: m.write(".codex/hooks.json", m.path(".codex/hooks.json").read_text().replace("exit 2", "exit 0")),
            "altered entry for PreToolUse",
        ),
        (appended("hookonce.toml", b"\n[hooks.notify]\n"), "has no entry for Stop, Interrupt"),
        (lambda machine: machine.path("hookonce.toml").unlink(), "is no longer needed"),
    ],
)
@pytest.mark.slow
def test_any_drift_fails_the_check_and_doctor_until_sync_mends_it(machine, damage, named):
    machine.set_up("[hooks.secrets]", "codex opencode")
    machine.hookonce("sync", "--check")
    machine.hookonce("doctor")
    damage(machine)
    before = machine.snapshot()
    assert named in machine.hookonce("sync", "--check", code=1).output
    assert machine.hookonce("doctor", code=1).output.count(named) >= 1
    assert machine.snapshot() == before
    machine.hookonce("sync")
    machine.hookonce("doctor")


def test_installing_again_names_the_options_that_it_replaces_and_other_arguments_make_another_hook(machine):
    machine.install("codex", "guard", "--", "--protect", "release", "--ask")
    said = machine.install("codex", "guard", "--", "--protect", "next")
    assert "It had: protect = ['release']; ask = True" in said
    for word in ("a", "b"):
        machine.install("codex", "--", "sh", "count.sh", word)
    machine.install("codex", "--", "sh", "count.sh")
    assert len(machine.report("list")["hooks"]) == 4
    # The names that the first release gave them.
    for name in ("guard-787198", "count.sh-1cdee3"):
        machine.hookonce("uninstall", name)
    assert [hook["command"][-1] for hook in machine.report("list")["hooks"]] == ["a", "b"]


def test_a_hard_linked_settings_file_is_refused_with_the_cause(machine):
    os.link(machine.write(".claude/settings.json", "{}"), machine.path("~/twin.json"))
    before = machine.snapshot()
    assert "settings.json has other hard links" in machine.hookonce("init", "--agent=claude-code", code=1).output
    assert machine.snapshot() == before


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda machine: machine.write("hookonce.toml", "[hooks"), "hookonce.toml:1: it is not valid TOML"),
        (lambda machine: machine.path("hookonce.toml").unlink(), "hookonce.toml is missing"),
        (lambda machine: machine.write("hookonce.local.toml", "version = 1\nhook = 1"), "hookonce.local.toml:2: "),
        (without_the_systems_pythons, "found no Python 3.9 or later"),
        (lambda machine: machine.write(".hookonce/hookonce.pyz", "junk"), "mend that file with: hookonce sync"),
        (lambda machine: machine.path(f".hookonce/{LAUNCHER}").unlink(), "the launcher is missing or damaged"),
        (
            lambda machine: machine.write(f".hookonce/{LAUNCHER}", "<<<<<<< HEAD\n"),
            "the launcher is missing or damaged",
        ),
        (with_a_conflict_in_the_launcher, "the launcher is missing or damaged"),
        (lambda machine: machine.write(f".hookonce/{LAUNCHER}", ""), "the launcher is missing or damaged"),
    ],
)
@pytest.mark.slow
def test_a_broken_set_up_refuses_tool_calls_with_its_cause_and_holds_no_prompt_or_stop(machine, damage, cause):
    # Cursor's entry is one command, and leaves a missing launcher to its fail-closed key.
    agents = [agent for agent in either(WITH_ENTRIES, ONE_OF_EACH_FORM) if agent != "cursor" or "launcher" not in cause]
    machine.set_up('[hooks.own]\nshell = "true"', " ".join(agents))
    damage(machine)
    for agent in agents:
        gate = machine.send(agent, entry=True)
        is_strict = agent == "mistral-vibe" and gate.exit_code != 0 and machine.handlers(agent, "pre_tool")[0]["strict"]
        assert is_strict or refuses(agent, gate.stdout, gate.stderr, gate.exit_code), agent
        assert cause in gate.stdout + gate.stderr
        for kind, event in [("prompt", "prompt:submit"), ("stop", "turn:stop")]:
            if native_events(AGENTS[agent], [event]):
                other = machine.send(agent, kind, prompt="Hello", again=False, entry=True)
                assert (other.action, other.exit_code) == ("approve", 0), agent


@pytest.mark.parametrize("stub", ["", "print('Unknown option: -I', file=sys.stderr); sys.exit(2)", "sys.exit(127)"])
def test_a_python_that_is_none_is_passed_over(machine, stub):
    machine.set_up("[hooks.guard]")
    stand_in(machine.path(VENV_PYTHON), stub)
    assert is_blocked(machine.send("claude-code", command=HARM))
    assert machine.send("claude-code").action == "approve"
