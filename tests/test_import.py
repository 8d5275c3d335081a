"""`hookonce import`."""

import json

import pytest

from hookonce._install.changes import Changes
from hookonce._toml import loads
from tests.systems import WINDOWS, windows_lacks

SETTINGS = ".claude/settings.json"
GUARD = "import sys\nprint('x', file=open('fired', 'a'))\nsys.exit(2 if 'forbidden' in sys.stdin.read() else 0)"
# It is the same line in every shell.
RUN = "python guard.py"


@pytest.fixture(autouse=True)
def guard(machine):
    machine.write("guard.py", GUARD)
    if not WINDOWS:
        (machine.programs / "python").symlink_to(machine.programs / "python3")


def group(command=RUN, matcher=None, **more):
    return {**({"matcher": matcher} if matcher else {}), "hooks": [{"type": "command", "command": command, **more}]}


def tables(machine):
    return loads(machine.path("hookonce.toml").read_text("utf-8"))["hooks"]


def firings(machine, agent):
    machine.path("fired").write_text("")
    action = machine.send(agent, command="echo forbidden").action
    return action, len(machine.path("fired").read_text().split())


@pytest.mark.core
def test_a_hook_moves_with_its_settings_and_fires_once_under_each_agent(machine):
    hooks = {"PreToolUse": [group(matcher="Bash", timeout=29.5, onFailure="block")]}
    machine.write(SETTINGS, {"model": "opus", "hooks": hooks})
    machine.hookonce("import", "--yes", "--agent=codex", "--agent=gemini-cli")
    expected = {"shell": RUN, "as": "claude-code", "on": ["tool:before"], "matcher": "Bash", "timeout": 30}
    assert tables(machine) == {"guard-hook": {**expected, "on_error": "block"}}
    assert (machine.json(SETTINGS)["model"], "guard.py" in machine.path(SETTINGS).read_text()) == ("opus", False)
    assert [firings(machine, agent) for agent in ("claude-code", "codex", "gemini-cli")] == [("block", 1)] * 3
    assert machine.send("codex", "write", path="forbidden", content="").action == "approve"
    machine.hookonce("sync", "--check")
    before = machine.snapshot()
    assert "no hook to move" in machine.hookonce("import", "--yes").output
    assert machine.snapshot() == before


def flat(event, **handler):
    return {"version": 1, "hooks": {event: [handler]}}


CODEX = f'[[hooks.PreToolUse]]\nmatcher = "Bash"\n\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "{RUN}"\n'
VIBE = f'[[hooks]]\nname = "old"\ntype = "pre_tool"\nmatch = "re:bash|process.start"\ncommand = "{RUN}"\n'
KIRO = {"name": "old", "trigger": "PreToolUse", "action": {"type": "command", "command": RUN}}
OTHERS = {
    "codex": (".codex/config.toml", f'model = "m"\n\n{CODEX}', 600),
    "gemini-cli": (".gemini/settings.json", {"hooks": {"BeforeTool": [group(matcher="shell", timeout=45000)]}}, 45),
    "copilot": (".github/hooks/old.json", flat("preToolUse", type="command", bash=RUN, timeoutSec=45), 45),
    "cursor": (".cursor/hooks.json", flat("beforeShellExecution", command=RUN, matcher="echo"), None),
    "windsurf": (".windsurf/hooks.json", flat("pre_run_command", command=RUN, show_output=True), None),
    "devin": (".devin/hooks.v1.json", {"PreToolUse": [group(matcher="^exec$")]}, None),
    "qwen-code": (".qwen/settings.json", {"hooks": {"PreToolUse": [group(matcher="Bash")]}}, None),
    "grok": (".grok/hooks/old.json", {"hooks": {"PreToolUse": [group(matcher="Bash")]}}, None),
    "droid": (".factory/hooks.json", {"PreToolUse": [group(matcher="Execute")]}, None),
    "openhands": (".openhands/hooks.json", {"pre_tool_use": [group(matcher="terminal")]}, None),
    "crush": ("crush.json", {"hooks": {"PreToolUse": [{"name": "old", "matcher": "^bash$", "command": RUN}]}}, 30),
    "kiro": (".kiro/hooks/old.json", {"version": "v1", "hooks": [KIRO]}, None),
    "auggie": (".augment/settings.json", {"hooks": {"PreToolUse": [group(matcher="launch", timeout=5000)]}}, 5),
    "mistral-vibe": (".vibe/hooks.toml", VIBE, None),
}


@pytest.mark.parametrize("agent", [pytest.param(x, marks=[pytest.mark.core] * (x == "codex")) for x in OTHERS])
@pytest.mark.slow
def test_each_other_agents_hook_moves(machine, agent):
    name, content, timeout = OTHERS[agent]
    path = machine.write(name, content)
    machine.hookonce("import", "--yes", "--agent=claude-code")
    assert tables(machine)["guard-hook"].get("timeout") == timeout
    assert not path.exists() or "guard.py" not in path.read_text()
    assert [firings(machine, each) for each in (agent, "claude-code")] == [("block", 1)] * 2


