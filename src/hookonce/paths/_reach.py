"""Whether patterns reach a file that stands for others too: a folder, a wildcard, or a path that is partly unknown."""

from __future__ import annotations

import os
import sys

from hookonce._core.paths import is_windows_path
from hookonce.paths._spelling import absolute_by_text, has_ending, home_of, is_foreign, is_inside, path_names, resolve
from hookonce.paths._wildcards import glob_steps, longest_piece, may_overlap, name_fits, on_disk, sample_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import TypeAlias

    from hookonce.paths._effects._model import Extent
    from hookonce.paths._file import TouchedFile
    from hookonce.paths._gitignore import Gitignore, IgnoreLine
    from hookonce.paths._wildcards import Step

    # The tracks that are still alive, each with the places in it that the names so far lead to.
    State: TypeAlias = list[tuple["Track", set[int]]]

# For one set of patterns and one call. An entry of a folder costs one step.
MOST_STEPS = 500_000
STEPS_PER_MATCH = 25
SOME_NAME = "\x01"


class OutOfSteps(Exception):
    pass


class Track:
    """A pattern from the top of the file system. Among its `parts`, None is `**`."""

    def __init__(self, rule: IgnoreLine, start: list[str]) -> None:
        self.rule = rule
        self.parts: list[list[Step] | None] = [[(False, letter * 2) for letter in name] for name in start]
        self.parts += rule.parts
        self.pieces = [longest_piece(part or []).casefold() for part in self.parts]
        self.own_start = len(start)

    def waits(self, places: set[int], text: str) -> bool:
        """Whether it is still at its first `**`, and no name in this text can move it on."""
        return places == {0} and self.parts[0] is None and self.pieces[1] not in text

    def after(self, places: set[int], name: str, ignore_case: bool, is_wild: bool = False) -> set[int]:
        """With `is_wild`, the name has wildcards of its own."""
        following, folded = set(), name.casefold()
        for place in sorted(places):
            while place < len(self.parts) and self.parts[place] is None:
                following.add(place)
                place += 1
            part = self.parts[place] if place < len(self.parts) else None
            if part is None:
                continue
            if is_wild:
                fits = may_overlap(part, name, ignore_case, is_strict=self.parts[place - 1] is None)
            else:
                fits = self.pieces[place] in folded and name_fits(part, name, ignore_case)
            following |= {place + 1} if fits else set()
        return following


