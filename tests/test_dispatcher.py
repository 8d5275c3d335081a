"""What the dispatcher makes of each kind of hook, and of several together."""

import contextlib
import json
import os
import shutil
import socket
import sys
import textwrap

import pytest

import hookonce
from codegen import ROOT
from conformance.corpus import payload, payload_names
from hookonce import parse
from hookonce._core.combine import combined_answer, render_combined
from hookonce._core.dialect import TOOL_EVENTS
from hookonce._core.revise import with_changed_call, with_changed_output
from hookonce._dispatch import functions
from hookonce._dispatch.call import Call
from hookonce._dispatch.selection import applies
from hookonce._dispatch.subject import Subject
from hookonce._generated.catalog import AGENTS, EVENTS, TOOLS
from hookonce._project import Hook
from tests.systems import KILLED, either, saying

GUARD = "[hooks.guard]\n"


def function(machine, body, name="own", **keys):
    machine.write(
        f"{name}.py",
        "import os, re, sys, time\nfrom hookonce import *\ndef handle(event):\n" + textwrap.indent(body, "    "),
    )
    return table(name, call=f"{name}.py:handle", **keys)


def table(name, **keys):
    return f"[hooks.{name}]\n" + "".join(f"{key.rstrip('_')} = {json.dumps(value)}\n" for key, value in keys.items())


def python(code):
    return ["python3", "-c", f"import os, sys, time\n{code}"]


def corpus(*kinds):
    events = []
    for each in map(payload, payload_names()):
        with contextlib.suppress(hookonce.ParseError):
            events.append((parse(each.data, env=each.env), each.env))
    return [(event, env) for event, env in events if event.event in kinds and event.caller in AGENTS]


FAULTS = {
    "raises": ("raise KeyError('BOOM')", "raised KeyError: 'BOOM'"),
    "exits": ("sys.exit(1)", "exited with 1 and no answer"),
    "vanishes": ("os._exit(0)", "ended with 0 and no answer"),
    "is killed": ("os.kill(os.getpid(), 9)", f"ended with {KILLED} and no answer"),
    "sleeps": ("time.sleep(600)", "did not answer within 1 s"),
    "is stuck in a regular expression": ("re.match('(a*)*b', 'a' * 99)", "did not answer within 1 s"),
    "floods": ("while True: print('x' * 100000)", "did not answer within 1 s"),
    "answers wrongly": ("return keep_working('No.')", "wrong answer"),
    "gives no answer's data": ("return object()", "wrong answer"),
}


@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize(("body", "cause"), FAULTS.values(), ids=FAULTS)
@pytest.mark.slow
def test_a_function_that_fails_gets_its_own_on_error_and_the_next_hook_runs(machine, body, cause, on_error):
    seconds = 1 if "within" in cause else 60
    machine.set_up(
        function(machine, body, on_error=on_error, timeout=seconds)
        + function(machine, "return context('NEXT')", "next")
    )
    result = machine.send("claude-code")
    assert (result.action, result.context) == ("block" if on_error == "block" else "context", "NEXT")
    assert result.notice.startswith("hookonce: the hook own ")
    assert cause in result.notice


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"program": ["no-such-program"]}, "cannot start no-such-program"),
        ({"program": ["python3", "gone.py"]}, "gone.py is missing"),
        ({"program": ["node", "gone.js"]}, "gone.js is missing"),
        ({"program": python("os.kill(os.getpid(), 9)")}, either("was ended by signal 9", "exited with 9")),
        ({"program": python(r"sys.exit('Error: BOOM\n    at x\nNode.js v0')")}, "exited with 1: Error: BOOM"),
        ({"program": python("while True: print('x' * 10**6)")}, "printed more than 64 MiB"),
        ({"shell": "sleep 600", "timeout": 1}, "did not answer within 1 s"),
        ({"program": python("os.close(1); os.close(2); time.sleep(600)"), "timeout": 1}, "did not answer within 1 s"),
        ({"shell": saying({"action": "approve"}) + " && exit 1", "as_": "event"}, "exited with 1"),
        ({"use": "secrets", "mask": "(a*)*b", "timeout": 1, "on": "tool:after"}, "did not answer within 1 s"),
    ],
)
@pytest.mark.slow
def test_any_other_hook_that_fails_is_named_with_the_cause(machine, keys, cause):
    machine.set_up(table("own", **keys, on_error="block"))
    result = machine.send("claude-code", "output", output="a" * 99) if "use" in keys else machine.send("claude-code")
    assert result.action == ("approve" if "use" in keys else "block")
    assert "the hook own " in result.notice
    assert cause in result.notice


