"""The shell scripts in a call's arguments, in whatever shape they come."""

from __future__ import annotations

from hookonce._core.patch import is_patch
from hookonce._core.values import is_blank, unpacked
from hookonce._json_text import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json

SHELLS = ["sh", "bash", "zsh", "dash"]
UNQUOTED = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_@%+=:,./-"


def script_in(value: Json) -> list[str]:
    """One script, given as text, as an argv list or as `{command, args}`."""
    if value is None:
        return []
    if isinstance(value, list):
        return [argv_script([as_text(word) for word in value if word is not None])] if len(value) > 0 else []
    if isinstance(value, dict) and isinstance(value.get("command"), str):
        words = value.get("args")
        has_words = isinstance(words, list) and len(words) > 0
        return script_in([value["command"]] + value["args"] if has_words else value["command"])
    text = as_text(value)
    return [] if is_blank(text) else [text]


def scripts_in(arguments: Json) -> list[str]:
    """Several scripts, where a list is no argv: each of its items is a script."""
    if not isinstance(arguments, dict):
        return listed_scripts(arguments)
    single = arguments if isinstance(arguments.get("command"), str) else arguments.get("command")
    return listed_scripts(unpacked(arguments.get("commands"))) + script_in(arguments.get("cmd")) + script_in(single)


def listed_scripts(value: Json) -> list[str]:
    return [script for item in value for script in script_in(item)] if isinstance(value, list) else script_in(value)


def without_patches(scripts: list[str]) -> list[str]:
    return [script for script in scripts if not is_patch(script)]


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else to_json(value)


def argv_script(argv: list[str]) -> str:
    if len(argv) == 3 and argv[0][argv[0].rfind("/") + 1 :] in SHELLS and argv[1] in ["-c", "-lc"]:
        return argv[2]
    return " ".join([quoted(word) for word in argv])


def quoted(word: str) -> str:
    if word != "" and word.strip(UNQUOTED) == "":
        return word
    return "'" + word.replace("'", "'\"'\"'") + "'"
