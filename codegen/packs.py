"""The guard's packs, checked and indexed, so that a hook reads no TOML."""

from __future__ import annotations

from pathlib import Path

from codegen import GENERATED, BuildError
from codegen.__main__ import main
from hookonce._project import SetupError, keys
from hookonce._project.packs import written_packs
from hookonce._project.rule_books import book_of

HEAD = f'''# {GENERATED}
"""The packs in hooks/packs: each one's rules by name, and all of them as one book."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

'''


def generated_files(root: Path) -> dict[str, str]:
    try:
        packs = written_packs()
    except SetupError as error:
        raise BuildError(str(error)) from None
    rules = [
        {"pack": pack, **{key: value for key, value in rule.items() if key not in (*keys.EXAMPLES, "file")}}
        for pack, own in packs.items()
        for rule in own
    ]
    book = book_of(rules)
    lines = [
        "PACKS: dict[str, tuple[str, ...]] = {",
        *(f"    {pack!r}: {tuple(rule['name'] for rule in own)!r}," for pack, own in packs.items()),
        "}",
        "BOOK: dict[str, Any] = {",
        "    'rules': [",
        *(f"        {text!r}," for text in book.pop("rules")),
        "    ],",
        *(f"    {key!r}: {_constant(index)!r}," for key, index in book.items()),
        "}",
    ]
    return {"src/hookonce/_generated/packs.py": HEAD + "\n".join(lines) + "\n"}


def _constant(value: object) -> object:
    """A tuple is loaded whole, where a list is built at each start."""
    if isinstance(value, dict):
        return {key: _constant(each) for key, each in value.items()}
    return tuple(map(_constant, value)) if isinstance(value, list) else value


if __name__ == "__main__":
    main(generated_files)
