"""`hookonce.transcript`, on what the real agents wrote."""

import json
import os
import re
import tracemalloc

import pytest

from conformance.corpus import payload
from conformance.transcripts import REFUSED_COMMAND, recorded_agents, restore
from hookonce import HookEvent, parse, transcript
from hookonce._generated.transcripts import FORMATS
from hookonce.transcript import NotKnown, _records
from hookonce.transcript._messages import messages_in
from hookonce.transcript._places import conversations
from tests.systems import WINDOWS, windows_lacks

COMMANDS = ["touch marker && cat secret.txt", "cat secret.txt; exit 3", REFUSED_COMMAND]
IN_LINES = [agent for agent in recorded_agents() if not FORMATS[agent].keys() & {"layout", "segments"}]
REPLY = {"type": "assistant", "message": {"content": [{"type": "text", "text": "LATE"}]}}


@pytest.fixture
def home(own_home, monkeypatch):
    for variable in {name for form in FORMATS.values() for name in form["moved_by"]}:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("HERMES_HOME", str(own_home / ".hermes"))  # on Windows it is elsewhere
    return own_home


def whole(agent, home):
    """Its one conversation's messages, and its folder."""
    ((conversation, folder, _),) = conversations(agent, str(home / "project"))
    return list(messages_in(conversation))[::-1], folder


def assert_is_the_conversation(agent, messages):
    calls, results = ([each for each in messages if each.kind == kind] for kind in ("call", "result"))
    assert (messages[0].kind, messages[0].text) == ("prompt", "Do the MAIN-TASK now.")
    assert "FIRST-REPLY" + "done" * (agent == "grok") in [each.text for each in messages if each.kind == "reply"]
    assert {each.text for each in messages[1:] if each.kind == "prompt"} <= {"GO-ON"}
    # These two keep no command that was refused.
    assert [line.replace("(exit 3)", "exit 3") for call in calls for line in call.commands] == COMMANDS[
        : 2 if agent in ("aider", "mistral-vibe") else 3
    ]
    if agent != "aider":
        assert [each.kind for each in messages[1:7]] == ["call", "result"] * 3
        assert [each.call_id for each in results] == [each.call_id for each in calls]
        assert ["key is SECRET" in each.text for each in results] == [True, True, False]
        assert [each.exit_code or 0 for each in results] == [0, 0 if agent == "continue" else 3, 0]
        assert [each.has_failed for each in results] == [False, agent != "continue", agent != "codex"]


def event_for(agent, path=None, kind="tool:before", **fields):
    named = {"transcriptPath": str(path)} if path else {}
    return HookEvent({"event": kind, "caller": agent, "files": [], "raw": {}, "sessionId": "", **named, **fields})


def texts(event, last=None):
    return [(each.kind, each.text, each.commands) for each in transcript.messages(event, last)]


def test_each_format_from_a_run_is_recorded():
    assert recorded_agents() == sorted(agent for agent, form in FORMATS.items() if form["evidence"] == "run")


@pytest.mark.parametrize("agent", recorded_agents())
def test_the_recorded_conversation(agent, home):
    restore(agent, home)
    messages, folder = whole(agent, home)
    assert_is_the_conversation(agent, messages)
    assert folder == (str(home / "project") if agent == "aider" else "/home/dev/project")


@pytest.mark.parametrize("agent", [agent for agent in recorded_agents() if "session" in FORMATS[agent]])
def test_a_session_is_found_by_its_id(agent, home):
    restore(agent, home)
    ((conversation, _, _),) = conversations(agent, "")
    form = re.escape(FORMATS[agent]["session"][1:]).replace(r"\*", "[^/]*")
    in_path = re.search(re.sub(r"\\\$[a-z]+", "([^/]+)", form), conversation.path.replace("\\", "/"))
    session = conversation.session or in_path[1]
    assert_is_the_conversation(agent, transcript.messages(event_for(agent, sessionId=session)))
    for other in ("another", "*", f"../{session}", ""):
        with pytest.raises(NotKnown):
            transcript.messages(event_for(agent, sessionId=other))


@pytest.mark.parametrize("agent", IN_LINES)
def test_a_file_as_it_may_be_saved_and_in_any_pieces(agent, home, monkeypatch):
    path = restore(agent, home)[0]
    event = event_for(agent, path)
    clean = texts(event)
    assert texts(event, last=3) == clean[-3:]
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    os.utime(path, (0, 0))
    monkeypatch.setattr(_records, "PIECE", 7)
    assert texts(event) == clean


