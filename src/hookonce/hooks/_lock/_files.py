"""Calls that change a file which the hooks need."""

from __future__ import annotations

import os

from hookonce import paths
from hookonce._generated.locks import FILES, STARTS
from hookonce._state import home_path, managed_folder, state_path, user_folder
from hookonce.paths._touched import Touches, searchable_text, stands_for_more

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from hookonce import HookEvent
    from hookonce.paths import TouchedFile
    from hookonce.shell import Program

OURS = ["hookonce.toml", "hookonce.local.toml", ".hookonce"]
# The launcher runs the first of these that is there. Deleting one is harmless.
PYTHONS = ["/.venv/bin/python", "/venv/bin/python", "/.venv/Scripts/python.exe", "/venv/Scripts/python.exe"]


def changed_files(
    event: HookEvent, more: list[str], set_up: Callable[[], tuple[str, list[str]]]
) -> Iterator[tuple[str, str]]:
    touches = Touches(event)
    files = [file for file in touches.files if file.access != "read" and not _is_routine(file)]
    files += [file for program in {each.program for each in files} for file in _hard_linked(program)]
    if not touches.is_complete:
        yield "files", "This call is too large to check for changes to the hooks. Split it up."
    if not files:
        return
    root, named = set_up()
    locked = _Locked(event, root, [path for path in named if not os.path.isdir(path)], more)
    for file in files:
        if why := locked.why(file):
            shown = os.path.relpath(file.path, root) if paths.is_inside(file.path, root, follow=False) else file.path
            yield "files", f"{'Deleting or moving' if file.access == 'delete' else 'Writing'} {shown} {why}"
            return


def _is_routine(file: TouchedFile) -> bool:
    """Git puts back what is committed, and a formatter changes no meaning. Either may be let loose on a folder."""
    if file.program is None or not stands_for_more(file) or "hookonce" in os.path.basename(file.path):
        return False
    from hookonce.paths._effects._formatters import WRITING_ALWAYS, WRITING_WITH

    if file.program.plain_name == "git":
        return {"rm", "mv"}.isdisjoint(file.program.argv)
    return file.program.plain_name in [name.partition(" ")[0] for name in [*WRITING_ALWAYS, *WRITING_WITH]]


def _hard_linked(program: Program | None) -> list[TouchedFile]:
    """They count as written, since nothing would tell that a later write to the new name changes them."""
    if program is None or program.plain_name != "ln" or program.options().has("-s --symbolic"):
        return []
    return [paths.TouchedFile(paths.resolve(word, program.folder), "write") for word in program.options().operands]


def _agents_variables() -> list[str]:
    return ["XDG_STATE_HOME", *[name for start in STARTS.values() for name in start["variables"]]]


class _Locked:
    def __init__(self, event: HookEvent, root: str, scripts: list[str], more: list[str]) -> None:
        self._event = event
        self._root = root
        self._scripts = scripts
        self._more = more

    def why(self, file: TouchedFile) -> str | None:
        """What follows its path in the message. None if it is no business of ours."""
        clues = searchable_text(file)

        def may_be(path: str) -> bool:
            return clues is None or f"/{os.path.basename(path).casefold()}/" in clues

        own = [*OURS, state_path(), user_folder(), managed_folder(), *self._scripts]
        lines = [self._line(os.path.join(self._root, path)) for path in own if may_be(path)] + self._more
        if clues is not None and paths.is_inside(file.path, self._root):
            lines += filter(may_be, OURS)  # An entry runs the nearest file, also one in a subfolder.
        if self._reaches(lines, file):
            return "changes the hooks that guard this agent."
        if file.access == "write" and clues and self._reaches(list(filter(may_be, PYTHONS)), file):
            return "changes the Python that runs the hooks."
        # Some agents take their own variables from such a file.
        if os.path.basename(file.path) == ".env" and any(x in (file.new_text or "") for x in _agents_variables()):
            return "may turn an agent's hooks off."
        places = {name: self._place_of(name) for name in FILES if may_be(name)}
        if clues is None and file.access == "delete":
            places = {name: path for name, path in places.items() if os.path.lexists(path)}
        return self._why_in_settings(file, places, is_one_file=clues is not None)

    def _why_in_settings(self, file: TouchedFile, places: dict[str, str], is_one_file: bool) -> str | None:
        lines = {name: self._line(path) for name, path in places.items()}
        is_reached = self._reaches(list(lines.values()), file)  # all at once, which is the usual end
        for name in (name for name, line in lines.items() if is_reached and self._reaches([line], file)):
            if "keys" not in FILES[name] or not (is_one_file or file.access == "delete"):
                return "may turn an agent's hooks off."
            from hookonce.hooks._lock._settings import change_to_hooks

            one = file if is_one_file else paths.TouchedFile(places[name], "delete")
            if why := change_to_hooks(self._event, one, name, FILES[name]):
                return why
        return None

    def _place_of(self, name: str) -> str:
        if not name.startswith("~"):
            return os.path.join(self._root, name)
        return home_path(name, FILES[name].get("moved_by", {}), FILES[name].get("windows_folders", {}))

    def _reaches(self, lines: list[str], file: TouchedFile) -> bool:
        if not lines:
            return False
        verdict = paths.Patterns(lines, self._root).reaches(file)
        # A path that is little more than a variable may be anything, and seldom is.
        is_named = any(line.rpartition("/")[2] in os.path.basename(file.path) for line in lines)
        return verdict is True or (verdict is None and is_named)

    def _line(self, path: str) -> str:
        """As in .gitignore. One that starts at the project holds in its other worktrees too."""
        path = os.path.normpath(path)
        inside = path.removeprefix(os.path.normpath(self._root) + os.sep)
        path = (inside if inside != path else os.path.splitdrive(path)[1]).replace(os.sep, "/")
        return "/" + "".join(["\\" * (letter in "\\*?[") + letter for letter in path])
