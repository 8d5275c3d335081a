"""Decoding a payload from bytes or text that may come in pieces, and the errors when it cannot be done."""

from __future__ import annotations

import codecs

from hookonce._json_text import (
    PIECE,
    SPACE,
    Nesting,
    first_json,
    to_json,
    unchecked_json,
    well_formed,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookonce._json_text import Object

MAX_BYTES = 64 * 1024 * 1024
START = PIECE // 4  # characters, so always within the first piece


class ParseError(ValueError):
    """The payload cannot be read. The message is one line that names the cause."""


class TooLarge(ParseError):
    """The payload is past a limit on size, depth, values or files."""


class PayloadDecoder:
    """Takes pieces until the first JSON value is complete: some agents leave the pipe open after it."""

    def __init__(self) -> None:
        self._nesting = Nesting()
        self._texts: list[str] = []
        self._followed = 0
        self._size = 0
        self._undecoded = b""
        self._decode: Callable[[bytes, str, bool], tuple[str, int]] | None = None

    def read(self, next_piece: Callable[[int], bytes | str], is_ready: Callable[[], bool] = lambda: False) -> Object:
        """The payload, from a function that gives up to so many bytes, and nothing at the end.

        Following the brackets takes longer than parsing. So past the first piece it is put off while
        `is_ready` says that more, or the end, can be had without waiting.
        """
        while not self._nesting.is_closed:
            piece = next_piece(min(PIECE, MAX_BYTES - self._size) or 1)
            self._take(piece)
            if not piece:
                break
            if self._followed == 0 or not PIECE <= self._size < MAX_BYTES or not is_ready():
                self._follow_brackets()
        if not self._texts:
            raise ParseError("the input is empty: a hook expects the agent's JSON on stdin")
        text = self.text()
        payload: Object | None = None if self._nesting.is_closed else unchecked_json(text)
        if payload is not None:
            return payload
        self._follow_brackets()
        if not self._nesting.is_closed:
            raise ParseError(f"the input is cut off: its JSON is still open after {self._size} bytes")
        try:
            return dict(first_json(text)[0])
        except ValueError as error:
            raise ParseError(f"the input is not valid JSON: {error}") from None

    def text(self) -> str:
        """All that was read."""
        return "".join(self._texts)

    def start(self) -> str:
        """The beginning of what was read, from which the caller and the event may still be told."""
        text = ""
        for piece in self._texts:
            text += piece
            if len(text) >= START:
                break
        return text[:START]

    def _take(self, piece: bytes | str) -> None:
        if isinstance(piece, str):
            text = well_formed(piece)
            self._size += len(text.encode())
        else:
            text = self._decoded(piece)
            self._size += len(piece)
        if self._size > MAX_BYTES:
            raise TooLarge(f"the input is too large: the limit is {MAX_BYTES >> 20} MiB")
        if not self._texts:
            text = text.lstrip(SPACE + "\ufeff")
            if not text:
                return
        self._texts.append(text)
        if not self._texts[0].startswith("{"):
            shown = to_json(text[:30].rstrip("\ufffd"))  # the piece may end inside a character
            raise ParseError(f"the input is not a JSON object: it starts with {shown}")

    def _follow_brackets(self) -> None:
        while self._followed < len(self._texts) and not self._nesting.is_closed:
            self._nesting.feed(self._texts[self._followed])
            self._followed += 1
            if self._nesting.excess:
                raise TooLarge(self._nesting.excess)

    def _decoded(self, piece: bytes) -> str:
        data = self._undecoded + piece
        if self._decode is None and (len(data) >= 2 or not piece):
            self._decode = _decoder_for(data[:2])
        text, used = self._decode(data, "replace", not piece) if self._decode else ("", 0)
        self._undecoded = data[used:]
        return text


def _decoder_for(start: bytes) -> Callable[[bytes, str, bool], tuple[str, int]]:
    """JSON starts with an ASCII character, so UTF-16 shows by its mark or by a zero byte."""
    if start == codecs.BOM_UTF16_LE or start[1:] == b"\0":
        return codecs.utf_16_le_decode
    if start == codecs.BOM_UTF16_BE or start[:1] == b"\0":
        return codecs.utf_16_be_decode
    return codecs.utf_8_decode
