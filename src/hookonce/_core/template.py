"""Filling the `$names` of an answer template. What goes in is never read again, so it stays text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

NAME_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def filled(template: Json, values: Object) -> Json:
    """A key whose value is a `$name` that has no value is left out: some agents void an answer for a null."""
    if isinstance(template, dict):
        entries = {key: filled(item, values) for key, item in template.items()}
        return {key: item for key, item in entries.items() if item is not None}
    if isinstance(template, list):
        return [filled(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if template.startswith("$") and template[1:] in values:
        return values[template[1:]]
    pieces = template.split("$")
    return pieces[0] + "".join([filled_piece(piece, values) for piece in pieces[1:]])


def filled_piece(piece: str, values: Object) -> str:
    rest = piece.lstrip(NAME_LETTERS)
    return str(values[piece[: len(piece) - len(rest)]]) + rest
