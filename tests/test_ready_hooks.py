"""The ready hooks, through every agent's payloads. `guard` and `secrets` have files of their own."""

import importlib
import json
import os
import stat
import subprocess
import sys

import pytest

from conformance.corpus import payload
from hookonce._install.tables import ready_table
from hookonce._process.lookup import which
from hookonce.hooks import notify
from hookonce.hooks._catalog import READY
from hookonce.hooks._system import project_path
from tests.systems import GIT, WINDOWS, either, needs_git, stand_in, windows_lacks, windows_only

OWN_PROGRAMS = either(".venv/bin", ".venv/Scripts")


def able(results, action):
    agents = [each.agent for each in results if each.event.can(action)]
    assert len(agents) >= 5
    return agents


@pytest.mark.parametrize("name", READY)
def test_a_wrong_option_is_an_error_under_the_catalogs_on_error(check_hook, own_home, name):
    (result,) = check_hook(name, "--wrong", agents="claude-code").shell("ls")
    assert (result.action, "'--wrong' is no option" in result.notice) == (READY[name].on_error, True)


@pytest.mark.parametrize("name", READY)
def test_the_help_names_every_option(name):
    module = importlib.import_module(f"hookonce.hooks.{name}")
    assert [option for option in module.OPTIONS if f"{option} " not in module.__doc__] == []


def test_a_module_of_the_project_does_not_replace_pythons(check_hook, tmp_path):
    (tmp_path / "glob.py").write_text("raise SystemExit")
    for command in (["secrets", "--"], [sys.executable, "-m", "hookonce.hooks.secrets"]):
        check_hook(*command, "--protect", "a", agents="codex").shell("cat a*").expect("block", saying="may hold")


def test_help_is_for_a_person_and_passes_no_call(check_hook):
    assert "--protect" in subprocess.check_output([sys.executable, "-m", "hookonce.hooks.secrets", "--help"], text=True)
    assert check_hook("secrets", "--help", agents="codex").shell("ls").under("codex").action == "block"


@pytest.mark.parametrize(
    "words",
    [
        *("rewrite", "rewrite --rule npm", "format --with black", "secrets --mask (", "secrets --allow [a"),
        *("guard --skip typo", "guard --unknown typo"),
    ],
)
def test_the_installer_can_refuse_options_that_would_always_fail(words):
    with pytest.raises(ValueError, match=r"--rule|--with|--mask|the pattern|typo"):
        ready_table(words.split()[0], words.split()[1:])


def test_format_changes_the_file_under_every_agent(ready, tmp_path):
    stand_in(tmp_path / OWN_PROGRAMS / "ruff", "print('formatted', file=open(sys.argv[-1], 'a'), flush=True)")
    (tmp_path / "ruff.toml").touch()
    file = tmp_path / "-a $(touch marker) & mkdir marker & %OS% 中.py"
    file.touch()
    results = ready("format").written(file)
    assert file.read_text() == "formatted\n" * len(results)
    assert not (tmp_path / "marker").exists()
    ready("format", agents=able(results, "context")).written(file).expect("context", saying="Read it again")


def test_format_leaves_alone(ready, tmp_path, tmp_path_factory):
    stand_in(tmp_path / "fmt", "open('marker', 'w')")
    outside = tmp_path_factory.mktemp("outside") / "a.py"
    for file in (outside, tmp_path / "a.txt", tmp_path / "a_pb2.py"):
        file.touch()
    if not WINDOWS:
        (tmp_path / "link.py").symlink_to(outside)
    hook = ready("format", "--with", "*.py=./fmt", "--skip", "*_pb2.py")
    for name in (outside, "link.py", "a.txt", "a_pb2.py", "missing.py"):
        hook.written(name).expect("approve")
    assert not (tmp_path / "marker").exists()


