"""Installing into, and uninstalling from, whatever a config file holds. The first byte picks the agent."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from hookonce._documents import Document, json_text, toml_text, yaml_text  # noqa: F401 (for the coverage)
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.places import Scope
from hookonce._install.runtime import own_runtime
from hookonce._install.selection import native_events
from hookonce._install.survey import registry_of
from hookonce._project import SetupError

FILES = [
    ("gemini-cli", "~/.gemini/settings.json"),
    ("cursor", "~/.cursor/hooks.json"),
    ("droid", "~/.factory/hooks.json"),
    ("mistral-vibe", "~/.vibe/hooks.toml"),
    ("hermes", "~/.hermes/config.yaml"),
]
SEEDS = [
    b'\0\xef\xbb\xbf{\r\n\t// mine\r\n\t"hooks": {"BeforeTool": [{"hooks": [{"command": "//"}]} /* b */]}\r\n}',
    b'\1{"version": 1, "hooks": {"stop": [ ], "preToolUse": [{"command": "\\u00e9"}]}}\n',
    b"\2// nothing yet\n{}",
    b'\3# mine\n[[hooks]]\nname = "a" # b\ncommand = """\n[[hooks]]\n"""\n\n[other]\nx = [\n[1],\n]\n',
    b"\3hooks = [{name = 'a'},\n# b\n]",
    b"\4# mine\nmodel: &m {a: 1}\nplugins:\n  enabled:\n  - one # two\n  disabled: []\ntext: |\n  a\n",
    b"\4plugins: {enabled: [a, 'b'], x: }\n...\n",
    b"\4---\nplugins:\n  enabled:\n",
]


class InMemory(Changes):
    def __init__(self, files: dict[Path, bytes | None]) -> None:
        super().__init__(Scope("user", Path.home()))
        self.files = files
        self._at_first = dict(files)

    def fork(self) -> Changes:
        return InMemory(dict(self.files))

    def read(self, path: Path) -> bytes | None:
        return self.files.get(path)

    def write(self, path: Path, content: bytes | None) -> None:
        self.files[path] = content

    def changed(self) -> dict[Path, tuple[bytes | None, bytes | None]]:
        pairs = {path: (self._at_first.get(path), content) for path, content in self.files.items()}
        return {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}


def keeps(before: Any, after: Any) -> bool:
    """Whether everything is still there, and in its place."""
    if isinstance(before, dict):
        return keeps(list(before), list(after)) and keeps(list(before.values()), list(after.values()))
    if isinstance(before, list):
        return len(before) <= len(after) and all(map(keeps, before, after))
    return before is None or repr(before) == repr(after)


def round_trip(agent_id: str, name: str, content: bytes) -> None:
    """Raises SetupError if the file is refused."""
    agent = AGENTS[agent_id]
    path = InMemory({}).scope.path(agent.config, name)
    changes = InMemory({path: content})
    registry = registry_of(agent, changes)
    assert registry is not None
    events = native_events(agent, ["tool:before"])
    registry.register(events, own_runtime())
    installed = changes.changed()
    try:
        assert keeps(Document(path, content).value, Document(path, changes.read(path)).value)
        assert registry.own_files()
        assert registry.register(events, own_runtime()) == []
        assert changes.changed() == installed
        assert registry.register({}, own_runtime())
    except SetupError as error:
        raise AssertionError("what was installed cannot be uninstalled") from error
    assert changes.changed() == {}


def check(data: bytes) -> None:
    if not data or b"hookonce" in data:
        return
    agent, name = FILES[data[0] % len(FILES)]
    try:
        round_trip(agent, name, data[1:])
    except SetupError as error:
        # Only YAML and TOML have forms that are valid, and still too odd to edit.
        assert not (name.endswith(".json") and "would change" in str(error))  # noqa: PT017