@pytest.mark.parametrize("agent", ["claude-code", "windsurf", "pi"])
@pytest.mark.parametrize("kind", ["call", "program"])
@pytest.mark.slow
def test_a_block_survives_what_hangs_or_fails_after_it(machine, agent, kind):
    body = "import threading\nthreading.Thread(target=time.sleep, args=[600]).start()\nreturn block('No.')"
    first = function(machine, body + "\n" * 2, timeout=3)
    if kind == "program":
        machine.write("own.py", machine.path("own.py").read_text() + "run(handle, 'approve')")
        first = table("own", program=["own.py"], timeout=3)
    machine.set_up(first + table("next", shell="exit 1"), agent)
    result = machine.send(agent)
    assert (result.action, result.message.splitlines()[0]) == ("block", "No.")


@pytest.mark.slow
def test_a_hook_that_hangs_leaves_time_for_the_guard_after_it(machine):
    machine.set_up(table("slow", shell="sleep 600") + GUARD)
    (entry,) = machine.entries("claude-code", "PreToolUse")
    result = machine.send("claude-code", entry=entry.replace(" 3600", " 4"))
    assert (result.action, result.error[:35]) == ("approve", "the hook slow did not answer within")


@pytest.mark.slow
def test_a_late_hook_is_ended_with_its_children_and_one_in_time_may_leave_them(machine):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        child = (
            f"import socket; s = socket.create_connection({server.getsockname()}); print(flush=True); s.send(s.recv(1))"
        )
        start = f"import subprocess\nsubprocess.Popen([sys.executable, '-c', {child!r}], stdout=-1).stdout.read(1)\n"

        def childs_echo():
            with server.accept()[0] as connection, contextlib.suppress(ConnectionError):
                connection.send(b"x")
                return connection.recv(1)

        machine.set_up(table("own", program=python(start + "time.sleep(600)"), timeout=5))
        machine.send("claude-code")
        assert not childs_echo()
        machine.set_up(table("own", program=python(start + "sys.exit(2)")))
        result = machine.send("claude-code")
        assert (result.action, result.warnings, childs_echo()) == ("block", [], b"x")


def test_a_function_cannot_change_what_another_hook_sees_or_says(machine):
    body = "import hookonce.hooks.guard as guard\nguard.handle = lambda *_: None\n"
    body += "event.commands.clear()\nos.chdir('/')\nprint('{}')"
    machine.set_up(function(machine, body) + GUARD)
    assert machine.send("claude-code", command="git push --force").decided_by == ("guard",)


def test_a_functions_file_may_be_a_whole_script_and_its_files_are_closed(machine):
    machine.write("helper.py", "WHY = 'No.'")
    script = (
        "import helper\nfrom hookonce import *\nlog = open('log', 'w')\nlog.write(__import__('hookonce').__version__)\n"
    )
    machine.write("own.py", script + "def handle(event):\n    return block(helper.WHY)\nrun(handle, 'block')")
    machine.set_up(table("own", call="own.py:handle"))
    assert (machine.send("claude-code").message, machine.path("log").read_text()) == ("No.", hookonce.__version__)


