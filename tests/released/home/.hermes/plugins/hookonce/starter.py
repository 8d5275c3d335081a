"""Starts the listed hooks for one of an agent's events, and gives their one answer. hookonce replaces this file.

hooks.js does the same for the bridges in JavaScript, and one table of cases tests both.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import IO, Any, NamedTuple

Json = dict[str, Any]

FORMAT = 1
DEFAULT_SECONDS = 30
MOST_OUTPUT_BYTES = 64 * 2**20
KEPT_STDERR_BYTES = 300
DRAIN_SECONDS = 0.25
# From the weakest to the strongest.
ACTIONS = ["approve", "skip_prompt", "modify", "replace_output", "keep_working", "ask", "block", "halt"]
NEEDED_KEY = {"modify": "input", "replace_output": "output"}
ANSWER_TYPES = {"action": str, "message": str, "input": dict, "output": str, "context": str, "notice": str}


class ListError(Exception):
    """A hook list cannot be used."""


class HookError(Exception):
    """What went wrong, as the end of a sentence about the hook."""


class Hook(NamedTuple):
    command: list[str]
    events: list[str]
    tools: list[str]
    timeout: float
    on_error: str
    root: str | None


class Answer(NamedTuple):
    action: str = "approve"
    message: str = ""
    input: Json | None = None
    output: str | None = None
    context: str = ""
    notice: str = ""

    @property
    def is_refusal(self) -> bool:
        return self.action in ("block", "halt")

    def unconfirmed(self) -> Answer:
        """What an `ask` becomes when nobody says yes."""
        message = f"{self.message}\nThis needs the person's confirmation, which was not given."
        return self._replace(action="block", message=message)


class Call(NamedTuple):
    agent: str
    hook: str
    """The event's name."""
    event: Json
    facts: Json
    """What the event lacks, with `cwd`."""
    tool: str | None = None
    is_gate: bool = False
    input_key: str = "input"
    output_key: str = "output"
    """Where the event has what an answer may change, so that a later hook sees the change."""
    already_sent_as: str | None = None
    """Another event that told of the same thing. Its hooks are left out."""


def run_hooks(lists: Sequence[str], call: Call) -> Answer:
    """Runs every hook that is listed for the call, in turn."""
    answers: list[Answer] = []
    for path in lists:
        try:
            hooks = read_hook_list(path)
        except ListError as error:
            answers.append(failure(call.is_gate, str(error)))  # It may have held a guard.
            continue
        for hook in hooks:
            if _is_listed_for(hook, call):
                answers.append(_run_hook(hook, call, _combined(answers)))
    return _combined(answers)


def failure(blocks: bool, cause: str) -> Answer:
    notice = f"hookonce: {cause}"
    return Answer("block", notice, notice=notice) if blocks else Answer(notice=notice)


def joined(texts: Iterable[str | None], separator: str = "\n") -> str:
    return separator.join(filter(None, texts))


def read_hook_list(path: str) -> list[Hook]:
    if not os.path.exists(path) and not os.path.exists(__file__):
        return []  # Uninstalled while the agent runs.
    try:
        with open(path, encoding="utf-8-sig") as file:
            return hooks_in(json.load(file), os.path.dirname(path))
    except (OSError, ValueError, RecursionError) as error:
        raise ListError(f"cannot use {path}: {getattr(error, 'strerror', None) or error}") from None


def hooks_in(content: Any, folder: str) -> list[Hook]:
    if not isinstance(content, dict) or not _is_format(content.get("version")):
        raise ValueError(f"its version is not {FORMAT}. Run hookonce install again.")
    if not isinstance(content.get("hooks"), list):
        raise ValueError("hooks is not a list")
    if not isinstance(content.get("root", ""), str):
        raise ValueError("root is not text")
    root = os.path.abspath(os.path.join(folder, content["root"])) if "root" in content else None
    return [_hook_of(entry, number, root) for number, entry in enumerate(content["hooks"], 1)]


def _hook_of(entry: Any, number: int, root: str | None) -> Hook:
    given: Json = {"command": None, "events": None, "tools": [], "timeout": DEFAULT_SECONDS, "onError": "approve"}
    given.update(entry if isinstance(entry, dict) else {})
    is_valid = {
        "command": _is_texts(given["command"]) and given["command"] != [],
        "events": _is_texts(given["events"]),
        "tools": _is_texts(given["tools"]),
        "timeout": type(given["timeout"]) in (int, float) and given["timeout"] > 0,
        "onError": given["onError"] in ("approve", "block"),
    }
    for key in is_valid:
        if not is_valid[key]:
            raise ValueError(f"hook {number} has no valid {key}")
    timeout = min(given["timeout"], threading.TIMEOUT_MAX / 2)
    return Hook(given["command"], given["events"], given["tools"], timeout, given["onError"], root)


def _is_format(value: object) -> bool:
    return value == FORMAT and value is not True


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_listed_for(hook: Hook, call: Call) -> bool:
    if call.hook not in hook.events or call.already_sent_as in hook.events:
        return False
    if call.tool is None or not hook.tools:
        return True
    return any(call.tool.startswith(name[:-1]) if name.endswith("*") else call.tool == name for name in hook.tools)


def _run_hook(hook: Hook, call: Call, so_far: Answer) -> Answer:
    changes = {call.input_key: so_far.input, call.output_key: so_far.output}
    event = {**call.event, **{key: value for key, value in changes.items() if value is not None}}
    payload = {"hookonce": {"version": FORMAT, "agent": call.agent}, "hook": call.hook, **call.facts, "event": event}
    try:
        return answer_of(hook, *_run_process(hook, call, _encoded(payload)))
    except HookError as error:
        return failure(call.is_gate and hook.on_error == "block", f"the hook {' '.join(hook.command)} {error}")


