"""starter.py and hooks.js start hooks alike: each case runs against both."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from codegen import ROOT
from conformance.corpus import agrees
from hookonce._bridges.starter import Call, run_hooks

JS_DRIVER = """
const call = JSON.parse(process.argv[2]);
const revise = ({ input, output }) => ({ ...call.event, ...JSON.parse(JSON.stringify({ input, output })) });
console.log(JSON.stringify(await runHooks({ ...call, revise })));
"""
APPROVED = {"action": "approve"}
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals and process groups")


def hook(code, **keys):
    start = "import os, sys, time\n"
    return {"command": [sys.executable, "-S", "-c", start + code], "events": ["before"], **keys}


def saying(then="", **answer):
    return f"print({json.dumps({'hookonce': 1, **answer})!r}, flush=True)\n{then}"


def reporting(expression, **keys):
    return hook(f"import json\nprint(json.dumps({{'hookonce': 1, 'context': {expression}}}))", **keys)


@pytest.fixture(params=["starter.py", "hooks.js"])
def start(request, tmp_path):
    """Runs a list of hooks, or any other content of the list's file, and gives what the answer says."""
    if request.param == "hooks.js" and not shutil.which("node"):
        pytest.skip("needs Node")
    folder = tmp_path / "project/.agent/bridge"
    folder.mkdir(parents=True)
    (folder / "driver.mjs").write_bytes((ROOT / "src/hookonce/_bridges/hooks.js").read_bytes() + JS_DRIVER.encode())

    def run(content, tool="shell", is_gate=True, padding=0):
        content = {"version": 1, "hooks": content} if isinstance(content, list) else content
        if content is not None:
            raw = content if isinstance(content, bytes) else json.dumps(content).encode()
            (folder / "hookonce.json").write_bytes(raw)
        event, facts = {"input": {"n": 0}, "padding": "x" * padding}, {"cwd": str(tmp_path)}
        if request.param == "starter.py":
            call = Call("acme", "before", event, facts, tool, is_gate)
            answer = run_hooks([str(folder / "hookonce.json")], call)._asdict()
        else:
            call = {"agent": "acme", "hook": "before", "event": event, "facts": facts, "tool": tool, "isGate": is_gate}
            driver = ["node", folder / "driver.mjs", json.dumps(call)]
            answer = json.loads(subprocess.check_output(driver, input=b"THE AGENT'S OWN INPUT"))
        return {key: value for key, value in answer.items() if value is not None and (value or key == "output")}

    return run


FAULTS = {
    "crash": (hook("sys.exit('first\\nBOOM')"), "exited with 1: BOOM"),
    "exit 2": (hook("sys.exit(2)"), "exited with 2"),
    "approves and then fails": (hook(saying("sys.exit(3)", action="approve")), "exited with 3"),
    "missing": ({"command": ["no-such-program-here"], "events": ["before"]}, "could not be started in *"),
    "hang": (hook("time.sleep(600)", timeout=0.2), "did not answer within 0.2 s"),
    "text": (hook("print('fine')"), "printed something that is not an answer"),
    "another agent's answer": (hook("""print('{"decision": "block"}')"""), "printed something *"),
    "unknown action": (hook(saying(action="deny")), "printed something *"),
    "modify without input": (hook(saying(action="modify")), "printed something *"),
    "wrong type": (hook(saying(action="modify", input="ls")), "printed something *"),
    "later format": (hook(saying(action="approve", hookonce=2)), "printed something *"),
}