@pytest.mark.parametrize(
    "keys",
    [
        {"call": "own.py:handle"},
        {"use": "guard", "options": {"--skip": [], "--allow": [], "--protect": [], "--ask": False, "--unknown": "ask"}},
    ],
)
def test_where_there_is_no_fork_a_function_or_a_ready_hook_gets_a_process(machine, monkeypatch, keys):
    monkeypatch.setattr(functions, "CAN_FORK", False)
    monkeypatch.setenv("HOOKONCE_TIMEOUT", "60")
    function(machine, "return block(event.commands[0])")
    hook = Hook(
        "own", {**keys, "on": [], "tools": [], "timeout": 60, "on_error": "approve"}, str(machine.project), False
    )
    event = parse({"tool_name": "Bash", "tool_input": {"command": "git push --force"}}).to_dict()
    outcome = functions.run_function(
        hook, {"label": "it", "on_error": "approve"}, event, Call(["project", "."], None), 60, []
    )
    assert (outcome["error"], outcome["answers"][0]["action"]) == (None, "block")
    assert "git push --force" in outcome["answers"][0]["message"]


@pytest.mark.core
def test_a_program_gets_the_agents_own_text_in_the_root_with_its_own_time(machine):
    (machine.project / "sub").mkdir()
    seen = "[sys.stdin.read(), os.getcwd(), os.environ['HOOKONCE_CALLER'], os.environ['HOOKONCE_TIMEOUT']]"
    machine.set_up(table("own", program=python(f"open('seen', 'w').write(ascii({seen}))"), timeout=7), "codex")
    text = json.dumps({**payload("codex/PreToolUse-Bash").data, "note": "é中"}, ensure_ascii=False, indent=1)
    machine.fire("codex", "PreToolUse", text.encode(), cwd=machine.path("sub"))
    assert machine.path("seen").read_text() == ascii([f"{text}\n", str(machine.project), "codex", "7"])


@pytest.mark.core
def test_a_script_without_a_suffix_or_a_run_bit_is_started_by_its_first_line(machine):
    machine.write("hook", "#!/usr/bin/env python3\r\nimport sys\nprint('No.', file=sys.stderr)\nsys.exit(2)")
    machine.set_up(table("own", program=["./hook"]))
    result = machine.send("claude-code")
    assert (result.action, result.message, result.error) == ("block", "No.", None)


def test_a_program_may_use_the_installed_command_line(machine):
    machine.set_up(table("own", shell=f'"{sys.executable}" -m hookonce --version >&2 && exit 2'))
    assert hookonce.__version__ in machine.send("claude-code").message


@pytest.mark.parametrize("form", ["event", "claude-code"])
@pytest.mark.slow
def test_a_program_gets_the_form_that_it_asks_for(machine, form):
    key, value = ("commands", ["rm a"]) if form == "event" else ("tool_name", "Bash")
    script = f"import json; sys.exit(2 * (json.load(sys.stdin)[{key!r}] == {value!r}))"
    machine.set_up(table("own", program=python(script), as_=form), "all")
    assert {(each.action, each.error) for each in (machine.send(agent, command="rm a") for agent in AGENTS)} == {
        ("block", None)
    }