def test_format_reports_a_failure(ready, tmp_path):
    (tmp_path / "a.py").touch()
    stand_in(tmp_path / "fmt", "sys.exit('line 3: bad')")
    hook = ready("format", "--with", "*.py=./fmt", agents=["claude-code", "codex"])
    hook.written("a.py").expect("block", saying="line 3: bad")
    with pytest.raises(FileNotFoundError, match="no-such-formatter is not installed"):
        ready("format", "--with", "*.py=no-such-formatter").written("a.py")


@pytest.mark.parametrize("says_again", [True, False], ids=["told", "never told"])
def test_tests_sends_every_agent_back_twice_in_each_turn(ready, says_again, tmp_path):
    hook = ready("tests", "--run", "echo 1 failed && exit 1", "--retries", "2")
    stops = [hook.stop(again and says_again) for again in (False, True, True)]
    (tmp_path / "changed").touch()
    stops.append(hook.stop())
    for agent in able(stops[0], "keep_working"):
        assert [each.under(agent).action for each in stops] == ["keep_working"] * 2 + ["approve", "keep_working"]
        assert "1 failed" in stops[0].under(agent).message
    assert all("fail" in each.stdout + each.stderr for each in stops[2])


def test_tests_does_not_start_over_when_another_hook_keeps_the_turn_going(ready):
    hook = ready("tests", "--run", "exit 1", "--retries", "1", agents="codex")
    assert [hook.stop(again)[0].action for again in (False, True, True, True)] == ["keep_working"] + ["approve"] * 3


def test_tests_counts_across_processes_and_stops_once_they_pass(check_hook, own_home, tmp_path):
    hook = check_hook("tests", "--run", "cd fixed", "--retries", "1", agents="claude-code")
    assert [hook.stop()[0].action for _ in range(2)] == ["keep_working", "approve"]
    (tmp_path / "fixed").mkdir()
    (tmp_path / "fixed/a").touch()
    assert hook.stop().expect("approve")[0].notice is None
    kept = [json.loads(path.read_bytes()) for path in own_home.glob(".local/state/hookonce/values/*/*.json")]
    assert [each["values"] for each in kept] == [{}]


def test_tests_is_bounded_with_nowhere_to_count(ready, own_home):
    (own_home / ".local").touch()
    hook = ready("tests", "--run", "exit 1")
    assert hook.stop().under("codex").action == "keep_working"
    hook.stop(again=True).expect("approve")


def test_tests_finds_the_command_and_ends_one_that_hangs(ready, tmp_path):
    with pytest.raises(ValueError, match="give --run"):
        ready("tests").stop()
    (tmp_path / "package.json").write_text('{"scripts": {"test": "jest"}}')
    stand_in(tmp_path / "node_modules/.bin/npm", "import time\ntime.sleep(600)")
    ready("tests", agents="codex", timeout=1).stop().expect("keep_working", saying="did not finish in time")


@pytest.mark.core
@windows_only
def test_tests_runs_a_script_of_the_project_by_its_bare_name_unless_one_is_installed(ready, tmp_path):
    for name, code in [
        ("gradlew", "sys.exit('root')"),
        ("sub/gradlew", "sys.exit('sub')"),
        ("cmd", "sys.exit('root')"),
    ]:
        stand_in(tmp_path / name, code)
    for command, said in [("gradlew test", "\nroot"), ("cd sub && gradlew", "\nsub")]:
        ready("tests", "--run", command, agents="codex").stop().expect("keep_working", saying=said)
    assert which("cmd", project_path(str(tmp_path))).lower().endswith("cmd.exe")


@pytest.mark.core
def test_context_takes_any_letter_from_a_python(ready, tmp_path):
    (tmp_path / "say.py").write_text("print('é\\n中')", "utf-8")
    hook = ready("context", "--run", f'"{sys.executable}" say.py', agents="codex")
    assert hook.prompt("Hello")[0].context.endswith("say.py\né\n中")


