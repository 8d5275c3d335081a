"""The shell functions with which a start script runs its hook. Most agents let a call run when its hook times out."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from hookonce._core.deadline import deadline_ms
from hookonce._install.command import is_python

END_MARK = "hookonce-end-$$"
RELAY = rf"""
# Agents wait for the end of both outputs, so a process that the hook leaves running must not hold theirs.
relay() {{
  while IFS= read -r line; do
    case $line in *{END_MARK}) printf %s "${{line%{END_MARK}}}"; return ;; esac
    printf '%s\n' "$line"
  done
}}
# An answer can be long, and the shell reads one byte at a time.
relay_answer() {{
  if command -v sed >/dev/null; then LC_ALL=C exec sed -n "/^{END_MARK}\$/q;p"; fi
  relay
}}"""
WATCH = """
# Ends a guard that has not answered, before the agent gives up on it and runs the call.
watch() {{
  sleep {seconds} &
  trap 'kill $!; exit' TERM
  wait $! && kill -0 $$ && end_tree $1
}}
end_tree() {{
  kill -STOP $1
  for child in $(cat /proc/$1/task/*/children || pgrep -P $1); do end_tree $child; done
  kill -KILL $1
}}"""
# Then `$answer` is the hook's stdout, a space and its exit code.
RUN = 'answer=$({ start "$1" | relay >&2; } 3>&1 | relay_answer)'


def start_functions(command: list[str], watched_events: list[str], timeout: int) -> list[str]:
    """`start` gives the hook's stdout and exit code on descriptor 3, and its stderr on 1, each up to a mark."""
    program, choice = shlex.quote(command[0]), []
    if fallback := fallback_program(command):
        program, choice = '"$program"', [f"program={program}", f'[ -x "$program" ] || program={fallback}']
    hook = f"(exec {' '.join([program, *map(shlex.quote, command[1:])])}) 2>&1 >&3 3>&-"
    body = [hook, "code=$?"]
    if watched_events:
        body = [
            "exec 4<&0",
            f"{hook} <&4 4<&- &",
            "hook=$!",
            f"case $1 in {'|'.join(watched_events)}) (watch $hook) >/dev/null 2>&1 3>&- 4<&- & esac",
            "wait $hook",
            "code=$?",
            "[ $! = $hook ] || kill $! 2>/dev/null",
        ]
    # The empty line is for a sed that reads ahead. It comes last, as any other sed may have gone by then.
    body += [f"echo {END_MARK}", rf"printf ' %s\n%s\n\n' $code {END_MARK} >&3 2>/dev/null"]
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
