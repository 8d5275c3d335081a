"""`hookonce run`: any program as a hook."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

from conformance.corpus import cases, payload, payload_of
from hookonce import parse
from tests.agent_rules import grants, refuses
from tests.systems import either, stand_in, windows_only

GATE = payload("claude-code/PreToolUse-Bash")
CODEX_GATE = payload("codex/PreToolUse-Bash")
PATCH = "*** Begin Patch\n*** Add File: a.md\n+text\n*** Delete File: .env\n*** End Patch"
AS_CLAUDE = ("--as", "claude-code")


def shell_gate(agent):
    events = ((payload_of(case), case.get("event", {})) for case in cases("events") if "set" not in case)
    gates = [call for call, event in events if event.get("event") == "tool:before" and event.get("commands")]
    return next(call for call in gates if parse(call.stdin, env=call.env).dialect == agent)


def codex(**changes):
    return payload(CODEX_GATE.name, changes)


@pytest.fixture
def run(hook):
    """Runs a Python body as the program. It has the JSON that it was sent as `sent`."""

    def start(body, call=GATE, options=(), command=None):
        hook.path.write_text("import json, os, subprocess, sys, time\n" + textwrap.dedent(body))
        words = [sys.executable, "-S", "-m", "hookonce", "run", *options, "--", *(command or ["hook.py"])]
        env = {"PATH": os.defpath, **hook.env, **call.env}
        done = subprocess.run(words, input=call.stdin, cwd=hook.folder, env=env, capture_output=True, timeout=60)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        done.refuses = lambda agent="claude-code": refuses(agent, done.stdout, done.stderr, done.returncode)
        return done

    return start


def says(answer):
    return f"print(json.dumps({answer!r}))"


def nested(**fields):
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}}


def sent_to_claude_hook(run, hook, call):
    run("open('sent', 'a').write(sys.stdin.read())", call, AS_CLAUDE)
    return [json.loads(line) for line in (hook.folder / "sent").read_text().splitlines()]


def test_the_program_gets_the_event_and_gives_an_answer(run):
    done = run("print(json.dumps({'action': 'block', 'message': json.load(sys.stdin)['commands'][0]}))")
    assert done.refuses()
    assert GATE.data["tool_input"]["command"] in json.loads(done.stdout)["hookSpecificOutput"].values()


def test_exit_2_blocks_with_the_reason(run):
    done = run("sys.stderr.write('REASON'); sys.exit(2)", CODEX_GATE)
    assert json.loads(done.stdout) == nested(permissionDecision="deny", permissionDecisionReason="REASON")


@pytest.mark.core
@windows_only
@pytest.mark.parametrize("name", ["pwsh", "powershell"])
def test_a_powershell_script_runs_in_whichever_windows_has(run, hook, name):
    stand_in(hook.folder / f"bin/{name}.exe", "sys.stderr.write(' '.join(sys.argv[1:])); sys.exit(2)")
    (hook.folder / "hook.ps1").touch()
    hook.env["PATH"] = str(hook.folder / "bin")
    assert "-ExecutionPolicy Bypass -File hook.ps1" in run("", command=["hook.ps1"]).stdout


def test_silence_approves(run):
    done = run("pass", options=["--on-error=block"])
    assert (done.stdout, done.returncode) == ("", 0)


FAULTS = {
    "crash": ("raise RuntimeError('BOOM')", None, "exited with 1: RuntimeError: BOOM"),
    "missing program": ("", ["no-such-program"], "cannot start no-such-program"),
    "missing script": ("", ["missing.py"], "cannot start missing.py"),
    "text": ("print('hello')", None, "no JSON answer"),
    "null": ("print('null')", None, "no JSON answer"),
    "wrong answer": (says({"action": "deny"}), None, "wrong answer"),
    "flood": ("while True: sys.stdout.write('x' * 1000000)", None, "more than 64 MiB"),
}


@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize(("body", "command", "cause"), FAULTS.values(), ids=FAULTS)
@pytest.mark.slow
def test_a_fault_follows_on_error_and_the_person_is_told(run, body, command, cause, on_error):
    done = run(body, options=["--on-error", on_error], command=command)
    assert done.refuses() == (on_error == "block")
    assert cause in json.loads(done.stdout)["systemMessage"]


@pytest.mark.core
@pytest.mark.parametrize("body", ["time.sleep(600)", "while True: sys.stderr.write('x' * 100000)"])
def test_a_program_that_never_ends_times_out(run, body):
    done = run(body, options=["--timeout", "0.5", "--on-error", "block"])
    assert done.refuses()
    assert "within 500 ms" in done.stdout


def test_a_background_process_does_not_delay_the_answer(run, hook):
    waiting = "import os, time\nwhile not os.path.exists('release'): time.sleep(0.05)"
    done = run(f"subprocess.Popen([sys.executable, '-c', {waiting!r}], close_fds=False); sys.exit(2)")
    (hook.folder / "release").write_text("")
    assert done.refuses()
    assert "within" not in done.stdout


@pytest.mark.parametrize("body", ["", "sys.stderr.write('x' * 1000000); assert len(sys.stdin.read()) > 2000000"])
def test_a_large_event_need_not_be_read_first_or_at_all(run, body):
    done = run(body + "\nsys.exit(2)", payload(GATE.name, {"tool_input": {"command": "x" * 1000000}}))
    assert done.refuses()


@pytest.mark.parametrize(
    "options", [["--on-error", "blok"], ["--on-eror", "block"], ["--timeout", "soon"], ["--timeout=0"], ["--as", "x"]]
)
def test_a_wrong_option_does_not_switch_a_guard_off(run, options):
    done = run("pass", options=options)
    assert done.refuses()
    assert options[0].partition("=")[0] in done.stdout


@pytest.mark.parametrize("agent", ["claude-code", "codex", "gemini-cli", "copilot", "cline", "hermes", "cursor"])
def test_a_claude_hook_blocks_under_other_agents(run, agent):
    body = f"""
        sent = json.load(sys.stdin)
        if (sent['hook_event_name'], sent['tool_name']) == ('PreToolUse', 'Bash') and sent['tool_input']['command']:
            {says(nested(permissionDecision="deny", permissionDecisionReason="REASON"))}
    """
    done = run(body, shell_gate(agent), AS_CLAUDE)
    assert done.refuses(agent)
    assert "REASON" in done.stdout + done.stderr


@pytest.mark.parametrize(
    "body",
    [
        "sys.exit(2)",
        says({"decision": "block", "reason": "no"}),
        says({"decision": "deny"}),
        says({"continue": False, "stopReason": "no"}),
        says(nested(permissionDecision="ask")),
        says(nested(permissionDecision="allow")) + "; sys.exit(2)",
        says({"decision": "approve", **nested(permissionDecision="deny")}),
        says(nested(permissionDecision="deny")) + "; sys.exit(1)",
        "print('checking'); " + says(nested(permissionDecision="deny")),
    ],
)
def test_each_way_in_which_a_claude_hook_refuses(run, body):
    assert run(body, CODEX_GATE, AS_CLAUDE).refuses("codex")


@pytest.mark.parametrize("body", ["pass", "print('{}')", "print('checked')"])
def test_a_claude_hook_with_no_objection_grants_nothing(run, body):
    done = run(body, shell_gate("copilot"), [*AS_CLAUDE, "--on-error", "block"])
    assert not done.refuses("copilot")
    assert not grants("copilot", done.stdout)


@pytest.mark.parametrize("body", ["print('{\"decision\": ')", says({"decision": "maybe"}), "sys.exit(1)"])
def test_a_claude_hook_that_fails_follows_on_error(run, body):
    assert run(body, CODEX_GATE, [*AS_CLAUDE, "--on-error", "block"]).refuses("codex")


def test_a_claude_hook_rewrites_and_adds_context(run):
    done = run(says(nested(updatedInput={"command": "ls"}, additionalContext="NOTE")), CODEX_GATE, AS_CLAUDE)
    expected = nested(permissionDecision="allow", updatedInput={"command": "ls"}, additionalContext="NOTE")
    assert json.loads(done.stdout) == expected


def test_a_claude_hook_replaces_output(run):
    body = """
        result = json.load(sys.stdin)['tool_response']
        print(json.dumps({'hookSpecificOutput': {'updatedToolOutput': {**result, 'stdout': result['stdout'].upper()}}}))
    """
    done = run(body, codex(hook_event_name="PostToolUse", tool_response="text"), AS_CLAUDE)
    assert json.loads(done.stdout) == {"decision": "block", "reason": "TEXT"}


def test_plain_text_is_context_for_a_prompt(run):
    done = run("print('NOTE')", codex(hook_event_name="UserPromptSubmit", prompt="hi"), AS_CLAUDE)
    assert json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] == "NOTE"


def test_a_claude_hook_keeps_the_agent_working(run):
    done = run(says({"decision": "block", "reason": "MORE"}), codex(hook_event_name="Stop"), AS_CLAUDE)
    assert json.loads(done.stdout) == {"decision": "block", "reason": "MORE"}


def test_a_claude_hook_sees_each_file_of_a_patch(run, hook):
    sent = sent_to_claude_hook(run, hook, codex(tool_name="apply_patch", tool_input={"command": PATCH}))
    assert [each["tool_input"]["file_path"] for each in sent] == ["/home/dev/project/a.md", "/home/dev/project/.env"]
    assert {each["tool_name"] for each in sent} <= {"Write", "Edit"}


def test_a_claude_hook_sees_the_replaced_text_for_each_spelling_of_a_path(run, hook):
    call = payload("pi/tool_call-edit.bridge")
    edit = {"path": "@types/g.d.ts", "edits": [{"oldText": "old", "newText": "new"}]}
    sent = sent_to_claude_hook(run, hook, payload(call.name, {"event": {**call.data["event"], "input": edit}}))
    assert [each["tool_input"]["old_string"] for each in sent] == ["old", "old"]


def test_a_refusal_of_one_file_stands_though_the_hook_failed_on_another(run):
    body = "sys.exit(2 if '.env' in json.load(sys.stdin)['tool_input']['file_path'] else 1)"
    assert run(body, codex(tool_name="apply_patch", tool_input={"command": PATCH}), AS_CLAUDE).refuses("codex")


def test_under_claude_code_the_payload_and_the_answer_pass_unchanged(run, hook):
    assert sent_to_claude_hook(run, hook, GATE) == [GATE.data]
    assert json.loads(run(says({"suppressOutput": True}), GATE, AS_CLAUDE).stdout) == {"suppressOutput": True}


def test_a_claude_hook_gets_the_projects_root(run, hook):
    (hook.folder / ".git").mkdir()
    call = codex(cwd=str(hook.folder / "sub"))
    run("open('root', 'w').write(os.environ['CLAUDE_PROJECT_DIR'])", call, AS_CLAUDE)
    assert (hook.folder / "root").read_text() == str(hook.folder)


@pytest.mark.parametrize(("form", "call"), [("claude-code", GATE), ("event", CODEX_GATE)], ids=["claude-code", "event"])
def test_it_loads_none_of_the_command_lines_libraries(hook, form, call):
    script = (
        "import atexit, sys; from hookonce.__main__ import main; atexit.register(lambda: print(*sys.modules)); main()"
    )
    command = [sys.executable, "-S", "-c", script, "run", "--as", form, "--", sys.executable, "-c", "exit(2)"]
    done = subprocess.run(command, input=call.stdin, env=hook.env, capture_output=True)
    loaded = set(done.stderr.decode().split())
    assert "hookonce._dispatch.adapter" in loaded
    assert not loaded & {"click", "json", "typing", *either(["re", "enum", "subprocess"], [])}
