"""`hookonce check` and `hookonce.testing`."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import hookonce
from conformance.corpus import payload
from hookonce._cli import command_line
from hookonce._generated.tables import AGENT_DIALECTS
from hookonce.testing import AGENTS, Hook

AWKWARD = 'say "<<path>> $HOME" \\ é\n{"a": [1]}'
FEW = ["--agent", "claude-code", "--agent", "codex"]


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))

    def invoke(body, *options, stdin=None):
        (tmp_path / "hook.py").write_text(f"import sys, time\nfrom hookonce import *\n{body}", "utf-8")
        return CliRunner().invoke(command_line, ["check", *options, "--", sys.executable, "hook.py"], input=stdin)

    return invoke


def approving(event):
    return None


def test_every_agent_is_checked_and_sees_what_was_given(check_hook, tmp_path):
    hook = check_hook(approving)
    assert set(AGENTS) == AGENT_DIALECTS.keys() - {"unknown"}
    assert [(each.agent, each.event.commands) for each in hook.shell(AWKWARD)] == [(a, [AWKWARD]) for a in AGENTS]
    assert {each.event.prompt for each in hook.prompt(AWKWARD)} == {AWKWARD}
    assert {each.event.output.text for each in hook.output(AWKWARD)} <= {AWKWARD, ""}
    assert hook.output(AWKWARD).under("hermes").event.output.text == AWKWARD
    for results, access in [(hook.read("a b"), "read"), (hook.write("a b"), "write"), (hook.written("a b"), "write")]:
        assert {(file.path, file.access) for each in results for file in each.event.files} == {
            (str(tmp_path / "a b"), access)
        }
        assert all(each.event.files for each in results)
    assert hook.write("a", AWKWARD + "\n").under("codex").event.files[0].new_text == AWKWARD + "\n"
    assert [hook.stop(again).under("cursor").event.stop_hook_active for again in (False, True)] == [False, True]
    assert "windsurf" in hook.start().absent


def test_a_handler_runs_in_the_project_with_the_hooks_environment(check_hook, tmp_path):
    before = os.getcwd(), dict(os.environ)
    hook = check_hook(lambda event: hookonce.block(f"{os.getcwd()} {os.environ['MODE']}"), env={"MODE": "strict"})
    hook.shell("ls").expect("block", saying=f"{tmp_path} strict")
    assert (os.getcwd(), dict(os.environ)) == before


def test_a_hook_keeps_one_session_for_each_agent(check_hook):
    hook = check_hook(approving)
    sessions = [[each.event.session_id for each in results] for results in (hook.shell("a"), hook.shell("b"))]
    assert sessions[0] == sessions[1] != [each.event.session_id for each in check_hook(approving).shell("a")]
    assert hook.output("a").under("codex").event.is_own_turn


@pytest.mark.parametrize(
    ("send", "answer", "saying"),
    [
        (lambda hook: hook.shell("a"), hookonce.block("WHY", context="More."), "WHY"),
        (lambda hook: hook.shell("a"), hookonce.modify({"command": "OTHER"}), "OTHER"),
        (lambda hook: hook.shell("a"), hookonce.ask("WHY"), "WHY"),
        (lambda hook: hook.shell("a"), hookonce.halt("WHY"), "WHY"),
        (lambda hook: hook.shell("a"), hookonce.skip_prompt(), None),
        (lambda hook: hook.output("a"), hookonce.replace_output("OTHER"), "OTHER"),
        (lambda hook: hook.output("a"), hookonce.block("WHY"), "WHY"),
        (lambda hook: hook.prompt("a"), hookonce.context("MORE"), "MORE"),
        (lambda hook: hook.stop(), hookonce.keep_working("WHY"), "WHY"),
        (lambda hook: hook.stop(), hookonce.block("WHY"), "WHY"),
    ],
)
def test_an_answer_shows_where_the_agent_takes_it_and_falls_back_elsewhere(check_hook, send, answer, saying):
    results = send(check_hook(lambda event: answer))
    able = [each.agent for each in results if each.event.can(answer["action"])]
    assert [each.agent for each in results if each.asked is None] == able
    send(check_hook(lambda event: answer, agents=able)).expect(answer["action"], saying=saying)


def test_a_failure_names_the_agent_and_what_happened(check_hook):
    results = check_hook(lambda event: hookonce.ask("Sure?"), agents=["claude-code", "codex"]).shell("ls")
    with pytest.raises(AssertionError, match=r"under 1 of 2 agents:\n  codex would block in place of ask .*Sure\?"):
        results.expect("ask")
    with pytest.raises(AssertionError, match="saying 'Certain', but under 2 of 2"):
        results.expect("ask", "block", saying="Certain")


def test_a_test_that_could_not_fail_is_refused(check_hook):
    with pytest.raises(AssertionError, match="nothing was checked"):
        check_hook(approving, agents="windsurf").start().expect("approve")
    with pytest.raises(ValueError, match="expect takes"):
        check_hook(approving).start().expect("deny")
    with pytest.raises(ValueError, match="'claude' is no agent"):
        Hook(approving, agents=["claude"])
    with pytest.raises(FileNotFoundError, match=r"no file .*missing\.py"):
        Hook("missing.py")


def test_the_table_shows_a_fallback_and_expect_fails_on_it(check):
    done = check('respond(ask("Sure? \\x1b[2J [red]"))', *FEW, "--expect", "ask")
    assert done.exit_code == 1
    assert "ask → block ✗" in next(line for line in done.output.split("\n") if line.startswith("Codex"))
    assert "Sure? \\x1b[2J [red]" in done.output
    assert "1 of 2 differ" in done.output


def test_the_table_prints_in_any_encoding(check):
    check('respond(ask("Sure? 日本"))', "--agent", "codex")
    command = [sys.executable, "-m", "hookonce", "check", "--agent", "codex", "--", sys.executable, "hook.py"]
    shown = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert (b"ask > block" in shown, b"Sure? ??" in shown) == (True, True)


def test_it_says_where_the_person_is_not_told(check_hook):
    results = check_hook(lambda event: hookonce.block("No.")).start()
    assert "The person is not told" in results.under("copilot").warnings[0]
    assert (results.under("claude-code").warnings, "No." in results.under("claude-code").notice) == ([], True)


def test_the_output_counts_and_not_what_the_hook_meant(check):
    done = check('print("early", flush=True); respond(block("No."))', *FEW, "--json")
    assert [(each["asked"], each["action"]) for each in json.loads(done.output)["results"]] == [
        ("block", "approve")
    ] * 2


@pytest.mark.parametrize(
    ("body", "action", "error"),
    [
        ('read("block"); 1 / 0', "block", "ZeroDivisionError"),
        ("import nothing_of_this_name", "approve", "exited with 1: ModuleNotFoundError"),
    ],
)
def test_a_hook_that_fails_meets_no_expectation(check, body, action, error):
    done = check(body, "--agent", "codex", "--expect", action, "--json")
    (result,) = json.loads(done.output)["results"]
    assert (done.exit_code, result["action"]) == (1, action)
    assert error in result["error"]


def test_a_hook_that_hangs_is_ended(check):
    done = check("time.sleep(600)", "--agent", "codex", "--timeout", "1")
    assert "approve (failed)" in done.output
    assert "still running" in done.output


@pytest.mark.parametrize("stderr", ["None", "subprocess.DEVNULL"])
def test_a_process_that_holds_the_output_open_is_warned_of(check, tmp_path, stderr):
    wait = "import os, time\nfor _ in range(900): time.sleep(0.1 * (not os.path.exists('go')))"
    leave = f"subprocess.Popen([sys.executable, '-c', {wait!r}], stdout=subprocess.DEVNULL, stderr={stderr})"
    done = check(f"import subprocess\nread()\n{leave}\nrespond(block('No.'))", "--agent", "codex", "--json")
    (tmp_path / "go").touch()
    (result,) = json.loads(done.output)["results"]
    assert (result["action"], "left running" in str(result["warnings"])) == ("block", stderr == "None")


def test_an_agent_around_the_check_does_not_show(check, monkeypatch):
    monkeypatch.setenv("POLYHOOK_CALLER", "pi")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/elsewhere")
    done = check("e = read(); respond(block(f'{e.caller} {e.project_dir}'))", "--agent", "claude-code", "--json")
    assert json.loads(done.output)["results"][0]["message"] == f"claude-code {Hook(approving).cwd}"


def test_a_payload_and_a_trace_are_replayed(check, hook, tmp_path):
    sent = payload("claude-code/PreToolUse-Bash")
    hook.write("respond(approve())").run(sent, {"HOOKONCE_TRACE": str(tmp_path / "trace")})
    body = "e = read(); respond(block(f'{e.commands} {e.project_dir}'))"
    traced = json.loads(check(body, "--payload", "trace", "--json").output)["results"]
    assert [each["message"] for each in traced] == ["['echo hi > out.txt; echo hi'] /home/dev/project"]
    assert "exit 2" in check(body, "--payload", "-", stdin=payload("windsurf/pre_run_command").stdin).output
    assert "it is from claude-code" in check(body, "--payload", "trace", "--agent", "codex").output


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["--shell", "a", "--stop", "--", "x"], "Give one event"),
        (["--content", "a", "--", "x"], "--content goes with"),
        (["--", "no-such-program"], "no-such-program"),
        (["--", "missing.py"], "there is no file"),
        (["--payload", "missing.json", "--", "x"], "missing.json"),
        (["--payload", "-", "--", "x"], "Cannot replay stdin"),
        (["--start", "--agent", "windsurf", "--", "x"], "No payload of this kind"),
        ([], "Run `hookonce init`, or name a hook"),
    ],
)
def test_bad_input_gets_a_clear_error(check, own_home, words, problem):
    done = CliRunner().invoke(command_line, ["check", *words], input="not json")
    assert isinstance(done.exception, SystemExit)
    assert problem in done.output


@pytest.mark.parametrize("line", ["git push", "rm -r build", "terraform destroy", "sudo git reset --hard"])
def test_a_command_that_lacks_its_option_is_not_run_as_the_hook(machine, line):
    machine.program(line.split()[0], f"open({str(machine.path('ran'))!r}, 'w')")
    assert f"hookonce check --shell '{line}'" in machine.hookonce("check", "--", *line.split(), code=1).output
    assert not machine.path("ran").exists()
    machine.hookonce("check", "--agent=codex", "--shell=ls", "--", *line.split())
    assert machine.path("ran").exists()
