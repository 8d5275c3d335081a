"""What `lock` watches of each agent, as a module that loads fast."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from codegen import GENERATED
from codegen.config_model import Config
from codegen.data import Data
from codegen.model import AgentFile
from codegen.python_tables import table_literal

HEAD = f'''# {GENERATED}
"""What `lock` watches of each agent, from agents/*.toml."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object
'''
FILES_ARE = """\
# By path. A file with `keys` holds other settings too, and any other is watched whole. Its agent takes `comments`,
# and needs values of these `kinds`. `moved_by` and `windows_folders` say where else it may be."""
STARTS_ARE = "# By program, the `arguments` and `variables` that start it without hooks. If it `is_launched`, any do."


def lock_tables(data: Data) -> str:
    files: dict[str, dict[str, Any]] = {}
    starts = {}
    for agent, file in ((agent, data.agents[agent]) for agent in data.agents if agent in data.listings):
        config = file.config
        for path, key in _watched(file):
            known = files.setdefault(path, {"keys": [], **_place(path, config)})
            known["keys"] += [key] * (key not in known["keys"])
        for each in config.locked:
            for path in each.files if each.kinds else []:
                files[path]["kinds"] = each.kinds
        start = {"arguments": config.off_arguments, "variables": [*config.off_variables, *config.moved_by]}
        start.update({"is_launched": True} if file.bridge and file.bridge.launched else {})  # type: ignore[dict-item]
        # A package runner names the program by its package, which is mostly the agent's id.
        names = [config.program, *[agent] * ("-" in agent)]
        starts.update({name: start for name in names if name})
    files = {path: _whole(known) if [] in known["keys"] else known for path, known in files.items()}
    tables = [(FILES_ARE, "FILES", files), (STARTS_ARE, "STARTS", starts)]
    return HEAD + "".join(
        f"\n{about}\n{name}: dict[str, Object] = {table_literal(table)}\n" for about, name, table in tables
    )


def _whole(known: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in known.items() if key in ("moved_by", "windows_folders")}


def _place(path: str, config: Config) -> dict[str, Any]:
    place: dict[str, Any] = {"comments": "comments" in config.entry.takes or path.startswith(".vscode/")}
    place.update(config.model_dump(include={"moved_by", "windows_folders"}) if path.startswith("~") else {})
    return {key: value for key, value in place.items() if value}


def _watched(file: AgentFile) -> Iterator[tuple[str, list[str]]]:
    """Each path, with a key in it. An empty key is the whole file."""
    config, bridge = file.config, file.bridge
    for each in [] if bridge else [*config.project, *config.user]:
        is_whole = each.needs or each.only_keys or each.key_is_optional or "hookonce" in each.path
        yield each.path, [] if is_whole else each.key
    for folder in filter(None, [bridge.project, bridge.user] if bridge else []):
        assert bridge is not None
        names = [""] if "hookonce" in folder else [f"/{name}" for name in [*bridge.files, bridge.hook_list]]
        yield from ((folder + name, []) for name in names)
    if bridge and bridge.scripts:
        yield from ((folder, []) for folder in (bridge.scripts.project, bridge.scripts.user))
    if config.enabling:
        yield config.enabling.file, config.enabling.key
    yield from ((path, []) for path in (config.managed.paths.values() if config.managed else []))
    for setting in [*config.switches, *(each for trust in config.trust for each in trust.taken)]:
        for path in (path for path in setting.files if not path.startswith("$")):
            steps = [*setting.under.get(path.rpartition("/")[2], []), *setting.key]
            yield path, ["*" if step.startswith("$") else step for step in steps]
    yield from ((path, key) for each in config.locked for path in each.files for key in each.keys)