@pytest.mark.parametrize(("typed", "options", "code"), [("n\n", [], 1), ("", [], 1), ("", ["--dry-run"], 0)])
def test_it_shows_the_plan_and_without_a_yes_changes_nothing(machine, typed, options, code):
    machine.write(SETTINGS, {"hooks": {"Stop": [group("echo '\x1b[2J'")]}})
    before = machine.snapshot()
    output = machine.hookonce("import", *options, typed=typed, code=code).output
    assert ("echo '\\x1b[2J'" in output, "\x1b" in output, machine.snapshot() == before) == (True, False, True)
    machine.hookonce("import", typed="y\n")
    assert tables(machine)["echo"]["shell"] == "echo '\x1b[2J'"


@pytest.mark.parametrize(
    ("event", "entry", "why"),
    [
        ("Stop", {"hooks": [{"type": "prompt", "prompt": "Done?"}]}, "of the type prompt"),
        ("Stop", group("a", **{"async": True}), "background"),
        ("PreToolUse", group("a", **{"if": "Bash(git *)"}), "`if`"),
        ("PreToolUse", group("a", once=True), "`once`"),
        ("PreToolUse", {**group("a"), "commandRegex": "x"}, "`commandRegex`"),
        ("PreToolUse", group("a", matcher="(("), "no regular expression"),
        ("PreToolUse", group("a", timeout="5"), "no number"),
        ("PreToolUse", group("a", args="b"), "`args`"),
        ("PreToolUse", group("a", commandWindows="b"), "for Windows"),
        ("WorktreeCreate", group("a"), "no event for WorktreeCreate"),
    ],
)
def test_what_cannot_carry_over_is_named_and_stays(machine, event, entry, why):
    machine.write(SETTINGS, {"hooks": {event: [entry], "UserPromptSubmit": [group()]}})
    left, moved = machine.report("import", "--yes")["hooks"]
    assert (why in left["leftBecause"], moved["name"]) == (True, "guard-hook")
    assert (machine.json(SETTINGS)["hooks"][event][0], list(tables(machine))) == (entry, ["guard-hook"])


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        (".claude/settings.local.json", {"disableAllHooks": True}, "switched off"),
        (".claude/settings.local.json", {"hooks": {"Stop": [group()]}}, "would fire twice"),
        ("~/.claude/settings.json", {"hooks": {"Stop": [group()]}}, "would fire twice"),
        ("hookonce.toml", 'version = 1\nagents = ["codex"]\n[hooks.old]\nprogram = ["guard.py"]', "as `old`"),
    ],
)
def test_a_hook_is_neither_switched_on_nor_doubled(machine, name, content, why):
    machine.write(SETTINGS, {"hooks": {"Stop": [group()]}})
    machine.write(name, content)
    before = machine.snapshot()
    assert why in machine.report("import", "--yes")["hooks"][0]["leftBecause"]
    assert machine.snapshot() == before


def test_one_script_in_several_agents_settings_fires_once_under_each(machine):
    machine.write(SETTINGS, {"hooks": {"PreToolUse": [group(matcher="Bash"), group(matcher="Bash|Edit")]}})
    machine.write(".gemini/settings.json", {"hooks": {"BeforeTool": [group("python ./guard.py --gemini")]}})
    machine.write(".qwen/settings.json", {"hooks": {"PreToolUse": [group(**{"async": True})]}})
    machine.hookonce("import", "--yes", "--agent=codex", "--agent=qwen-code")
    assert [table["agents"] for table in tables(machine).values()] == [["claude-code", "codex"], ["gemini-cli"]]
    assert [firings(machine, agent) for agent in ("claude-code", "codex", "gemini-cli")] == [("block", 1)] * 3


def test_one_command_at_several_events_is_one_table_where_it_can_be(machine):
    events = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"]
    machine.write(SETTINGS, {"hooks": {event: [group()] for event in events}})
    machine.hookonce("import", "--yes")
    assert [(table["on"], table.get("native_event")) for table in tables(machine).values()] == [
        (["session:start", "prompt:submit"], None),
        (["tool:after"], "PostToolUse"),
        (["turn:stop"], "Stop"),
    ]


@pytest.mark.parametrize("written", range(1, 7))
def test_an_import_that_was_cut_short_loses_no_hook_and_can_be_run_again(machine, monkeypatch, written):
    machine.write(SETTINGS, {"hooks": {"PreToolUse": [group(matcher="Bash"), group(matcher="^Edit")]}})
    targets = Changes._targets
    with monkeypatch.context() as patch:
        commit = Changes.commit

        def cut_short(changes):
            patch.setattr(Changes, "_targets", lambda self: targets(self)[:written])
            commit(changes)

        patch.setattr(Changes, "commit", cut_short)
        machine.hookonce("import", "--yes", "--agent=codex")
    assert "guard.py" in machine.path(SETTINGS).read_text() or firings(machine, "claude-code") == ("block", 1)
    machine.hookonce("import", "--yes")
    machine.hookonce("sync")
    assert (len(tables(machine)), "guard.py" in machine.path(SETTINGS).read_text()) == (1, False)


