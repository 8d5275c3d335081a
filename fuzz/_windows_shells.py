"""What holds for any text in PowerShell and in cmd: it is read and judged without an exception. Nothing is run."""

from __future__ import annotations

# Imported here, so that the fuzzer sees into them.
import hookonce.hooks._guard._windows
import hookonce.paths._effects._windows
import hookonce.paths._words._windows  # noqa: F401
from hookonce import parse
from hookonce.hooks import guard
from hookonce.paths import shell_files
from hookonce.paths._mentions import mentioned_files
from hookonce.shell import programs

PROJECT = "C:\\Users\\dev\\project"
# For each shell, what makes a payload that of an agent that runs it.
SIGNS = {
    "powershell": {"tool_name": "PowerShell"},
    "cmd": {"tool_name": "run_shell_command", "timestamp": "1", "permission_mode": "a", "transcript_path": "a/chats/b"},
}


def check_script(script: str, shell: str) -> None:
    # Whatever follows, a line that is complete counts.
    whole = "first 1\nsecond\n" + script
    first, *others = programs(whole, shell, cwd=PROJECT, env={"USERPROFILE": "C:\\Users\\dev"})
    assert first.argv == ["first", "1"]
    for program in others:
        assert program.argv or program.redirects or program.unknown
        (program.unknown or "").encode()
        for word in (*program.argv, program.folder, *(redirect.target for redirect in program.redirects)):
            for value in word.values():
                value.encode()  # fails if a mark has leaked
            assert word.span is None or 0 <= word.span[0] <= word.span[1] <= len(whole)
    call = {"hook_event_name": "PreToolUse", "cwd": PROJECT, "tool_input": {"command": script}}
    event = parse({**call, **SIGNS[shell]}, env={})
    assert event.shell == shell
    answer = guard.handle(event, guard.OPTIONS)
    assert answer is None or (answer["action"] in ("ask", "block") and answer["message"].encode())
    for path, _ in mentioned_files(script, shell, PROJECT):
        path.encode()
    for file in shell_files(script, shell, PROJECT):
        file.path.encode()
