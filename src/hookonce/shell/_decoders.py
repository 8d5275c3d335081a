"""What `base64 -d` and its like print for a known input. It loads only for a line with one.

A wrong text would be judged in place of the real one, so each takes only the options that it follows exactly.
"""

from __future__ import annotations

from hookonce.shell._scanner import unescaped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._limits import Budget

BASE64_LETTERS = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
BASE32_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"


def decoded(name: str, arguments: list[str], text: str) -> str | None:
    """None if only a run would tell."""
    given = {"-d" if each in ("--decode", "-D") else each for each in arguments} - {"-"}
    if name == "basenc" and len(formats := given - {"-d"}) == 1:
        name, given = formats.pop().lstrip("-"), given & {"-d"}
    if name == "openssl" and given - {"-A"} in ({"base64", "-d"}, {"enc", "-d", "-a"}, {"enc", "-d", "-base64"}):
        name, given = "base64", {"-d"}
    if name == "xxd" and given in ({"-r", "-p"}, {"-r", "-ps"}, {"-r", "-plain"}, {"-revert", "-plain"}):
        name, given = "base16", {"-d"}
    if given == {"-d"} and name in FORMATS:
        return FORMATS[name](text)
    if name == "rev" and not arguments:
        return "\n".join([line[::-1] for line in text.split("\n")])
    if name == "tac" and not arguments and text.endswith("\n"):
        return "\n".join(reversed(text[:-1].split("\n"))) + "\n"
    return _translated(arguments, text) if name == "tr" and text.isascii() else None


def from_base64(text: str, encoding: str = "utf-8") -> str | None:
    import binascii

    letters = text.replace("\n", "").rstrip("=")
    if not BASE64_LETTERS.issuperset(letters) or len(letters) % 4 == 1:
        return None
    return _as_text(binascii.a2b_base64(letters + "=="), encoding)


def _from_base32(text: str) -> str | None:
    letters = text.replace("\n", "").rstrip("=")
    if letters.strip(BASE32_LETTERS) or not letters:
        return None
    bits = "".join([f"{BASE32_LETTERS.index(letter):05b}" for letter in letters])
    return _as_text(bytes([int(bits[start : start + 8], 2) for start in range(0, len(bits) - 7, 8)]))


def _from_hex(text: str) -> str | None:
    try:
        return _as_text(bytes.fromhex(text))
    except ValueError:
        return None


def _as_text(data: bytes, encoding: str = "utf-8") -> str | None:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text


def _translated(arguments: list[str], text: str) -> str | None:
    deletes = arguments[:1] == ["-d"]
    sets = [_letters_of(each) for each in arguments[deletes:]]
    if len(sets) != 2 - deletes or not all(sets):
        return None
    if deletes:
        return text.translate(dict.fromkeys(map(ord, sets[0])))
    old, new = sets
    return text.translate(str.maketrans(old, new.ljust(len(old), new[-1])[: len(old)]))


def _letters_of(written: str) -> str:
    """Of a set of `tr`. Empty for an option, a class or a repeat."""
    text = unescaped(written)
    if written.startswith("-") or "[" in text or not text.isascii() or len(text) > 256 or "\\" in text:
        return ""
    letters, at = "", 0
    while at < len(text):
        is_range = text[at + 1 : at + 2] == "-" and at + 2 < len(text)
        letters += "".join(map(chr, range(ord(text[at]), ord(text[at + 2 * is_range]) + 1)))
        at += 1 + 2 * is_range
    return letters


def echoed(text: str) -> tuple[str, bool]:
    """With the escapes of `echo -e` and `%b` read, and whether `\\c` ends the output there."""
    pieces = []
    for piece in text.split("\\\\"):
        before, stop, _ = piece.partition("\\c")
        first, *others = before.split("\\0")  # three more digits may follow this one
        octals = [("\\" if each[:1].isdigit() else "\\0") + each for each in others]
        pieces.append(unescaped(first + "".join(octals)))
        if stop:
            return "\\".join(pieces), True
    return "\\".join(pieces), False


def formatted(form: str, arguments: list[str], budget: Budget) -> str | None:
    """What `printf` prints, if its format has only `%s`, `%b` and `%%`."""
    texts, slots = [""], []
    for index, piece in enumerate(form.split("%%")):
        first, *others = piece.split("%")
        texts[-1] += "%" * bool(index) + unescaped(first)
        slots += [each[:1] for each in others]
        texts += [unescaped(each[1:]) for each in others]
        budget.spend(len(texts[-1]) // 8)
    if not {"s", "b"}.issuperset(slots):
        return None
    output = []
    for start in range(0, len(arguments) or 1, len(slots)) if slots else [0]:
        budget.spend(len(form))
        output.append(texts[0])
        for slot, text, value in zip(slots, texts[1:], arguments[start : start + len(slots)] + [""] * len(slots)):
            value, stops = echoed(value) if slot == "b" else (value, False)
            if stops:
                return "".join(output) + value
            output += [value, text]
    return "".join(output)


FORMATS = {"base64": from_base64, "base32": _from_base32, "base16": _from_hex}