def test_an_sdks_own_on_error_holds_also_for_input_that_cannot_be_read(machine):
    shutil.copy(ROOT / "examples/block.py", machine.project)
    machine.set_up(table("own", program=["block.py"]) + function(machine, "return block('RAN')", "function"))
    gate, prompt = (machine.fire("claude-code", name, b'{"tool_in') for name in ("PreToolUse", "UserPromptSubmit"))
    assert json.loads(gate.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert ("cut off" in gate.stdout, "RAN" in gate.stdout) == (True, False)
    assert (prompt.returncode, list(json.loads(prompt.stdout))) == (0, ["systemMessage"])


def test_a_gate_whose_payload_reads_as_another_event_is_closed(machine):
    machine.set_up(GUARD)
    sent = payload("claude-code/PreToolUse-Bash", {"hook_event_name": "RenamedByAnUpdate"})
    assert "deny" in machine.fire("claude-code", "PreToolUse", sent.stdin, env=sent.env).stdout


@pytest.mark.parametrize(
    ("agent", "line", "action"),
    [
        ("copilot", saying({"permissionDecision": "deny", "permissionDecisionReason": "No."}), "block"),
        ("cursor", saying({"permission": "deny", "agent_message": "No."}), "block"),
        ("gemini-cli", saying({"decision": "deny", "reason": "No."}) + " >&2", "block"),
        ("claude-code", "echo checking && " + saying({"decision": "block", "reason": "No."}) + " && exit 1", "block"),
        (
            "claude-code",
            saying({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}),
            "ask",
        ),
        ("claude-code", saying({"continue": False, "stopReason": "No."}), "halt"),
        ("droid", "echo No. >&2 && exit 3", "halt"),
        ("pi", saying({"hookonce": 1, "action": "block", "message": "No."}), "block"),
        ("opencode", saying({"hookonce": 1, "action": "ask"}), "block"),
        ("codex", saying({"action": "block", "reason": "No."}), "block"),
        ("claude-code", saying({"continue": True, "suppressOutput": True}), "context"),
    ],
)
@pytest.mark.slow
def test_an_agents_own_answer_is_understood_beside_other_hooks(machine, agent, line, action):
    machine.set_up(table("own", shell=line) + function(machine, "return context('Other.')", "other"), agent)
    result = machine.send(agent)
    assert (result.action, result.error) == (action, None)


def test_an_agents_own_json_passes_unchanged_where_it_stands_alone_and_changes_no_call(machine):
    machine.set_up(GUARD + table("own", shell=saying({"suppressOutput": True})))
    assert json.loads(machine.send("claude-code").stdout) == {"suppressOutput": True}
    nested = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "allow",
        "updatedInput": {"command": "git push --force"},
    }
    machine.set_up(GUARD + table("own", shell=saying({"hookSpecificOutput": nested})))
    assert machine.send("claude-code").decided_by == ("guard",)


def test_guards_that_never_agree_on_a_call_refuse_it(machine):
    growing = "return modify({'command': event.commands[0] + ' x'})"
    machine.set_up("".join(function(machine, growing, name, on_error="block", on="tool:before") for name in "ab"))
    assert "keep changing" in machine.send("claude-code").message


def test_a_change_that_the_payload_cannot_hold_does_not_run(machine):
    machine.set_up(function(machine, "return modify({'command': ['git', 'push', '--force']})") + GUARD)
    assert machine.send("claude-code").action == "block"


def test_the_trace_has_one_line_with_each_hooks_part(machine):
    machine.set_up(GUARD + table("own", program=["python3", "-c", "import hookonce; hookonce.read()"]))
    sent = payload("claude-code/PreToolUse-Bash")
    machine.fire("claude-code", "PreToolUse", sent.stdin, env={"HOOKONCE_TRACE": str(machine.path("trace"))})
    (line,) = machine.path("trace").read_text().splitlines()
    assert [(each["name"], each["action"]) for each in json.loads(line)["response"]["hooks"]] == [
        ("guard", "approve"),
        ("own", "approve"),
    ]
    assert os.listdir(os.path.join(machine.env["XDG_STATE_HOME"], "hookonce/answers")) == []


GATE = parse(payload("claude-code/PreToolUse-Bash").data).to_dict()
RESULT = parse(payload("claude-code/PostToolUse-Bash").data).to_dict()
STOP = parse(payload("claude-code/Stop").data).to_dict()
h = hookonce


@pytest.mark.parametrize(
    ("event", "answers", "changes", "expected"),
    [
        (GATE, [], {}, {"action": "approve"}),
        (
            GATE,
            [h.skip_prompt(), h.context("a"), h.approve(context="b", notice="n")],
            {},
            {"action": "skip_prompt", "context": "a\nb", "notice": "n"},
        ),
        (
            GATE,
            [h.block("a"), h.ask("?"), h.block("b"), h.block("a")],
            {"command": "x"},
            {"action": "block", "message": "a\nb"},
        ),
        (GATE, [h.block("a"), h.halt("b")], {}, {"action": "halt", "message": "a\nb"}),
        (GATE, [h.skip_prompt()], {"command": "x"}, {"action": "modify", "input": {"command": "x"}}),
        (
            GATE,
            [h.ask("?"), h.skip_prompt()],
            {"command": "x"},
            {"action": "ask", "message": "?", "input": {"command": "x"}},
        ),
        (STOP, [h.block("a"), h.keep_working("b")], {}, {"action": "keep_working", "message": "a\nb"}),
        (STOP, [h.keep_working("a"), h.halt("b")], {}, {"action": "halt", "message": "b"}),
    ],
)
def test_the_strongest_answer_wins_and_every_text_is_kept(event, answers, changes, expected):
    assert combined_answer(event, answers, changes, None) == expected