def _encoded(payload: Json) -> bytes:
    try:
        text = json.dumps(payload, default=str, skipkeys=True)
        if "NaN" in text or "Infinity" in text:  # Python reads and writes these, and JSON has neither.
            text = json.dumps(json.loads(text, parse_constant=lambda _: None))
    except (ValueError, RecursionError) as error:
        raise HookError(f"could not be given the event: {error}") from None
    return text.encode() + b"\n"


def _run_process(hook: Hook, call: Call, payload: bytes) -> tuple[str, str | None]:
    """Gives stdout, and the fault of a process that did not end well."""
    process = _start(hook, call)
    stdout, stderr = bytearray(), bytearray()
    is_over = threading.Event()

    def keep_stdout(chunk: bytes) -> None:
        if len(stdout) <= MOST_OUTPUT_BYTES:
            stdout.extend(chunk)
        if len(stdout) > MOST_OUTPUT_BYTES:
            is_over.set()

    def keep_stderr(chunk: bytes) -> None:
        stderr[:] = (stderr + chunk)[-KEPT_STDERR_BYTES:]

    def wait() -> None:
        process.wait()
        is_over.set()

    try:
        readers = [start_thread(_read, process.stdout, keep_stdout), start_thread(_read, process.stderr, keep_stderr)]
        start_thread(feed, process.stdin, payload)
        start_thread(wait)
        is_in_time = is_over.wait(hook.timeout)
    finally:
        if process.returncode is None:
            kill_tree(process)
    # A background process of the hook may hold the pipes open.
    drained_by = time.monotonic() + DRAIN_SECONDS
    for reader in readers:
        reader.join(max(0, drained_by - time.monotonic()))
    text = stdout.decode(errors="replace")
    if len(stdout) > MOST_OUTPUT_BYTES:
        return text, "printed more than 64 MiB"
    if not is_in_time:
        return text, f"did not answer within {hook.timeout:g} s"
    return text, _fault_of(process.returncode, stderr.decode(errors="replace"))


def _start(hook: Hook, call: Call) -> subprocess.Popen[bytes]:
    # The agent's folder may be in a container, or gone.
    usual = [call.facts.get("projectDir"), call.facts["cwd"]]
    folder = hook.root or next((each for each in usual if each and os.path.isdir(each)), os.path.expanduser("~"))
    program, *arguments = hook.command
    own = {"PWD": folder, "HOOKONCE_CALLER": call.agent, "HOOKONCE_TIMEOUT": str(math.ceil(hook.timeout))}
    try:
        return subprocess.Popen(
            [os.path.join(folder, program) if os.path.dirname(program) else program, *arguments],
            cwd=folder,
            env={**os.environ, **own},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            # A group to kill, and no terminal from which to take the person's answers.
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise HookError(f"could not be started in {folder}: {getattr(error, 'strerror', None) or error}") from None


def start_thread(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _read(pipe: IO[bytes], keep: Callable[[bytes], None]) -> None:
    with pipe:
        while chunk := pipe.read(2**16):
            keep(chunk)


def feed(pipe: IO[bytes], payload: bytes) -> None:
    with contextlib.suppress(OSError), pipe:  # A hook need not read its input.
        rest = memoryview(payload)
        while rest:
            rest = rest[pipe.write(rest) :]


def kill_tree(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/pid", str(process.pid), "/t", "/f"], input=b"", capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _fault_of(code: int, stderr: str) -> str | None:
    if code == 0:
        return None
    names = {-each.value: each.name for each in signal.Signals}
    how = f"was ended by {names[code]}" if code in names else f"exited with {code}"
    return joined([how, stderr.strip().rpartition("\n")[2]], ": ")


def answer_of(hook: Hook, stdout: str, fault: str | None) -> Answer:
    text = stdout.lstrip("\ufeff").strip()
    answer = _parsed(text) or _parsed(text.rpartition("\n")[2])
    # A refusal stands, whatever became of the hook afterwards.
    if answer and (not fault or answer.is_refusal):
        return answer
    # A logger says nothing. A guard must say yes.
    if not fault and not text and hook.on_error != "block":
        return Answer()
    raise HookError(fault or ("printed something that is not an answer" if text else "gave no answer"))


def _parsed(text: str) -> Answer | None:
    try:
        sent = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(sent, dict) or not _is_format(sent.get("hookonce")):
        return None
    known = {key: sent[key] for key in ANSWER_TYPES if key in sent}
    if not all(isinstance(value, ANSWER_TYPES[key]) for key, value in known.items()):
        return None
    if "action" not in known:
        return Answer(**known) if "context" in known else None
    is_whole = known["action"] in ACTIONS and NEEDED_KEY.get(known["action"], "action") in known
    return Answer(**known) if is_whole else None


def _combined(answers: list[Answer]) -> Answer:
    """The strongest action with its messages, the last input and output, and every context and notice."""
    action = max(["approve", *(each.action for each in answers)], key=ACTIONS.index)
    return Answer(
        action,
        joined(each.message for each in answers if each.action == action),
        next((each.input for each in reversed(answers) if each.input is not None), None),
        next((each.output for each in reversed(answers) if each.output is not None), None),
        joined(each.context for each in answers),
        joined(each.notice for each in answers),
    )