def test_the_rest_of_both_files_stays_as_it_was_typed(machine):
    machine.write("hookonce.toml", '\ufeffversion = 1\r\nagents = ["codex"]  # ours\r\n[hooks.guard]\r\n')
    hooks = json.dumps({"Stop": [group('"$CLAUDE_PROJECT_DIR"/guard.py')]})
    machine.write(SETTINGS, f'\ufeff{{\r\n\t"model":   "opus",\r\n\t"hooks": {hooks}\r\n}}\r\n')
    machine.hookonce("import", "--yes")
    file = machine.path("hookonce.toml").read_bytes().decode()
    assert ("# ours\r\n" in file, """shell = '"$CLAUDE_PROJECT_DIR"/guard.py'\r\n""" in file) == (True, True)
    assert machine.path(SETTINGS).read_bytes().decode().startswith('\ufeff{\r\n\t"model":   "opus",\r\n')


def test_a_file_that_cannot_be_read_is_named_and_the_others_move(machine):
    machine.write(".qwen/settings.json", "{oops")
    machine.write(SETTINGS, {"hooks": {"Stop": [group()]}})
    assert "settings.json:1" in machine.hookonce("import", "--yes").output
    assert (list(tables(machine)), machine.path(".qwen/settings.json").read_text()) == (["guard-hook"], "{oops")


def test_the_users_hooks_move_to_the_users_file(machine):
    machine.write("~/.claude/settings.json", {"hooks": {"Stop": [group("~/done.sh"), group("./hooks/a.sh")]}})
    moved, left = machine.report("import", "--user", "--yes")["hooks"]
    assert (moved["name"], "is relative" in left["leftBecause"]) == ("done", True)
    assert "~/done.sh" in machine.path("~/.config/hookonce/hookonce.toml").read_text()
    assert not machine.path("hookonce.toml").exists()


@pytest.fixture
def plugin(machine):
    folder = "~/.claude/plugins/cache/shop/care/1.0"
    entry = group("python", "Bash", args=["${CLAUDE_PLUGIN_ROOT}/bin/guard.py"])
    machine.write(f"{folder}/.claude-plugin/plugin.json", {"name": "care"})
    machine.write(f"{folder}/hooks/hooks.json", {"hooks": {"PreToolUse": [entry]}})
    machine.write(f"{folder}/bin/guard.py", GUARD)
    installed = {"version": 2, "plugins": {"care@shop": [{"installPath": str(machine.path(folder))}]}}
    machine.write("~/.claude/plugins/installed_plugins.json", installed)
    return machine.path(folder)


def test_a_plugin_is_copied_and_can_be_updated(machine, plugin):
    (plugin / "old.txt").touch()
    machine.hookonce("import", "--yes", "--plugin=Care", "--agent=codex")
    (plugin / "old.txt").unlink()
    machine.hookonce("import", "--yes", "--plugin", plugin)
    (plugin / "bin/guard.py").unlink()
    assert (len(tables(machine)), machine.path(".hookonce/plugins/care/old.txt").exists()) == (1, False)
    assert [firings(machine, agent) for agent in ("claude-code", "codex")] == [("block", 1)] * 2
    machine.hookonce("sync", "--check")


def test_an_enabled_plugin_is_left_to_claude_code(machine, plugin):
    machine.write("~/.claude/settings.json", {"enabledPlugins": {"care@shop": True}})
    for _ in range(2):
        machine.hookonce("import", "--yes", "--plugin=care", "--agent=codex")
    assert [table["agents"] for table in tables(machine).values()] == [["codex"]]
    assert [firings(machine, agent) for agent in ("claude-code", "codex")] == [("approve", 0), ("block", 1)]


def test_an_unknown_plugin_is_an_error(machine, plugin):
    assert "Those are: care@shop" in machine.hookonce("import", "--plugin=cure", code=1).output


@windows_lacks("symbolic links")
def test_a_link_out_of_a_plugin_is_not_copied(machine, plugin):
    (plugin / "key").symlink_to(machine.write("~/.ssh/id", "secret"))
    assert "leads out of the plugin" in machine.hookonce("import", "--yes", "--plugin=care", code=1).output
    assert not machine.path(".hookonce").exists()


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ('bash "$CLAUDE_PROJECT_DIR"/hooks/a.sh', "$GEMINI_PROJECT_DIR/hooks/a.sh --gemini", True),
        ('"$CLAUDE_PROJECT_DIR/hooks/a"', "hooks/a", True),
        ("/usr/bin/python3 a.py", "/usr/bin/python3 b.py", False),
        ("jq .tool_input.command | grep a 2>/dev/null", "jq .tool_input.command | grep b 2>/dev/null", False),
    ],
)
def test_two_agents_entries_are_one_hook_only_if_they_start_the_same_thing(machine, first, second, is_same):
    machine.write(SETTINGS, {"hooks": {"PreToolUse": [group(first)]}})
    machine.write(".gemini/settings.json", {"hooks": {"BeforeTool": [group(second)]}})
    machine.hookonce("import", "--yes")
    assert ["agents" in table for table in tables(machine).values()] == [is_same] * 2