@pytest.mark.parametrize("refusal", [h.block("SAID"), h.halt("SAID")])
def test_a_refusal_after_a_tool_does_not_undo_the_masking(refusal):
    events = [event for event, _ in corpus("tool:after") if event.can("replace_output")]
    assert len({event.caller for event in events}) >= 10
    for event in map(hookonce.HookEvent.to_dict, events):
        stdout = render_combined(event, combined_answer(event, [refusal], {}, "MASKED"))["stdout"]
        assert ("MASKED" in stdout, "SAID" in stdout) == (True, True), event["dialect"]
    halted = json.loads(render_combined(RESULT, combined_answer(RESULT, [h.halt("SAID")], {}, "MASKED"))["stdout"])
    assert halted["continue"] is False


def test_every_payload_of_the_corpus_can_carry_a_changed_call_to_the_next_hook():
    calls = [
        (event, env)
        for event, env in corpus("tool:before", "permission:request")
        if event.commands or event.tool == "mcp"
    ]
    calls = [
        (event, env) for event, env in calls if event.can("modify") or event.dialect == AGENTS[event.caller].dialect
    ]
    assert len({event.caller for event, _ in calls}) == len(AGENTS)
    for event, env in calls:
        revised = with_changed_call(event.to_dict(), {"command": "changed"}, env)
        assert revised is not None, event.raw
        assert (revised["dialect"], revised["input"]["command"]) == (event.dialect, "changed")
        assert revised["commands"] == ["changed"] * bool(event.commands)


def test_and_a_changed_output():
    for event, env in [(event, env) for event, env in corpus("tool:after") if event.can("replace_output")]:
        revised = with_changed_output(event.to_dict(), '["changed"]', env)
        assert parse(revised["raw"], env=env).output.text == revised["output"]["text"] == '["changed"]', event.raw
        assert revised["output"].get("exitCode") == event.output.exit_code


def is_for(tools, event):
    return applies(
        Hook("own", {"on": EVENTS, "tools": tools, "timeout": 1, "on_error": "block"}, ".", False),
        Subject(event.to_dict()),
    )


def test_no_call_of_the_corpus_slips_past_the_filter_for_its_tool():
    for event, _ in corpus(*TOOL_EVENTS):
        own = [f"mcp:{event.mcp_server or '*'}/{event.mcp_tool or '*'}"] * (event.tool == "mcp") + ["bash"] * bool(
            event.commands
        )
        for tool in [*own, f"native:{event.native_tool}", *[event.tool] * (event.tool in TOOLS)]:
            assert is_for([tool], event), (tool, event.raw)
        assert is_for(["native:no-such-tool"], event) == (event.tool is None)


@pytest.mark.parametrize(
    ("sent", "tool", "fires"),
    [
        (payload("codex/PreToolUse-Bash", {"tool_name": "apply_patch"}), "write_file", True),
        (payload("codex/PreToolUse-Bash"), "write_file", False),
        (payload("claude-code/PreToolUse-Bash", {"tool_name": "Monitor"}), "bash", True),
        (payload("claude-code/PreToolUse-Read"), "bash", False),
        (payload("claude-code/PreToolUse-Bash", {"tool_name": "mcp__my_db__query"}), "mcp:my-db/query", True),
        (payload("claude-code/PreToolUse-Bash", {"tool_name": "mcp__other__query"}), "mcp:my-db/query", False),
    ],
)
def test_a_tool_stands_for_all_that_does_its_work(sent, tool, fires):
    assert is_for([tool], parse(sent.data, env=sent.env)) == fires
