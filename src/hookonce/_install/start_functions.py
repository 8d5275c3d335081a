"""The shell functions with which a start script runs its hook. Most agents let a call run when its hook times out."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from hookonce._core.deadline import deadline_ms
from hookonce._install.command import is_python

STDERR_END = "hookonce-end-$$"
RELAY = rf"""
# Agents wait for the end of stderr, so a process that the hook leaves running must not hold theirs.
relay() {{
  while IFS= read -r line; do
    case $line in *{STDERR_END}) printf %s "${{line%{STDERR_END}}}"; return ;; esac
    printf '%s\n' "$line"
  done
}}"""
WATCH = """
# Ends a guard that has not answered, before the agent gives up on it and runs the call.
watch() {{
  sleep {seconds} &
  trap 'kill $!; exit' TERM
  wait $! && kill -0 $$ && end $1
}}
end() {{
  kill -STOP $1
  for child in $(cat /proc/$1/task/*/children || pgrep -P $1); do end $child; done
  kill -KILL $1
}}"""
# Then `$answer` is the hook's stdout, a space and its exit code.
RUN = 'answer=$({ start "$1" | relay >&2; } 3>&1)'


def start_functions(command: list[str], watched_events: list[str], timeout: int) -> list[str]:
    """`start` gives the hook's stdout and exit code on descriptor 3, and its stderr, up to a mark, on 1."""
    program, choice = shlex.quote(command[0]), []
    if fallback := fallback_program(command):
        program, choice = '"$program"', [f"program={program}", f'[ -x "$program" ] || program={fallback}']
    hook = f"(exec {' '.join([program, *map(shlex.quote, command[1:])])}) 2>&1 >&3 3>&-"
    ending = ["printf ' %s' $? >&3", f"echo {STDERR_END}"]
    body = [hook, *ending]
    if watched_events:
        body = [
            "exec 4<&0",
            f"{hook} <&4 4<&- &",
            "hook=$!",
            f"case $1 in {'|'.join(watched_events)}) (watch $hook) >/dev/null 2>&1 3>&- 4<&- & esac",
            "wait $hook",
            *ending,
            "[ $! = $hook ] || kill $! 2>/dev/null",
        ]
    helpers = RELAY + (WATCH.format(seconds=_patience(timeout)) if watched_events else "")
    return [*helpers.strip().split("\n"), "start() {", *(f"  {line}" for line in [*choice, *body]), "}"]


def fallback_program(command: list[str]) -> str | None:
    """What stands in for a Python or a hookonce that a teammate does not have at the same path."""
    if not os.path.dirname(command[0]):
        return None
    return "python3" if is_python(command[0]) else "hookonce" if Path(command[0]).stem == "hookonce" else None


def _patience(timeout: int) -> str:
    """Halfway from the deadline of the hook's own SDK, which gives the better reason, to the agent's limit."""
    return f"{(deadline_ms({}, {'timeout': timeout}) / 1000 + timeout) / 2:g}"
