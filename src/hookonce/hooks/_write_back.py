"""The model has seen a file with its secrets masked. If it writes that text back, the secrets are lost."""

from __future__ import annotations

import os

from hookonce import paths
from hookonce.hooks._masking import MASK, masked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from hookonce import HookEvent


def overwritten_by_mask(event: HookEvent, more: Iterable[str]) -> str | None:
    """A file in which this call would put our mask in the place of a value. `more` is as for `masked`."""
    cwd = event.cwd or paths.project_root(event)
    replaced = (event.input or {}).get("old_string")
    for path, new_text in _written(event, cwd):
        if MASK in new_text and os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                text = file.read()
            if isinstance(replaced, str) and replaced and replaced in text:
                continue  # an edit that quotes the file rightly knows what it replaces
            own_lines = {line.strip() for line in text.splitlines() if MASK in line}
            has_new_mask = any(MASK in line and line.strip() not in own_lines for line in new_text.splitlines())
            if has_new_mask and masked(text, more) != text:
                return path
    return None


def _written(event: HookEvent, cwd: str) -> Iterator[tuple[str, str]]:
    """Each file whose text may be replaced, with what may replace it."""
    yield from ((file.path, file.new_text) for file in event.files if file.new_text)
    if event.tool == "mcp":
        texts = [value for value in (event.input or {}).values() if isinstance(value, str)]
        with_mask = "\n".join(text for text in texts if MASK in text)
        yield from ((paths.resolve(text, cwd), with_mask) for text in texts if "\n" not in text)
    for script in event.commands:
        yield from ((path, script) for path in dict.fromkeys(_replaced_by(script, event.shell, cwd)))


def _replaced_by(script: str, shell: str | None, cwd: str) -> Iterator[str]:
    from hookonce.shell import programs

    for program in programs(script, shell, cwd=cwd, env=paths.known_variables(cwd)):
        targets = [each.target for each in program.redirects if each.access == "write" and ">>" not in each.operator]
        options = program.options()
        if program.plain_name in ("tee", "set-content", "out-file") and not options.has("-a --append -Append"):
            targets += [*options.operands, *filter(None, [options.value("-Path -LiteralPath -FilePath")])]
        for folder in program.folder.values():
            yield from (paths.resolve(path, folder) for target in targets for path in target.values())