@pytest.mark.parametrize(("entry", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_blocks_only_if_on_error_says_so_and_the_person_is_told(start, entry, cause):
    told = f"hookonce: the hook * {cause}"
    answer = start([entry, {**entry, "onError": "block"}])
    assert agrees(answer["message"], told)
    assert answer["action"] == "block"
    assert answer["notice"] == f"{answer['message']}\n{answer['message']}"


def test_a_fault_blocks_only_at_a_gate(start):
    assert agrees(start([hook("sys.exit(1)", onError="block")], is_gate=False), {**APPROVED, "notice": "*"})
    assert agrees(start(b"{", is_gate=False), {**APPROVED, "notice": "*"})


ANSWERS = {
    "silence": ([hook("")], APPROVED),
    "silence of a guard": ([hook("", onError="block")], {"action": "block", "message": "*no answer", "notice": "*"}),
    "stray text first": ([hook("print('hello')\n" + saying(action="block"))], {"action": "block"}),
    "byte-order mark": ([hook("os.write(1, b'\\xef\\xbb\\xbf')\n" + saying(action="block"))], {"action": "block"}),
    "block and then a crash": ([hook(saying("sys.exit(1)", action="block"))], {"action": "block"}),
    "empty output": ([hook(saying(action="replace_output", output=""))], {"action": "replace_output", "output": ""}),
    "a block wins": (
        [
            hook(saying(action="block", message="a", context="c")),
            hook(saying(action="skip_prompt", notice="n")),
            hook(saying(action="ask", message="sure?")),
            hook(saying(action="block", message="b", context="d")),
        ],
        {"action": "block", "message": "a\nb", "context": "c\nd", "notice": "n"},
    ),
    "halt wins": ([hook(saying(action="halt")), hook(saying(action="block"))], {"action": "halt"}),
    "no grant for a changed call": (
        [hook(saying(action="skip_prompt")), hook(saying(action="modify", input={"n": 1}))],
        {"action": "modify", "input": {"n": 1}},
    ),
    "a later hook sees the change": (
        [hook(saying(action="modify", input={"n": 1})), reporting("str(json.load(sys.stdin)['event']['input'])")],
        {"action": "modify", "input": {"n": 1}, "context": "{'n': 1}"},
    ),
    "one failure stops no other": (
        [hook("sys.exit(1)"), hook(saying(action="block"))],
        {"action": "block", "notice": "*"},
    ),
}


@pytest.mark.parametrize(("hooks", "expected"), ANSWERS.values(), ids=ANSWERS)
def test_answer(start, hooks, expected):
    answer = start(hooks)
    assert agrees(answer, expected), answer


def test_matching(start):
    names = {"all": [], "exact": ["x", "mcp__a"], "prefix": ["mcp__*"], "part": ["mcp"], "regex": ["mcp.*"]}
    hooks = [hook(saying(context=name), tools=tools) for name, tools in names.items()]
    hooks.append(hook(saying(context="elsewhere"), events=["after"]))
    assert start(hooks, tool="mcp__a")["context"].split() == ["all", "exact", "prefix"]
    assert start(hooks, tool=None)["context"].split() == list(names)


def test_what_a_hook_is_given(start, tmp_path):
    seen = "json.dumps([sys.stdin.read(), os.getcwd(), os.environ['HOOKONCE_CALLER'], os.environ['HOOKONCE_TIMEOUT']])"
    stdin, *rest = json.loads(start([reporting(seen, timeout=99.5, name="a key of a later release")])["context"])
    assert rest == [str(tmp_path), "acme", "100"]
    assert list(json.loads(stdin).items()) == [
        ("hookonce", {"version": 1, "agent": "acme"}),
        ("hook", "before"),
        ("cwd", str(tmp_path)),
        ("event", {"input": {"n": 0}, "padding": ""}),
    ]


def test_a_projects_hook_starts_in_its_root_without_a_shell(start, tmp_path):
    entry = reporting("os.getcwd() + sys.argv[1]")
    entry["command"].append(" $HOME; 'é'")
    content = b"\xef\xbb\xbf" + json.dumps({"version": 1, "root": "../..", "hooks": [entry]}).encode()
    assert start(content)["context"] == f"{tmp_path / 'project'} $HOME; 'é'"


BAD_LISTS = {
    "missing": None,
    "empty": b"",
    "cut off": b'{"version": 1, "hooks": [',
    "not text": b"\xff\xfe",
    "later version": {"version": 2, "hooks": []},
    "no hooks": {"version": 1},
    "root": {"version": 1, "hooks": [], "root": 1},
    "entry": [None],
    "command": [{"command": "guard.py", "events": []}],
    "timeout": [hook("", timeout=0)],
    "onError": [hook("", onError="Block")],
}


@pytest.mark.parametrize("content", BAD_LISTS.values(), ids=BAD_LISTS)
def test_a_list_that_cannot_be_used_closes_the_gates(start, content):
    told = "hookonce: cannot use *hookonce.json: *"
    assert agrees(start(content), {"action": "block", "message": told, "notice": told})


def test_a_hook_need_not_read_its_input(start):
    assert start([hook("", timeout=10**12)], padding=20_000 if os.name == "nt" else 100_000) == APPROVED


def test_a_flood_is_cut_off(start):
    answer = start([hook("while True: os.write(1, b'x' * 2**20)", onError="block", timeout=600)])
    assert answer["message"].endswith("printed more than 64 MiB")


@posix_only
def test_a_signal_is_named(start):
    assert start([hook("os.kill(os.getpid(), 9)")])["notice"].endswith("was ended by SIGKILL")


@posix_only
def test_a_background_process_of_the_hook_is_neither_awaited_nor_killed(start, tmp_path):
    linger = "if os.fork() == 0:\n while not os.path.exists('go'): time.sleep(0.02)\n os.remove('go')"
    try:
        assert start([hook(saying(linger, action="approve"), onError="block", timeout=600)]) == APPROVED
    finally:
        (tmp_path / "go").touch()
    wait_until(lambda: not (tmp_path / "go").exists())


@posix_only
def test_a_timeout_kills_the_hooks_children_too(start, tmp_path):
    import fcntl

    holder = "import fcntl\nheld = open('lock', 'w')\nfcntl.flock(held, fcntl.LOCK_EX)\n"
    entry = hook(holder + "if os.fork() == 0: open('forked', 'w')\ntime.sleep(120)")
    for seconds in (0.3, 3, 30):
        if not (tmp_path / "forked").exists():
            assert "did not answer" in start([{**entry, "timeout": seconds}])["notice"]

    def is_free():
        try:
            with (tmp_path / "lock").open() as lock:
                return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB) is None
        except BlockingIOError:
            return False

    wait_until(is_free)


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)
