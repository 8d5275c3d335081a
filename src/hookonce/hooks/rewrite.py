"""Run one program in place of another. An agent that cannot change a call tells the model which to make.

Usage: python -m hookonce.hooks.rewrite --rule OLD=NEW [--rule OLD=NEW]...

  --rule OLD=NEW  where a command starts with the words OLD, write NEW: 'npm=pnpm', 'pip install=uv add'

The first rule that fits is used. The rest of the line stays as it is, and so does quoted text.
"""

from __future__ import annotations

from hookonce import ask, modify
from hookonce.hooks._options import run_with_options
from hookonce.shell import programs
from hookonce.shell._limits import LIMITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options
    from hookonce.shell import Program

OPTIONS: Options = {"--rule": []}
SEPARATORS = ";&|(){}`"


def handle(event: HookEvent, options: Options) -> Answer | None:
    validate(options)
    if event.event != "tool:before":
        return None
    changed = []
    for script in event.commands:
        found = programs(script, event.shell)
        old_names = [rule.partition("=")[0].split()[0] for rule in options["--rule"]]
        if found and found[-1].unknown in LIMITS and any(name.lower() in script.lower() for name in old_names):
            return ask(f"This command cannot be rewritten: {found[-1].unknown}. Split it up.")
        changed.append(_rewritten(script, found, options["--rule"]))
    return modify({"command": "\n".join(changed)}) if changed != event.commands else None


def validate(options: Options) -> None:
    for rule in options["--rule"] or [""]:
        if not all(side.strip() for side in rule.partition("=")):
            raise ValueError(f"give --rule OLD=NEW, such as 'npm=pnpm'{f', not {rule!r}' if rule else ''}")


def _rewritten(script: str, found: list[Program], rules: list[str]) -> str:
    edits = {}
    for program in found:
        for old, _, new in (rule.partition("=") for rule in rules):
            spans = [word.span for word in program.argv[: len(old.split())] if word.span]
            written = [script[start:end] for start, end in spans]
            if _plain(written, program.shell) == _plain(old.split(), program.shell):
                start, end = spans[0][0], spans[-1][1]
                # Otherwise `ls=ls -a` would refuse the very call that it asked the model for.
                if script[start:end].split() == written and not _is_there(
                    new.split(), script, start, end, program.shell
                ):
                    edits[start, end] = new.strip()
                break
    pieces, done = [], 0
    for (start, end), new in sorted(edits.items()):
        if start >= done:
            pieces += [script[done:start], new]
            done = end
    return "".join(pieces) + script[done:]


def _plain(words: list[str], shell: str) -> list[str]:
    """On Windows `NPM` and `npm.cmd` are `npm`."""
    name = "".join(words[:1])
    has_ending = name.lower().endswith((".exe", ".cmd", ".bat"))
    return [name[:-4].lower() if has_ending else name if shell == "sh" else name.lower(), *words[1:]]


def _is_there(new: list[str], script: str, start: int, end: int, shell: str) -> bool:
    """Whether the new words already stand around the old ones."""
    separators = str.maketrans(dict.fromkeys(SEPARATORS, " "))
    first, last = _past_words(script, start - 1, -1, len(new)) + 1, _past_words(script, end, 1, len(new))
    before, old, after = (
        part.translate(separators).split() for part in (script[first:start], script[start:end], script[end:last])
    )
    old = _plain(old, shell)
    new = [_plain([word], shell)[0] if _plain([word], shell) == old[:1] else word for word in new]
    places = [place for place in range(len(new)) if new[place : place + len(old)] == old]
    return any((before[len(before) - place :] + old + after)[: len(new)] == new for place in places)


def _past_words(script: str, at: int, step: int, count: int) -> int:
    """The place that lies so many words further, forwards or backwards."""
    was_in_word = False
    while 0 <= at < len(script) and count:
        is_in_word = not (script[at].isspace() or script[at] in SEPARATORS)
        count -= was_in_word and not is_in_word
        at, was_in_word = at + step, is_in_word
    return at


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="approve")
