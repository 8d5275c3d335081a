"""A finished call's `output` and `error`."""

from __future__ import annotations

from hookonce._core.commands import as_text
from hookonce._core.dialect import field_text, fields_of
from hookonce._core.values import (
    copied,
    first_value,
    is_integer,
    is_like,
    matches_any,
    present,
    texts_at,
    unpacked,
)
from hookonce._json_text import SPACE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

DIGITS = "0123456789"
LONGEST_EXIT_CODE = 10


def call_outcome(payload: Object, dialect: Object, entry: Object, is_shell: bool) -> Object:
    fields = fields_of(dialect, entry)
    form = dialect["output"]
    error = field_text(payload, fields, "error")
    sent = first_value(payload, fields.get("output", []))
    result = unpacked(sent) if form["packed"] and not entry.get("plain_output") else sent
    text = (error or "") if result is None else result_text(result, form["text"])
    exit_code = exit_code_of(result, text, form) if is_shell else None
    if error is None and exit_code is not None and exit_code != 0:
        error = f"Exit code {exit_code}"
    if error is None and matches_any(payload, form["failed"]):
        error = text or "The call failed."
    # The agent's own `exitCode` may be anything, and the schema promises a number.
    own = {key: copied(item) for key, item in result.items() if key != "exitCode"} if isinstance(result, dict) else {}
    return {"output": {**own, **present({"text": text, "exitCode": exit_code})}, "error": error}


def result_text(result: Json, paths: list[str]) -> str:
    if isinstance(result, str):
        return result
    texts = texts_at(result, paths)
    # With no text where it is expected, all of the result counts: a scan for secrets must not come up empty.
    return "\n".join([text for text in texts if text != ""]) if len(texts) > 0 else as_text(result)


def exit_code_of(result: Json, text: str, form: Object) -> int | None:
    sent = first_value(result, form["exit_code"])
    if is_integer(sent) and len(str(sent)) <= LONGEST_EXIT_CODE:
        return int(sent)
    return None if form["exit_code_in"] == "" else number_in(text.rstrip(SPACE), form["exit_code_in"])


def number_in(text: str, form: str) -> int | None:
    """The number that stands for `#` in a form such as `*exit code #>`, where `*` is any text."""
    before = form.split("#")[0]
    lead = before.lstrip("*")
    start = text.rfind(lead) if before.startswith("*") else text[: len(lead)].find(lead)
    if start < 0:
        return None
    rest = text[start + len(lead) :]
    unsigned = rest[1:] if rest.startswith("-") else rest
    tail = unsigned.lstrip(DIGITS)
    if not 0 < len(unsigned) - len(tail) <= LONGEST_EXIT_CODE or not is_like(tail, form.split("#")[1]):
        return None
    return int(rest[: len(rest) - len(tail)])
