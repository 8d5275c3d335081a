"""The tables as Rust arrays, which sdks/rust/src/values/table.rs reads in place.

Nothing is decoded at run time, so one more agent costs the others nothing. Equal values are stored once, so a
dialect that builds on another adds only its differences. Indexes, unlike pointers, need no relocation at start.
"""

from __future__ import annotations

import json
import textwrap
from collections.abc import Mapping
from typing import Any

from codegen import GENERATED, BuildError

MOST_INDEXES = 0xFFFF


class _Pool:
    def __init__(self) -> None:
        self.nodes: dict[str, int] = {}
        self.members: list[int] = []
        self.text = bytearray()
        self._known: dict[str, int] = {}

    def index_of(self, value: Any) -> int:
        spelling = json.dumps(value)
        if spelling not in self._known:
            node = self._node(value)
            self._known[spelling] = self.nodes.setdefault(node, len(self.nodes))
        return self._known[spelling]

    def _node(self, value: Any) -> str:
        if value is None or isinstance(value, bool):
            return "Null" if value is None else f"Bool({json.dumps(value)})"
        if isinstance(value, dict):
            return f"Dict({self._members([each for pair in value.items() for each in pair])})"
        if isinstance(value, list):
            return f"List({self._members(value)})"
        if isinstance(value, float):
            raise BuildError(f"the tables have the number {value}, and the core takes only whole ones")
        return f"{'Text' if isinstance(value, str) else 'Int'}({self._text(str(value).encode())})"

    def _members(self, values: list[Any]) -> str:
        indexes = [self.index_of(each) for each in values]
        self.members += indexes
        return f"{len(self.members) - len(indexes)},{len(self.members)}"

    def _text(self, text: bytes) -> str:
        if text not in self.text:
            self.text += text
        start = self.text.index(text)
        return f"{start},{start + len(text)}"


def rust_text(text: str) -> str:
    plain = (letter if " " <= letter <= "~" and letter not in '"\\' else f"\\u{{{ord(letter):x}}}" for letter in text)
    return '"' + "".join(plain) + '"'


def rust_tables(tables: Mapping[str, Any]) -> dict[str, str]:
    pool = _Pool()
    functions = [
        f"pub fn {name}() -> Value {{ Value::of_node({pool.index_of(each)}) }}" for name, each in tables.items()
    ]
    if max(len(pool.nodes), len(pool.members), len(pool.text)) > MOST_INDEXES:
        raise BuildError("the tables have outgrown the 16-bit indexes of sdks/rust/src/values/table.rs")
    text = pool.text.decode()
    head = [
        f"// {GENERATED}",
        "//! The agents' tables and the core's constants.",
        "#![allow(non_snake_case, dead_code)]\n",
        "use crate::values::value::Value;\n",
    ]
    lines = [
        f"// {GENERATED}",
        "//! The values of tables.rs, as arrays that are read in place.\n",
        "use Node::*;\n",
        "/// The numbers are a range of `TEXT` or of `MEMBERS`. A dict's members are its keys and items in turn.",
        "#[allow(dead_code)] // the data need not have every kind",
        "#[derive(Clone, Copy)]",
        "pub enum Node { Null, Bool(bool), Int(u16, u16), Text(u16, u16), List(u16, u16), Dict(u16, u16) }",
        f"\npub static NODES: [Node; {len(pool.nodes)}] = [",
        _rows(list(pool.nodes)),
        f"];\n\npub static MEMBERS: [u16; {len(pool.members)}] = [",
        _rows(list(map(str, pool.members))),
        "];\n\npub static TEXT: &str = concat!(",
        *(f"    {rust_text(text[start : start + 110])}," for start in range(0, len(text), 110)),
        ");\n",
    ]
    return {"tables.rs": "\n".join([*head, *functions, ""]), "nodes.rs": "\n".join(lines)}


def _rows(items: list[str]) -> str:
    return textwrap.fill(", ".join(items), 120, initial_indent="    ", subsequent_indent="    ")