class Reach:
    def __init__(self, patterns: Gitignore) -> None:
        self._patterns = patterns
        self._steps = MOST_STEPS
        self._root = absolute_by_text(patterns._root, None)
        self._ignore_case = is_windows_path(self._root) or sys.platform == "darwin"
        self._has_exceptions = any(rule.is_negated for rule in patterns._rules)
        self._known_tracks: list[Track] | None = None

    def of(self, file: TouchedFile) -> bool | None:
        extent = file._extent
        if extent and extent.is_anything:
            return None if self._tracks() else False
        try:
            if extent and extent.has_gap:
                return self._partly_known(file, extent)
            verdict = self._wildcard(file, extent) if extent and extent.names else self._path(file.path, file)
        except OutOfSteps:
            return None
        return None if verdict and not file.is_certain else verdict

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise OutOfSteps

    def _matches(self, path: str, file: TouchedFile) -> bool:
        """The path itself, or all that can be in it."""
        if self._patterns.matches(path):
            return True
        is_folder = os.path.isdir(path) or (file.is_tree and not os.path.lexists(path) and not has_ending(path))
        if not is_folder or (file.access == "read" and not file.is_tree):
            return False
        return self._patterns.matches(path + "/") or self._patterns.matches(f"{path}/{SOME_NAME}")

    def _path(self, path: str, file: TouchedFile) -> bool | None:
        if self._matches(path, file):
            return True
        if not file.is_tree or os.path.isfile(path):
            return False
        if file.access == "read":
            return self._leads_through(path, only_folders=True)
        source = file._extent.source if file._extent else None
        if source and os.path.isdir(source):
            is_reached = any(True for _ in self._matches_under(path, source))
        elif self._leads_through(path):
            is_reached = True
        elif is_foreign(path):
            return False if has_ending(path) or not self._state_at(path) else None
        else:
            is_reached = any(True for _ in self._matches_under(path, path))
        return None if is_reached and file._extent and file._extent.is_partial else is_reached

    def _wildcard(self, file: TouchedFile, extent: Extent) -> bool | None:
        folder, names = extent.folder or self._root, extent.names
        sample = "/".join([folder, *(name for name in names if name != "**")])
        is_on_disk = not is_foreign(folder) and os.path.isdir(folder)
        # Brackets are as often part of a name, and the reader does not tell what was quoted.
        is_literal = "*" not in "".join(names) and "?" not in "".join(names)
        verdict = self._path(sample, file) if is_literal else self._matches(sample, file)
        if verdict and (is_literal or not self._has_exceptions):
            return True
        if names == ["*"] and file.is_tree and file.access == "read" and self._leads_through(folder, only_folders=True):
            return True
        if not is_on_disk:
            may_fit = not is_literal and (is_foreign(folder) or "**" not in names)
            may_fit = may_fit and self._may_follow(self._state_at(folder), names, file.is_tree)
            return None if verdict is not False or may_fit else False
        if "**" not in names:
            found = (path for path in self._expanded(folder, names, extent) if file.is_tree or not os.path.isdir(path))
            return _strongest(self._path(path, file) for path in found if not _is_spared(path, extent))
        deep = names.index("**")
        for top in self._expanded(folder, names[:deep], extent):
            for path in self._matches_under(top, top):
                self._spend(1 + len(extent.spared))
                if _is_found(path, top, names[deep + 1 :], file, extent, self._ignore_case):
                    return True
        return False

    def _expanded(self, folder: str, names: list[str], extent: Extent) -> Iterator[str]:
        for path in on_disk(folder, names, extent.fits_hidden, self._spend):
            self._spend(STEPS_PER_MATCH)
            yield path

    def _partly_known(self, file: TouchedFile, extent: Extent) -> bool | None:
        """Only the known pieces count. Else one variable would stand for every path."""
        folder, names = extent.folder, extent.names
        known = [name for name in names if name != "**"]
        if folder is None:
            if self._patterns.matches("/".join([self._root, "..", SOME_NAME, *known])) and self._is_anywhere(known):
                return None if self._has_exceptions else True
            return None if self._may_end_in(known) else False
        if self._matches("/".join([folder, *known]), file):
            return None if self._has_exceptions or extent.is_unknown or extent.is_partial else True
        if extent.is_unknown:
            return False
        state = self._state_at(folder)
        # An unknown end may be several names, but hardly the whole way down to the project.
        inside = [(track, places) for track, places in state if max(places) >= track.own_start]
        may_fit = self._may_follow(state, known, file.is_tree) or self._may_follow(inside, known, names[-1] == "*")
        return None if may_fit else False

    def _is_anywhere(self, names: list[str]) -> bool:
        rules = [track.rule for track in self._tracks() if track.rule.start == "anywhere"]
        return any(rule.matched_depths(names, False, self._ignore_case) for rule in rules)

    def _may_end_in(self, names: list[str]) -> bool:
        """Whether a pattern may match these names after an unknown folder. The first must fit a name that it spells."""
        first = next((index for index, name in enumerate(names) if name.strip("*?.")), None)
        if first is None:
            return False
        for track in self._tracks():
            for place in range(track.own_start, len(track.parts)):
                part = track.parts[place]
                if part and track.pieces[place] and may_overlap(part, names[first], self._ignore_case, is_strict=True):
                    state = [(track, {place + 1})]
                    if self._may_follow(state, names[first + 1 :], is_open_ended=True):
                        return True
        return False

    def _may_follow(self, state: State, names: list[str], is_open_ended: bool) -> bool:
        """Whether these names with wildcards may lead on to a match. With `is_open_ended`, more may follow them."""
        for track, places in state:
            end = len(track.parts)
            for name in names:
                self._spend(len(places) + len(name))
                if end in places and not track.rule.is_only_itself:
                    return True
                if name == "**":
                    places = set(range(min(places, default=end), end))
                else:
                    places = track.after(places, name, self._ignore_case, is_wild=True)
            is_under_way = any(0 < place < end for place in places)
            if end in places or (is_open_ended and is_under_way):
                return True
        return False

    def _tracks(self) -> list[Track]:
        if self._known_tracks is None:
            home, top = home_of(self._root), path_names(self._root)[:1]
            roots = dict.fromkeys([self._root, resolve(self._root), *self._patterns._other_roots])
            starts: dict[str, list[list[str]]] = {
                "project": [path_names(root) for root in roots],
                "home": [path_names(each) for each in dict.fromkeys([home, resolve(home)])],
                "top": [top],
                "anywhere": [[]],
            }
            rules = [rule for rule in self._patterns._rules if not rule.is_negated]
            self._known_tracks = [Track(rule, start) for rule in rules for start in starts[rule.start]]
        return self._known_tracks

    def _state_at(self, folder: str) -> State:
        found: State = []
        for spelling in dict.fromkeys([folder, resolve(folder)]):
            state: State = [(track, {0}) for track in self._tracks()]
            for name in path_names(spelling):
                state = self._state_after(state, name)
            found += state
        return found

    def _state_after(self, state: State, name: str) -> State:
        moved = [(track, track.after(places, name, self._ignore_case)) for track, places in state]
        return [(track, places) for track, places in moved if places]

    def _leads_through(self, folder: str, only_folders: bool = False) -> bool:
        """Whether a pattern spells out this folder on its way, so that the disk need not be asked."""
        for track, places in self._state_at(folder):
            spelled = track.parts[: max(places)]
            is_spelled = all(part is not None and SOME_NAME not in sample_of(part) for part in spelled)
            if spelled and is_spelled and (track.rule.is_only_itself or not only_folders):
                return True
        return False

    def _matches_under(self, folder: str, like: str) -> Iterator[str]:
        """Each path that matches, if `folder` held what `like` holds. It enters only folders where one can be."""
        waiting = [(folder, like, self._state_at(folder), self._is_matched_whole(folder))]
        while waiting:
            folder, like, state, is_whole = waiting.pop()
            entries = _entries(like) if state or is_whole else []
            self._spend(len(entries) + len(state) // 8)
            # Most patterns are a name at any depth. Where no entry has its text, they stay as they are.
            text = "/".join(entries).casefold()
            idle = [(track, places) for track, places in state if track.waits(places, text)]
            active = [(track, places) for track, places in state if not track.waits(places, text)]
            for name in entries if active or is_whole else [each for each in entries if each[-1] == "/"]:
                path, following = os.path.join(folder, name), self._state_after(active, name.rstrip("/"))
                is_match = is_whole
                if not is_whole and any(len(track.parts) in places for track, places in following):
                    self._spend(STEPS_PER_MATCH)
                    is_match = self._patterns.matches(path)
                if is_match:
                    yield path.rstrip("/")
                if name[-1] == "/":
                    is_whole_too = is_whole or (is_match and self._is_matched_whole(path[:-1]))
                    waiting.append((path[:-1], os.path.join(like, name[:-1]), idle + following, is_whole_too))

    def _is_matched_whole(self, folder: str) -> bool:
        """Nothing comes back from under a matched folder. A pattern for the folder itself says nothing of that."""
        return self._patterns.matches(folder + "/") and self._patterns.matches(f"{folder}/{SOME_NAME}")


def _entries(folder: str) -> list[str]:
    """Their names, and a slash after each folder's."""
    try:
        with os.scandir(folder) as listing:
            return [entry.name + "/" * entry.is_dir(follow_symlinks=False) for entry in listing]
    except (OSError, ValueError):
        return []


def leaves(file: TouchedFile, root: str) -> bool:
    """Whether it lies outside the root. Of a path with unknown pieces, only the known start tells."""
    extent = file._extent
    if extent and extent.is_anything:
        return True
    if extent and extent.names:
        return extent.folder is not None and not extent.is_unknown and not is_inside(extent.folder, root)
    return not is_inside(file.path, root, follow=file.access != "delete")


def _is_found(path: str, top: str, names: list[str], file: TouchedFile, extent: Extent, ignore_case: bool) -> bool:
    """Whether a search from `top` for these names comes upon the path, or upon a folder that goes with all in it."""
    below = path[len(top) :].replace(os.sep, "/").strip("/").split("/")
    steps = glob_steps("/".join(["*", *names]).replace("/**", ""))
    ignore_case = ignore_case or extent.ignores_case
    ends = range(1, len(below) + 1) if file.is_tree else [len(below)]
    # With one name, `*` must not take in a slash.
    tails = [below[end - 1 : end] if len(names) == 1 else below[:end] for end in ends]
    is_named = any(name_fits(steps, "/".join(["", *tail]), ignore_case) for tail in tails)
    return is_named and not _is_spared(path, extent)


def _is_spared(path: str, extent: Extent) -> bool:
    whole = path.replace(os.sep, "/")
    return any(name_fits(glob_steps(each), whole, extent.ignores_case) for each in extent.spared)


def _strongest(verdicts: Iterable[bool | None]) -> bool | None:
    found: bool | None = False
    for verdict in verdicts:
        if verdict:
            return True
        found = None if verdict is None else found
    return found
