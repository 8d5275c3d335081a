"""`pause` and `resume`: switching hooks off in one project, for a while."""

from __future__ import annotations

import os
import time
import zipfile
from collections.abc import Iterator

from hookonce._generated.packs import PACKS
from hookonce._person.terminal import CannotDo, confirm, need_terminal, say, seconds_of
from hookonce._project import Hook, SetupError, load_hooks, own_folder_of, project_of, user_folder
from hookonce._project.checker import hint_for
from hookonce._state.decisions import append_record, time_text
from hookonce._state.overrides import (
    LONGEST_PAUSE,
    add_override,
    clock_time,
    current_overrides,
    pause_told,
    remove_override,
)
from hookonce.hooks import lock
from hookonce.hooks._guard import RULES

ALL = "all hooks and rules"


def pause(name: str | None, duration: str) -> None:
    seconds, project = seconds_of(duration), project_of(".")
    if not 0 < seconds <= LONGEST_PAUSE:
        raise CannotDo(f"A pause lasts from a second to {LONGEST_PAUSE // 86400} days.")
    names = _names(project)
    if not names:
        raise CannotDo(f"There are no hooks in {project}.")
    if name is not None and name not in names:
        endings = [each for each in names if each.endswith(f"/{name}")]
        raise CannotDo(f"There is no hook or rule {name}. {hint_for(endings[0] if endings else name, names)}")
    chosen = {each: finals for each, finals in names.items() if each == name or (name is None and "/" not in each)}
    if all(all(finals) for finals in chosen.values()):
        raise CannotDo(f"{name or 'Each of them'} is final, so it cannot be paused.")
    need_terminal("pause")
    if staying := [each for each, finals in chosen.items() if any(finals)]:
        say(f"These are final, and stay on: {', '.join(staying)}.")
    confirm(f"Switch {name or ALL} off in {project}, until {clock_time(time.time() + seconds)}?")
    _end_pauses(project, [name])
    add_override("pause", seconds, {"project": project, "name": name})
    by = [{"name": name, "action": "pause"}] if name else []
    append_record("pause", {"project": project, "until": time_text(time.time() + seconds), "by": by})
    say("Paused. `resume` ends that sooner.")


def resume(name: str | None) -> None:
    project = project_of(".")
    ended = _end_pauses(project, None if name is None else [name])
    for each in ended:
        append_record("resume", {"project": project, "by": [{"name": each, "action": "resume"}] if each else []})
        say(f"Resumed {each or ALL}.")
    left = current_overrides("pause", project).values()
    for other in left:
        say(pause_told(other))
    if not ended and not left:
        say(f"Nothing is paused in {project}.")


def _end_pauses(project: str, names: list[str | None] | None) -> list[str | None]:
    pauses = current_overrides("pause", project).items()
    return [each["name"] for key, each in pauses if (names is None or each["name"] in names) and remove_override(key)]


def _names(project: str) -> dict[str, list[bool]]:
    """All that can be named here, and for each that has the name whether it is final."""
    found: dict[str, list[bool]] = {}
    for folder, is_users in ((project, False), (user_folder(), True)):
        try:
            file = load_hooks(folder, is_users)
        except SetupError as error:
            raise CannotDo(f"{error} A pause does not help with that: mend the file.") from None
        if file is not None:
            _refuse_old_runtime(os.path.join(own_folder_of(folder, is_users), "hookonce.pyz"), is_users)
        for name, is_final in (each for hook in (file.all_hooks if file else []) for each in names_in(hook)):
            found.setdefault(name, []).append(is_final)
    return found


def names_in(hook: Hook) -> Iterator[tuple[str, bool]]:
    if hook.book is not None:
        yield from ((rule["name"], rule.get("final", False)) for rule in hook.rules)
        return
    yield hook.name, hook.is_final
    of_guard = [*RULES, "unknown", *(rule for pack in PACKS.values() for rule in pack)]
    for rule in {"guard": of_guard, "lock": lock.RULES}.get(hook.use or "", []):
        yield f"{hook.name}/{rule}", hook.is_final or (hook.use == "lock" and rule in lock.FINAL_RULES)


def _refuse_old_runtime(path: str, is_users: bool) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as runtime:
            if "hookonce/_person/__init__.py" not in runtime.namelist():
                raise CannotDo(f"{path} knows no pauses. Run: hookonce sync --upgrade{' --user' * is_users}")
