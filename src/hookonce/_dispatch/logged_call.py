"""A call as the log keeps it: with secrets masked, and without what it writes into files."""

from __future__ import annotations

from hookonce._json_text import to_json
from hookonce._sdk.event import HookEvent
from hookonce.hooks._secret_clues import ARGUMENT_FORMS, may_hold_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from hashlib import blake2b

    from hookonce._json_text import Json, Object
    from hookonce.paths import TouchedFile
else:
    from _blake2 import blake2b  # `hashlib` loads OpenSSL, which takes longer than all of the logging

LONGEST_CALL, LONGEST_MESSAGE, MOST_PATHS = 16_000, 1_000, 50
# A secret that stands across the cut is still whole when it is masked.
MASKED_BEYOND = 4_000
SHORTEST_CONTENT = 40
RUNNING_SIGNS = ("$(", "`")
WRITING_SIGNS = ("<<", ">", "tee ", "-content", "out-file", "write")
# A model words these anew when it makes a call again. They change nothing that it does.
REMARKS = ("description", "justification", "explanation", "instruction", "summary", "riskLevel", "riskLevelReason")
WAITS = ("timeout", "timeout_ms", "yield_time_ms", "max_output_tokens", "initial_wait")
CONTENT_WORDS = ("content", "text", "body", "string", "str", "edits", "patch", "diff", "data", "source", "lines")


def digest_of(value: Json) -> str:
    return blake2b(to_json(value).encode(), digest_size=16).hexdigest()


def call_digest(event: Object) -> str:
    """The same for the same call, made again."""
    ignored = () if event.get("tool") == "mcp" else REMARKS + WAITS
    arguments = {key: value for key, value in event.get("input", {}).items() if key not in ignored}
    own = [event.get(key) for key in ("tool", "nativeTool", "mcpServer", "mcpTool", "cwd", "commands", "files")]
    return digest_of([*own, _sorted(arguments)])


def _sorted(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value


class LoggedCall:
    def __init__(self, event: Object, masks: list[str], set_deadline: Callable[[], None]) -> None:
        """`masks` are the file's own forms of secret. `set_deadline` is called before any work that may take long."""
        self._event = event
        self._masks = masks
        self._set_deadline = set_deadline
        self._is_cut = False
        self._contents = self._written_texts()

    def fields(self) -> Object | None:
        event = self._event
        if "tool" not in event:
            return None
        files = event["files"][:MOST_PATHS]
        call: Object = {
            **{key: self._text(event[key], LONGEST_MESSAGE) for key in ("nativeTool", "cwd") if key in event},
            **{key: event[key][:LONGEST_MESSAGE] for key in ("tool", "shell", "mcpServer", "mcpTool") if key in event},
            "command": self._command(),
            "files": [{"path": self._text(file["path"], LONGEST_MESSAGE), "access": file["access"]} for file in files],
            "arguments": self._arguments(),
            "digest": call_digest(event),
        }
        call["isCut"] = self._is_cut or len(files) < len(event["files"])
        return {key: value for key, value in call.items() if value}

    def message(self, text: str | None) -> str | None:
        return text and self._text(text, LONGEST_MESSAGE)

    def _command(self) -> str:
        """Where what is masked or left out may run something, the person has not seen the whole call."""
        whole = "\n".join(self._event["commands"])
        unmasked, shown = self._without_contents(whole), self._text(whole, LONGEST_CALL)
        is_literal = whole.count("<<") == whole.count("<<'") + whole.count('<<"') > 0
        self._is_cut |= any(shown.count(sign) < unmasked.count(sign) for sign in (*RUNNING_SIGNS, *";&|"))
        self._is_cut |= not is_literal and any(unmasked.count(sign) < whole.count(sign) for sign in RUNNING_SIGNS)
        return shown

    def _written_files(self) -> list[TouchedFile]:
        from hookonce.paths import touched

        self._set_deadline()
        return touched(HookEvent(self._event), "write")

    def _written_texts(self) -> list[str]:
        texts = [file.get("newText") for file in self._event.get("files", [])]
        commands = "\n".join(self._event.get("commands", []))
        if len(commands) > SHORTEST_CONTENT and any(map(commands.lower().__contains__, WRITING_SIGNS)):
            texts += [file.new_text for file in self._written_files()]
        stripped = [text.strip() for text in texts[:MOST_PATHS] if text]
        return [text for text in stripped if len(text) >= SHORTEST_CONTENT or "\n" in text]

    def _arguments(self) -> str:
        """Those that the command and the paths do not show, as JSON."""
        event = self._event
        is_mcp = event["tool"] == "mcp"
        has_files = bool(self._written_files() if is_mcp else event["files"])
        shown = [*event["commands"], *[file["path"] for file in event["files"]]]
        given = event.get("input", {}).items()
        left = {key: value for key, value in given if value not in shown and (is_mcp or key not in REMARKS + WAITS)}
        kept = {key: _without_content(key, value, not is_mcp) if has_files else value for key, value in left.items()}
        return self._text(to_json(kept), LONGEST_CALL) if kept else ""

    def _without_contents(self, text: str) -> str:
        for content in self._contents:
            # Twice, it may be a command too, which the person must see.
            text = text.replace(content, _left_out(content)) if text.count(content) == 1 else text
        return _without_patch_lines(text) if "*** Begin Patch" in text and self._event.get("files") else text

    def _text(self, text: str, most: int) -> str:
        text = self._without_contents(text)
        start = text[: most + MASKED_BEYOND]
        if self._masks or may_hold_secret(start):
            from hookonce.hooks._masking import masked

            self._set_deadline()
            start = masked(start, [*self._masks, *[form for clue, form in ARGUMENT_FORMS if clue in start]])
        is_cut = len(start) > most or len(text) > most + MASKED_BEYOND
        self._is_cut |= is_cut
        return start[:most] + "…" * is_cut


def _without_content(key: str, value: Json, is_file_tool: bool) -> Json:
    """A file's own tool names its text in many ways, so there only numbers and switches stay."""
    if isinstance(value, (str, list, dict)) and (is_file_tool or key.lower().endswith(CONTENT_WORDS)):
        return _left_out(value if isinstance(value, str) else to_json(value))
    return value


def _without_patch_lines(text: str) -> str:
    before, start, rest = text.partition("*** Begin Patch")
    patch, end, after = rest.partition("\n*** End Patch")
    lines = patch.split("\n")
    kept = [line for line in lines if not line.startswith(("+", "-", " ", "@@"))]
    return before + start + "\n".join(kept) + end + after


def _left_out(content: str) -> str:
    return f"[{len(content)} characters left out]"
