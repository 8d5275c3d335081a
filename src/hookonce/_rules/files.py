"""The conditions `read`, `write`, `delete` and `text`."""

from __future__ import annotations

from hookonce import paths
from hookonce.paths._touched import Touches, searchable_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from hookonce import HookEvent
    from hookonce._json_text import Object
    from hookonce.paths import TouchedFile

ACCESSES_OF = {"read": ("read",), "write": ("write", "delete"), "delete": ("delete",)}
DOING = {"read": "reading", "write": "writing", "delete": "deleting or moving"}


class Files:
    """Compiling every rule's patterns would cost more than all else, so a file meets only those that it may match."""

    def __init__(self, event: HookEvent, root: str, rules: list[Object]) -> None:
        touches = Touches(event)
        self.is_complete: bool = touches.is_complete
        self._root = root
        self._files = [(file, searchable_text(file)) for file in touches.files]
        self._rules = rules
        self._all_patterns: paths.Patterns | None = None
        self._reach_any: dict[int, bool] = {}

    def pieces_among(self, pieces: Iterable[str]) -> Iterable[str]:
        """Those that a touched path may have."""
        texts = [text for _, text in self._files if text is not None]
        if len(texts) < len(self._files) or not self.is_complete:
            return pieces
        whole = " ".join(texts)
        return [piece for piece in pieces if piece in whole] if texts else []

    def reached_by(self, rule: Object, key: str) -> Iterator[tuple[TouchedFile, str, bool]]:
        """Each file, what is done to it, and whether that is certain."""
        patterns = None
        for file, text in self._files:
            if file.access not in ACCESSES_OF[key]:
                continue
            verdict: bool | None = True
            if key in rule:
                if not (self._may_reach_any(file) if text is None else any(x in text for x in rule["pieces"])):
                    continue
                patterns = patterns or paths.Patterns(rule[key], self._root)
                verdict = patterns.reaches(file)
            if verdict is not False and (key != "write" or "text" not in rule or _has_text(file, rule["text"])):
                yield file, f"{DOING[file.access]} {self._shown(file.path)}", verdict is True

    def _may_reach_any(self, file: TouchedFile) -> bool:
        """One walk through a folder, where each rule would take its own."""
        if id(file) not in self._reach_any:
            lines = [line for rule in self._rules for key in ACCESSES_OF for line in rule.get(key, ())]
            self._all_patterns = self._all_patterns or paths.Patterns([x for x in lines if x[0] != "!"], self._root)
            self._reach_any[id(file)] = self._all_patterns.reaches(file) is not False
        return self._reach_any[id(file)]

    def _shown(self, path: str) -> str:
        is_inside = path.startswith(self._root) and path[len(self._root) :][:1] in ("/", "\\")
        return path[len(self._root) + 1 :] if is_inside else path


def _has_text(file: TouchedFile, patterns: list[str]) -> bool:
    if file.new_text is None:
        return False
    import re

    text = file.new_text.replace("\r\n", "\n")
    return any(re.search(pattern, text, re.MULTILINE) for pattern in patterns)