def test_context(ready, tmp_path):
    (tmp_path / "rules.md").write_text("\ufeffUse tabs.\n", "utf-8")
    words = ["context", "--text", "Be brief.", "--file", "rules.md", "--file", "gone.md", "--run", "echo 3 open"]
    results = ready(*words).prompt("Hello")
    contexts = {results.under(agent).context for agent in able(results, "context")}
    assert contexts == {"Be brief.\n\nUse tabs.\n\n$ echo 3 open\n3 open"}
    assert "gone.md" in results.under("codex").notice


@needs_git
def test_context_gives_the_date_and_the_changed_files_by_default(ready, tmp_path):
    (tmp_path / "rules.md").touch()
    subprocess.run([GIT, "init", "--quiet", tmp_path], check=True)
    assert (
        "?? rules.md" in ready("context", agents="codex").prompt("Hello").expect("context", saying="Today")[0].context
    )


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("npm test", "pnpm test"),
        ("cd a && CI=1 npm  ci | tee 'npm log'; sudo npm i", "cd a && CI=1 pnpm  ci | tee 'npm log'; sudo pnpm i"),
        ('echo "é $(npm -v)" npm', 'echo "é $(pnpm -v)" npm'),
        ("f() { npm test; }; f; f", "f() { pnpm test; }; f; f"),
        ("pip install a; pip list", "uv add a; pip list"),
        ("(ls); make all", "(ls -a); timeout 60 make all"),
    ],
)
def test_rewrite_under_every_agent_and_only_once(ready, command, expected):
    rules = ["npm=pnpm", "pip install=uv add", "ls=ls -a", "make=timeout 60 make"]
    # On Windows many agents run another shell, in which only the plain lines mean the same.
    is_plain = not set(command) & set(";$")
    agents = [
        each.agent for each in ready("rewrite", "--rule=a=b").shell("true") if is_plain or each.event.shell == "sh"
    ]
    hook = ready("rewrite", *(f"--rule={rule}" for rule in rules), agents=agents)
    for result in hook.shell(command).expect("modify", "block"):
        assert (
            result.input == {"command": expected}
            or json.dumps(expected) in result.message
            or expected in result.message
        )
    hook.shell(expected).expect("approve")


def test_audit_logs_every_agent_privately(ready, own_home):
    hook = ready("audit")
    results = hook.shell("DB_PASSWORD=correct-horse make").expect("approve") + hook.prompt("PERSONAL")
    results += hook.write("a", "PERSONAL") + hook.output("PERSONAL")
    log = own_home / ".local/state/hookonce/audit.jsonl"
    records = [json.loads(line) for line in log.read_text().splitlines()]
    assert [(each["caller"], each["event"]) for each in records] == [(each.agent, each.event.event) for each in results]
    assert records[0]["commands"] == ["DB_PASSWORD=[masked] make"]
    assert "PERSONAL" not in log.read_text()
    if not WINDOWS:
        assert (stat.S_IMODE(log.stat().st_mode), stat.S_IMODE(log.parent.stat().st_mode)) == (0o600, 0o700)
    ready("audit", "--prompts", agents="codex").prompt("PERSONAL")
    assert "PERSONAL" in log.read_text()


AUDITING = """
import os, sys
import hookonce
from hookonce.hooks import audit
event = hookonce.parse(sys.stdin)
def log(number):
    event.commands = [f"{number} " * 20000]
    audit.handle(event, {"--file": os.path.abspath("log"), "--prompts": False})
"""


def audited(tmp_path, script):
    stdin = payload("codex/PreToolUse-Bash").stdin
    (tmp_path / "auditing.py").write_text(AUDITING + script)
    done = subprocess.run([sys.executable, "auditing.py"], input=stdin, cwd=tmp_path, capture_output=True)
    commands = [json.loads(line)["commands"][0] for line in (tmp_path / "log").read_text().splitlines()]
    return sorted(int(number) for command in commands for number in set(command.split())), done.stderr.decode()


