"""Keep key and .env files from the agent, by tool or by shell, and mask secrets in a tool's output.

Usage: python -m hookonce.hooks.secrets [OPTIONS]

  --protect PATTERN  one more file to protect, as in .gitignore
  --allow PATTERN    a file that the agent may use after all
  --mask REGEX       one more form of secret to mask
  --no-mask          leave output as it is
  --unknown ANSWER   ask (the default), block or approve, where a command is too large to check
"""

from __future__ import annotations

import os

from hookonce import ask, block, paths, replace_output
from hookonce.hooks._options import run_with_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options
    from hookonce.hooks._secret_files import SecretFiles
    from hookonce.paths._mentions import Use

OPTIONS: Options = {"--protect": [], "--allow": [], "--mask": [], "--no-mask": False, "--unknown": "ask"}
SEARCH_KEYS = ("path", "glob", "include", "include_pattern")
PATH_KEYS = ("file_path", "path", "destination")


def handle(event: HookEvent, options: Options) -> Answer | None:
    if event.event == "tool:after" and event.output and not options["--no-mask"]:
        from hookonce.hooks._masking import masked

        text = masked(event.output.text, options["--mask"])
        return replace_output(text) if text != event.output.text else None
    if event.event not in ("tool:before", "permission:request") or event.tool in ("list_dir", "glob"):
        return None
    from hookonce.hooks._secret_files import SecretFiles

    _check_unknown(options["--unknown"])
    root = paths.project_root(event)
    secrets, cwd = SecretFiles(root, options["--protect"], options["--allow"]), event.cwd or root
    for path in _tool_paths(event, cwd):
        if secrets.include(path, cwd):
            return _refusal(path)
    refusal = None if options["--no-mask"] else _judge_write_back(event, options["--mask"])
    return refusal or _judge_commands(event, secrets, root, options["--unknown"])


def _judge_write_back(event: HookEvent, more: list[str]) -> Answer | None:
    if "[masked]" not in str([event.input, event.files]):  # few calls have it, and the rest need not load the masking
        return None
    from hookonce.hooks._write_back import overwritten_by_mask

    path = overwritten_by_mask(event, more)
    if path is None:
        return None
    return block(
        f"{path} has a secret that you saw as [masked]. If you wrote that back, the real value would be lost. "
        "Edit only the lines that you need to, and leave the masked ones alone."
    )


def validate(options: Options) -> None:
    import re

    from hookonce.hooks._secret_files import SecretFiles

    _check_unknown(options["--unknown"])
    SecretFiles(".", options["--protect"], options["--allow"])
    for form in options["--mask"]:
        try:
            re.compile(form)
        except re.error as error:
            raise ValueError(f"--mask {form!r} is no regular expression: {error}") from None


def _check_unknown(answer: str) -> None:
    if answer not in ("ask", "block", "approve"):
        raise ValueError(f"--unknown takes ask, block or approve, not {answer!r}")


def _refusal(path: str) -> Answer:
    return block(f"{path} may hold secrets, so do not read or change it. Ask the person for what you need.")


def _tool_paths(event: HookEvent, cwd: str) -> Iterator[str]:
    """The files of a call, what a search is told to look into, and an MCP tool's paths."""
    arguments = event.input or {}
    yield from (file.path for file in event.files)
    # The event's paths have lost any `..`, which after a symlink leads elsewhere.
    sent = [arguments.get(key) for key in PATH_KEYS if event.files]
    yield from (path for path in sent if isinstance(path, str) and ".." in path)
    for value in [arguments.get(key) for key in SEARCH_KEYS if event.tool == "grep"]:
        filters = value if isinstance(value, list) else [value]
        yield from (each.rstrip("*") for each in filters if isinstance(each, str) and each[:1] != "!")
    if event.tool == "mcp":
        from hookonce.paths._tool_arguments import mcp_files

        yield from (path.rstrip("*") for path, _ in mcp_files(arguments, cwd))


def _judge_commands(event: HookEvent, secrets: SecretFiles, root: str, unknown: str) -> Answer | None:
    cwd = event.cwd or root
    scripts: list[tuple[str, str | None, str]] = [(script, event.shell, cwd) for script in event.commands]
    is_mcp = event.tool == "mcp"
    if is_mcp:
        from hookonce.paths._tool_arguments import mcp_commands

        scripts += mcp_commands(event.input or {}, cwd)
    if not scripts:
        return None
    from hookonce.paths._mentions import mentioned_files
    from hookonce.shell._choices import Allowance

    allowance, doubt = Allowance(), None
    for script, shell, folder in scripts:
        for path, use in mentioned_files(script, shell, folder, allowance, is_surely_shell=not is_mcp):
            if use.access == "loads" or not secrets.include(path, use.folder):
                continue
            # An MCP tool may run its command on another machine, with other files.
            if not is_mcp and _is_a_first_copy(path, use, root, cwd):
                continue
            if not use.is_past_limit:
                return _refusal(path)
            doubt = f"{path} may hold secrets, and is among the many files of this command. Leave it out."
    if doubt is None and allowance.is_used_up:
        doubt = "This command is too large to check for files that hold secrets. Split it up."
    if doubt is None or unknown == "approve":
        return None
    return block(doubt) if unknown == "block" else ask(doubt)


def _is_a_first_copy(path: str, use: Use, root: str, cwd: str) -> bool:
    """Whether it is a copy into the project that replaces nothing, as `cp .env.example .env` in a new clone."""
    real = paths.resolve(path, use.folder)
    if use.access not in ("creates", "replaces") or paths.is_foreign(real) or not paths.is_inside(real, root):
        return False
    # After a `cd` that fails, the copy is made where the command started.
    places = [real] if os.path.isdir(use.folder) else [real, paths.resolve(path, cwd)]
    return use.access == "creates" or not any(map(os.path.lexists, places))


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="block")
