"""Run a hook on several agents' payloads, and show its answers. The command itself is never run."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys

from conformance.corpus import FOLDER, payload

ROOT = FOLDER.parent
# Each payload, and the command in it.
SHELL_CALLS = {
    "claude-code/PreToolUse-Bash": "echo hi > out.txt; echo hi",
    "codex/PreToolUse-Bash": "touch marker",
    "gemini-cli/BeforeTool-run_shell_command": "echo hi",
    "copilot/preToolUse-bash": "echo hi",
    "cline/PreToolUse-run_commands": "echo hi",
    "hermes/pre_tool_call-terminal": "echo hi > out.txt; env > shell-env.txt",
    "cursor/preToolUse-Shell": "touch marker",
    "windsurf/pre_run_command": "touch marker",
}


def show(hook: str, name: str, command: str) -> None:
    call = payload(name)
    # The payloads' project does not exist here, and a hook may want to look into it.
    here = json.dumps(os.getcwd())[1:-1]
    stdin = call.stdin.decode().replace("/home/dev/project", here)
    stdin = stdin.replace(json.dumps(SHELL_CALLS[name]), json.dumps(command))
    env = {key: value.replace("/home/dev/project", os.getcwd()) for key, value in call.env.items()}
    search_path = os.pathsep.join(filter(None, [str(ROOT / "src"), os.environ.get("PYTHONPATH")]))
    done = subprocess.run(
        [sys.executable, hook],
        input=stdin.encode(),
        env={**os.environ, **env, "PYTHONPATH": search_path},
        capture_output=True,
    )
    print(f"\n{call.agent}: exit {done.returncode}" + ("" if done.stdout or done.stderr else ", silent"))
    for label, text in (("stdout", done.stdout), ("stderr", done.stderr)):
        if text:
            print(f"  {label}  {text.decode(errors='replace').strip()}")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="dev.py demo", description=__doc__)
    parser.add_argument("hook", nargs="?", default=str(ROOT / "examples" / "block.py"), help="a Python hook")
    parser.add_argument("--command", default="git push --force", help="what each agent is about to run")
    arguments = parser.parse_args(argv)
    if not os.path.isfile(arguments.hook):
        parser.error(f"there is no file {arguments.hook}")
    print(f"{os.path.basename(arguments.hook)}, when each agent is about to run: {arguments.command}")
    for name in SHELL_CALLS:
        show(arguments.hook, name, arguments.command)