@pytest.mark.core
def test_audit_loses_nothing_when_processes_keep_writing_at_once(tmp_path):
    script = """
import subprocess
own = "print(flush=True); sys.stdin.read(); [log(int(sys.argv[1]) + each) for each in range(50)]"
start = open(sys.argv[0]).read().partition("import subprocess")[0].replace("sys.stdin", repr(event.raw))
writers = [subprocess.Popen([sys.executable, "-c", start + own, str(50 * n)], stdin=-1, stdout=-1) for n in range(4)]
for step in (lambda each: each.stdout.read(1), lambda each: each.stdin.close(), lambda each: each.wait()):
    list(map(step, writers))
"""
    assert audited(tmp_path, script) == (list(range(200)), "")


@windows_lacks("fork")
def test_audit_loses_nothing_with_64_processes_at_once(tmp_path):
    script = """
gate, opener = os.pipe()
for number in range(64):
    if os.fork() == 0:
        os.close(opener); os.read(gate, 1); log(number); os._exit(0)
os.close(opener)
for _ in range(64): os.wait()
"""
    assert audited(tmp_path, script) == (list(range(64)), "")


@windows_lacks("limit on a file's size")
def test_audit_leaves_no_half_line_when_space_runs_out(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({}, resource.RLIM_INFINITY))"
    numbers, told = audited(tmp_path, f"log(1); {limit.format(50000)}; log(2); {limit.format(10**6)}; log(3)")
    assert (numbers, "cannot write the audit log" in told) == ([1, 3], True)


def test_audit_answers_the_same_when_it_cannot_write(ready, own_home, tmp_path):
    usual = [(each.stdout, each.stderr, each.exit_code) for each in ready("audit", "--file", "log").shell("ls")]
    (own_home / ".local").touch()
    if not WINDOWS:
        os.mkfifo(tmp_path / "pipe")
    for options in ([], ["--file", either("pipe", "a?b")], ["--file", "."]):
        assert [(each.stdout, each.stderr, each.exit_code) for each in ready("audit", *options).shell("ls")] == usual


def test_notify_under_every_agent(ready, tmp_path):
    # PowerShell takes them from the environment, and the others as their last arguments.
    given = either("sys.argv[-2:]", "(os.environ['NOTIFY_TITLE'], os.environ['NOTIFY_TEXT'])")
    program = notify.notifier(sys.platform, "", "")[0] + either("", ".exe")
    stand_in(tmp_path / OWN_PROGRAMS / program, f"print(*{given}, file=open('shown', 'a'), flush=True)")
    results = ready("notify", "--private").stop().expect("approve")
    shown = [f"{each.agent} in {tmp_path.name} Finished." for each in results]
    assert (tmp_path / "shown").read_text().splitlines() == shown
    assert "no desktop" in ready("notify", "--run", "echo no desktop && exit 1").stop().under("codex").notice


def test_notify_keeps_text_as_text(ready, tmp_path):
    text = '-u " & (do shell script "touch marker") $(touch marker) <b>\\n'
    assert notify.notifier("linux", "-t", text)[1:] == [
        "--",
        "-t",
        text.replace("&", "&amp;").replace("<b>\\", "&lt;b&gt;\\\\"),
    ]
    assert notify.notifier("darwin", "-t", text) == ["osascript", "-e", notify.APPLESCRIPT, "--", "-t", text]
    assert notify.notifier("win32", "-t", text) == notify.notifier("win32", "", "")
    stand_in(
        tmp_path / OWN_PROGRAMS / "show", "print(end=os.environ['NOTIFY_TITLE'], file=open('shown', 'w'), flush=True)"
    )
    ready("notify", "--title", text + "\0\x1b", "--run", "show", agents="codex").stop()
    assert (tmp_path / "shown").read_text() == text
    assert not (tmp_path / "marker").exists()