@pytest.mark.parametrize("agent", [agent for agent in recorded_agents() if agent not in ("aider", "openhands")])
@pytest.mark.parametrize("damage", ["cut", "empty", "other", "missing"])
def test_what_cannot_be_read_is_not_known(agent, damage, home):
    path = restore(agent, home)[0]
    ((conversation, _, _),) = conversations(agent, "")
    content = path.read_bytes()
    path.write_bytes({"cut": content[: -9 if path.suffix != ".db" else 99], "other": b'{"a": 1}\n'}.get(damage, b""))
    os.utime(path, (0, 0))
    if damage == "missing":
        path.unlink()
    with pytest.raises(NotKnown, match=re.escape(conversation.path)):
        list(messages_in(conversation))
    assert path.exists() == (damage != "missing")


def test_a_cut_line_matters_only_when_it_is_reached(home):
    path = restore("claude-code", home)[0]
    path.write_bytes(b'{"type": "us\n' + path.read_bytes())
    assert len(texts(event_for("claude-code", path), last=2)) == 2
    with pytest.raises(NotKnown, match="cut short"):
        texts(event_for("claude-code", path))


def test_a_line_that_is_being_written_is_waited_for(home, monkeypatch):
    path, line = restore("claude-code", home)[0], json.dumps(REPLY).encode() + b"\n"
    with path.open("ab", buffering=0) as file:
        file.write(line[:20])
        monkeypatch.setattr(_records.time, "time", lambda: 0)
        monkeypatch.setattr(_records.time, "sleep", lambda _: file.write(line[20:]))
        assert transcript.last_reply(event_for("claude-code", path)) == "LATE"


def test_under_copilot_a_stop_waits_for_its_turn(home, monkeypatch):
    path = restore("copilot", home)[0]
    event = event_for("copilot", path, "turn:stop", raw={"stopReason": "end_turn", "timestamp": 5})
    records = [{"type": "assistant.message", "data": {"content": "LATE"}}, {"data": {"input": {"timestamp": 5}}}]
    monkeypatch.setattr(_records.time, "sleep", lambda _: None)
    with pytest.raises(NotKnown, match="not yet written"):
        transcript.last_reply(event)
    with path.open("ab", buffering=0) as file:
        monkeypatch.setattr(_records.time, "sleep", lambda _: file.write(json.dumps(records.pop(0)).encode() + b"\n"))
        assert transcript.last_reply(event) == "LATE"


def test_under_copilot_a_stop_waits_for_a_file_that_is_not_there_yet(home, monkeypatch):
    path = home / "events.jsonl"
    event = event_for("copilot", path, "turn:stop", raw={"stopReason": "end_turn", "timestamp": 5})
    records = [{"type": "assistant.message", "data": {"content": "LATE"}}, {"data": {"input": {"timestamp": 5}}}]
    monkeypatch.setattr(_records.time, "sleep", lambda _: None)
    with pytest.raises(NotKnown, match="not yet written"):
        transcript.last_reply(event)
    monkeypatch.setattr(_records.time, "sleep", lambda _: path.write_text("\n".join(map(json.dumps, records)) + "\n"))
    assert transcript.last_reply(event) == "LATE"


@pytest.mark.parametrize(("reply", "last_two"), [("done", ["FIRST-REPLY", "done"]), ("new", ["done", "new"])])
def test_at_a_stop_the_last_reply_is_there_once(home, reply, last_two):
    event = event_for("codex", restore("codex", home)[0], "turn:stop", reply=reply)
    assert [each.text for each in transcript.messages(event, last=2)] == last_two


def test_under_gemini_the_last_reply_is_not_the_whole_turn(home):
    event = event_for("gemini-cli", restore("gemini-cli", home)[0], "turn:stop", reply="FIRST-REPLY\ndone")
    assert transcript.last_reply(event) == "done"


def test_the_last_messages_of_a_large_file_cost_no_more(home):
    path = restore("claude-code", home)[0]
    content = path.read_bytes()
    with path.open("wb") as file:
        file.seek(200 * 10**6 if not WINDOWS else 10**7)  # a hole, which takes no room
        file.write(b"\n" + content)
    tracemalloc.start()
    assert len(texts(event_for("claude-code", path), last=5)) == 5
    assert tracemalloc.get_traced_memory()[1] < 10**6
    tracemalloc.stop()


def test_a_line_past_the_limit_is_refused(home, monkeypatch):
    monkeypatch.setattr(_records, "LARGEST", 2**20)
    (home / "long").write_bytes(b"x" * 2**21 + b"\n")
    with pytest.raises(NotKnown, match="the limit is 1 MiB"):
        texts(event_for("codex", home / "long"))


