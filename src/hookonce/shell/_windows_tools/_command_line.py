"""On Windows a program gets one line of text, and splits it itself."""

from __future__ import annotations

from hookonce.shell._model import Gap, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def split_line(line: Word, blanks: str = " \t\n", has_escapes: bool = True) -> list[Word]:
    """As the C runtime does. cmd's own commands have no escapes: there `\\"` ends a quoted folder."""
    rows: list[list[str | Gap]] = []
    is_quoted = is_in_word = has_just_closed = False
    backslashes = 0
    for item in [item for part in line.parts for item in ([part] if isinstance(part, Gap) else part)]:
        if isinstance(item, str) and item in blanks and not is_quoted:
            is_in_word, has_just_closed, backslashes = False, False, 0
            continue
        if not is_in_word:
            rows.append([])
            is_in_word = True
        row, is_escaped = rows[-1], has_escapes and backslashes % 2 == 1
        if item == '"' and has_escapes:
            del row[len(row) - (backslashes + 1) // 2 :]
        if item != '"' or is_escaped or (has_just_closed and has_escapes):
            row.append(item)
        is_quoted ^= item == '"' and not is_escaped
        has_just_closed = item == '"' and not is_escaped and not is_quoted
        backslashes = backslashes + 1 if item == "\\" else 0
    return [_with_runs_joined(row) for row in rows]


def _with_runs_joined(items: list[str | Gap]) -> Word:
    cuts = [index for index, item in enumerate(items) if isinstance(item, Gap)]
    parts: list[str | Gap] = []
    for start, end in zip([-1, *cuts], [*cuts, len(items)]):
        parts += ["".join(map(str, items[start + 1 : end])), *items[end : end + 1]]
    return Word(*parts)


def line_of(words: Sequence[Word]) -> Word:
    """The words with quotes around those that have blanks, unless they have their own."""
    quotes = ['"' * (not word or (" " in word and '"' not in word)) for word in words]
    return Word(*[piece for word, quote in zip(words, quotes) for piece in (" ", quote, word, quote)][1:])


def without_outer_quotes(line: Word) -> Word:
    """What `cmd /c` runs: it drops the first quote and the last, unless they hold just a program's path."""
    quoted, _, after = line[1:].partition('"')
    is_program = quoted.lower().endswith((".exe", ".cmd", ".bat")) and (quoted[1:2] == ":" or quoted[:1] == ".")
    if not line.startswith('"') or (is_program and '"' not in after):
        return line
    parts = list(line.removeprefix('"').parts)
    for index, part in reversed(list(enumerate(parts))):
        if isinstance(part, str) and '"' in part:
            parts[index] = "".join(part.rsplit('"', 1))
            break
    return Word(*parts)
