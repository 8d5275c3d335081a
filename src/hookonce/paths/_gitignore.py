"""Matching a path against the lines of a .gitignore."""

from __future__ import annotations

import os
import sys

from hookonce._core.paths import is_windows_path
from hookonce.paths._roots import other_roots
from hookonce.paths._spelling import (
    absolute_by_text,
    holds_path,
    home_of,
    path_names,
    resolve,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class Gitignore:
    """`Patterns` describes the lines."""

    def __init__(self, patterns: str | Iterable[str], root: str) -> None:
        text = patterns if isinstance(patterns, str) else "\n".join(patterns)
        lines = [line.removesuffix("\r") for line in text.removeprefix("\ufeff").split("\n")]
        self._rules = [IgnoreLine(line) for line in lines if line.strip(" ") and not line.startswith("#")]
        self._root = root
        self._other_roots = other_roots(root) if any(rule.start == "project" for rule in self._rules) else []

    def matches(self, path: str, cwd: str | None = None) -> bool:
        """Whether the path matches as it is written, or where its symlinks lead. By default `cwd` is the root."""
        home = home_of(self._root)
        written = (absolute_by_text(path, cwd or self._root), absolute_by_text(self._root, None), home)
        real = (resolve(path, cwd or self._root), resolve(self._root), resolve(home))
        is_folder = path.endswith(("/", "\\")) or os.path.isdir(real[0])
        for spelling, own_root, its_home in {written, real}:
            if any(self._matches(spelling, root, its_home, is_folder) for root in self._roots(spelling, own_root)):
                return True
        return False

    def _roots(self, path: str, own: str) -> list[str]:
        """That of the checkout in which the path lies. A worktree inside the root is under both."""
        other = max([root for root in self._other_roots if holds_path(root, path)], key=len, default=None)
        if other is None or (holds_path(own, path) and holds_path(other, own)):
            return [own]
        return [own, other] if holds_path(own, path) else [other]

    def _matches(self, path: str, root: str, home: str, is_folder: bool) -> bool:
        names = path_names(path)
        starts = {"project": path_names(root), "home": path_names(home), "top": names[:1]}
        starts["anywhere"] = starts["project"] if names[: len(starts["project"])] == starts["project"] else names[:1]
        ignore_case = is_windows_path(path) or sys.platform == "darwin"
        verdicts = {}
        for rule in self._rules:
            start = starts[rule.start]
            if names[: len(start)] == start:
                for depth in rule.matched_depths(names[len(start) :], is_folder, ignore_case):
                    verdicts[len(start) + depth] = not rule.is_negated
        # As in git, the last rule decides, and nothing comes back from under a matched folder.
        return any(verdicts.values())


class IgnoreLine:
    def __init__(self, line: str) -> None:
        from hookonce.paths._wildcards import steps_by_name

        text = line.rstrip(" ")
        if text != line and (len(text) - len(text.rstrip("\\"))) % 2:
            text += " "
        self.is_negated = text.startswith("!")
        self.wants_folder = text.endswith("/")
        self.is_only_itself = text.endswith("/.")
        text = text.removeprefix("!").removesuffix("/")
        if text.startswith(("~/", "//")):
            self.start, text = "home" if text[0] == "~" else "top", text[2:]
        elif "/" in text and not text.startswith("**/"):
            self.start, text = "project", text.removeprefix("/")
        else:
            self.start, text = "anywhere", text if "/" in text else "**/" + text
        # None is `**`. At the end it needs a name: `a/**` is what lies in `a`.
        self.parts = [None if len(steps) > 1 and not any(steps) else steps for steps in steps_by_name(text)]
        if self.is_only_itself:
            self.parts.pop()
        if self.parts[-1:] == [None]:
            self.parts.append([None])

    def matched_depths(self, names: list[str], is_folder: bool, ignore_case: bool) -> list[int]:
        """After how many names the whole rule has matched. All ways through `**` advance together."""
        from hookonce.paths._wildcards import name_fits

        depths = [] if self.parts else [0]
        reached = {0}
        for depth, name in enumerate(names, 1):
            following = set()
            for index, steps in enumerate(self.parts):
                if index in reached and steps is None:
                    reached.add(index + 1)
                    following.add(index)
                elif index in reached and steps is not None and name_fits(steps, name, ignore_case):
                    following.add(index + 1)
            reached = following
            if len(self.parts) in reached and (is_folder or depth < len(names) or not self.wants_folder):
                depths.append(depth)
        return [depth for depth in depths if depth == len(names)] if self.is_only_itself else depths
