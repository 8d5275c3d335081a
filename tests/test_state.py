"""`hookonce.state`."""

import errno
import json
import os
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hookonce import parse, state
from hookonce._check.payloads import sample
from hookonce._state import state_path
from tests.recipes import recipe, recipe_table
from tests.systems import windows_lacks

COUNTER = """
from hookonce import state
event = read()
with state.session(event, "calls") as values:
    values["count"] = values.get("count", 0) + 1
    {}
    respond(block(str(values["count"])))
"""


def event(agent="codex", session="one", project="/home/dev/project"):
    payload = sample(agent, "shell", {"project": str(project), "session": session, "command": "ls"})
    return parse(payload.data, env=payload.env)


def counted(scope, *arguments, **options):
    with scope(*arguments, **options) as values:
        values["count"] = values.get("count", 0) + 1
    return values["count"]


def stored_files(home):
    return list(home.rglob("values.json"))


@pytest.fixture
def count(hook, own_home):
    def written(last_line="pass"):
        hook.write(COUNTER.format(last_line))
        env = {"HOME": str(own_home), "USERPROFILE": str(own_home)}
        return lambda *_: hook.run(json.dumps(event().raw).encode(), env)

    return written


@pytest.mark.core
def test_fifty_parallel_calls_count_fifty(count):
    with ThreadPoolExecutor(50) as pool:
        answers = [json.loads(done.stdout) for done in pool.map(count(), range(50))]
    assert sorted(int(each["hookSpecificOutput"]["permissionDecisionReason"]) for each in answers) == [*range(1, 51)]


def test_threads_lose_no_count(own_home):
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(lambda _: counted(state.session, event(), "n"), range(40))) == [*range(1, 41)]


def test_a_session_has_its_own_values_and_a_project_shares_them(own_home, tmp_path):
    (tmp_path / "a/.git").mkdir(parents=True)
    (tmp_path / "a/sub").mkdir()
    events = [event(project=tmp_path / "a"), event(session="two", project=tmp_path / "a")]
    events += [event("gemini-cli", project=tmp_path / "a/sub"), event(project=tmp_path / "b")]
    assert [counted(state.session, each, "n") for each in events] == [1, 1, 1, 2]
    assert [counted(state.project, each, "n") for each in events] == [1, 2, 3, 1]
    assert counted(state.project, events[0], "../another name") == 1


def test_values_expire_and_are_swept_away(own_home, monkeypatch):
    assert [counted(state.session, event(), name, keep=keep) for name, keep in [("a", 60), ("b", 10**7)]] == [1, 1]
    later = time.time() + 2 * state.DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert (counted(state.session, event(), "new"), len(stored_files(own_home))) == (1, 2)
    assert [counted(state.session, event(), name) for name in "ab"] == [1, 2]


def test_an_expired_value_is_gone_before_any_sweep(own_home, monkeypatch):
    counted(state.session, event(), "a", keep=60)
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert counted(state.session, event(), "a") == 1


@pytest.mark.parametrize(
    "fault", ["os.kill(os.getpid(), 9)", "1 / 0", "os.replace = lambda *_: os.kill(os.getpid(), 9)"]
)
def test_a_hook_that_dies_leaves_the_values_whole_and_unlocked(count, fault):
    count()()
    count(fault)()
    assert counted(state.session, event(), "calls") == 2


def test_a_full_disk_leaves_them_whole(own_home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    counted(state.session, event(), "n")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(state.StateError, match="No space left"):
            counted(state.session, event(), "n")
    assert counted(state.session, event(), "n") == 2
    assert [path.name for path in stored_files(own_home)[0].parent.iterdir()] == ["values.json"]


@pytest.mark.parametrize(
    ("value", "why"),
    [({1}, "not JSON"), (float("nan"), "not JSON"), ("x" * 2**20, "too large")],
    ids=["set", "nan", "large"],
)
def test_what_cannot_be_kept_is_refused(own_home, value, why):
    counted(state.session, event(), "n")
    with pytest.raises(state.StateError, match=why), state.session(event(), "n") as values:
        values["count"] = value
    assert counted(state.session, event(), "n") == 2


@pytest.mark.parametrize(
    ("text", "why"), [('{"version": 2}', "later hookonce"), ('{"vers', "damaged"), ("[]", "damaged")]
)
def test_a_file_that_cannot_be_read_is_named_and_kept(own_home, text, why):
    counted(state.session, event(), "n")
    (path,) = stored_files(own_home)
    path.write_text(text)
    with pytest.raises(state.StateError, match=why):
        counted(state.session, event(), "n")
    assert path.read_text() == text


def test_version_1_opens(own_home):
    counted(state.session, event(), "n")
    (path,) = stored_files(own_home)
    assert path.parent.name == "1b7313bf7cdfd571482abc6f3092f76c"
    path.write_text('{"version": 1, "expires": 99999999999, "values": {"count": 41}}')
    assert counted(state.session, event(), "n") == 42


def test_opening_them_twice_is_an_error_and_no_hang(own_home):
    with state.session(event(), "n"), state.session(event(), "other"), pytest.raises(state.StateError, match="already"):
        counted(state.session, event(), "n")


@windows_lacks("permission bits")
def test_the_folder_is_private(own_home):
    counted(state.session, event(), "n")
    assert stat.S_IMODE(os.stat(state_path()).st_mode) == 0o700


def using(machine, name, agents, change=("", "")):
    machine.write(f"{name}.py", recipe(name).replace(*change))
    machine.set_up(recipe_table(name), agents)
    return os.urandom(4).hex()


def test_the_rate_limit_counts_parallel_calls(machine):
    session = using(machine, "rate_limit", "codex", ("30, 60", "5, 600"))
    with ThreadPoolExecutor(12) as pool:
        actions = list(pool.map(lambda _: machine.send("codex", session=session).action, range(12)))
    assert sorted(actions) == ["approve"] * 5 + ["block"] * 7


def test_a_loop_is_stopped_until_another_call_comes(machine):
    session = using(machine, "no_loops", "codex")
    actions = [machine.send("codex", session=session, command=line).action for line in [*["ls"] * 4, "pwd", "ls"]]
    assert actions == ["approve"] * 3 + ["block", "approve", "approve"]


def test_the_agent_is_sent_back_five_times_at_most(machine):
    session = using(machine, "until_done", "codex")
    actions = [machine.send("codex", "stop", session=session).action for _ in range(7)]
    assert actions == ["keep_working"] * 5 + ["approve", "keep_working"]


def test_a_commit_needs_tests_that_are_known_to_have_passed(machine):
    def commit_after(agent, kind, command, **values):
        machine.send(agent, kind, command=command, output="", **values)
        return machine.send(agent, command="git add -A && git commit -m Fix").action

    using(machine, "tested", "claude-code codex")
    assert commit_after("codex", "output", "pytest") == "block"  # its transcript is missing
    assert commit_after("claude-code", "output", "pytest || true") == "block"
    assert commit_after("claude-code", "output", "pytest") == "approve"
    assert commit_after("claude-code", "shell", "git diff > /dev/null") == "approve"
    assert commit_after("claude-code", "write", "", path=str(machine.path("a.py")), content="") == "block"