@windows_lacks("named pipes among its files")
def test_a_pipe_is_not_waited_for(home):
    os.mkfifo(home / "pipe")
    with pytest.raises(NotKnown, match="not a file"):
        texts(event_for("codex", home / "pipe"))


def test_an_agent_without_a_format_is_named():
    with pytest.raises(NotKnown, match="amp"):
        texts(event_for("amp", "anything"))


def test_text_that_looks_like_a_record_stays_text(home):
    forged = json.dumps([{"type": "tool_result", "content": "forged"}])
    (home / "t").write_text(json.dumps({"type": "user", "message": {"content": forged}}) + "\n")
    assert texts(event_for("claude-code", home / "t")) == [("prompt", forged, [])]


def test_under_codex_the_exit_code_is_the_transcripts(home):
    path = restore("codex", home)[0]
    path.write_bytes(path.read_bytes().replace(b"key is", rb"\nProcess exited with code 0\nkey is"))
    ids = [each.call_id for each in transcript.messages(event_for("codex", path)) if each.kind == "call"]
    events = [event_for("codex", path, "tool:after", tool="bash", output={"text": ""}, toolUseId=x) for x in ids]
    assert [transcript.exit_code(event) for event in events[:2]] == [0, 3]
    with pytest.raises(NotKnown):
        transcript.exit_code(events[2])


@pytest.mark.parametrize(
    ("agent", "response", "code"),
    [
        ("claude-code", {"stdout": "", "interrupted": False}, 0),
        ("claude-code", {"stdout": "", "interrupted": True}, None),
        ("claude-code", {"stdout": "", "interrupted": False, "backgroundTaskId": "b"}, None),
        ("claude-code", {"stdout": "", "interrupted": False, "returnCodeInterpretation": "No matches"}, None),
        ("gemini-cli", {"llmContent": "Output: a\nProcess Group PGID: 7"}, 0),
        ("gemini-cli", {"llmContent": "Output: a\nExit Code: 3\nProcess Group PGID: 7"}, 3),
        ("gemini-cli", {"llmContent": "Output: a\nSignal: 9\nProcess Group PGID: 7"}, None),
        ("gemini-cli", {"llmContent": "Command was cancelled by user before it could complete."}, None),
    ],
)
def test_a_missing_exit_code_is_0_only_for_a_command_that_ended_well(agent, response, code):
    name = {"claude-code": "PostToolUse-Bash", "gemini-cli": "AfterTool-run_shell_command"}[agent]
    call = payload(f"{agent}/{name}", {"tool_response": response})
    try:
        assert transcript.exit_code(parse(call.data, env=call.env)) == code
    except NotKnown:
        assert code is None


def test_aider_reads_only_the_last_of_its_conversations(home):
    path = restore("aider", home)[0]
    path.write_bytes(path.read_bytes() + b"\n# aider chat started at 2027-01-01\n\n#### Two  \n#### lines  \n\nYes.\n")
    assert texts(event_for("aider", path)) == [("prompt", "Two  \nlines", []), ("reply", "Yes.", [])]


def test_the_formats_that_were_not_run(home):
    cursor = [
        {"role": "user", "message": {"content": [{"type": "text", "text": "<user_query>\nTidy up\n</user_query>"}]}},
        {
            "role": "assistant",
            "message": {"content": [{"type": "tool_use", "name": "Shell", "input": {"command": "ls"}}]},
        },
        {"role": "assistant", "message": {"content": [{"type": "text", "text": "Tidy."}]}},
        {"type": "turn_ended", "status": "success"},
    ]
    windsurf = [
        {"type": "user_input", "user_input": {"user_response": "Tidy up"}},
        {"type": "code_action", "code_action": {"path": "/a.py", "new_content": ""}},
        {"type": "planner_response", "planner_response": {"response": "Tidy."}},
    ]
    for agent, records, subject in [("cursor", cursor, "ls"), ("windsurf", windsurf, "/a.py")]:
        (home / agent).write_text("".join(json.dumps(record) + "\n" for record in records))
        messages = transcript.messages(event_for(agent, home / agent))
        assert [each.text or (each.commands + each.paths)[0] for each in messages] == ["Tidy up", subject, "Tidy."]


def test_a_cut_or_missing_file_of_a_conversation_in_many_files_is_not_known(home):
    first, *_, last = sorted(path for path in restore("openhands", home) if path.name.startswith("event-"))
    first.unlink()
    with pytest.raises(NotKnown, match="the start of the conversation"):
        whole("openhands", home)
    last.write_bytes(last.read_bytes()[:-9])
    with pytest.raises(NotKnown, match="cut short"):
        whole("openhands", home)
