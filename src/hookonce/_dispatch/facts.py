"""A call's programs and files in the wire form, for hooks in any language."""

from __future__ import annotations

import sys

from hookonce._core.facts import FACTS_VARIABLE, call_of_facts
from hookonce._core.values import present
from hookonce._json_text import to_json
from hookonce._sdk.event import HookEvent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object
    from hookonce.shell import Program

# With a longer variable, the system would not start the program.
LONGEST_VARIABLE = 30_000 if sys.platform == "win32" else 120_000
MOST_FACTS = 10_000


def facts_of(wire: Object) -> Object:
    """`programs` and `touched`. Neither, if they cannot all be told."""
    if "tool" not in wire:
        return {"programs": [], "touched": []}
    from hookonce.paths import known_variables
    from hookonce.paths._touched import Touches

    touches = Touches(HookEvent(wire))
    programs: list[Program] = []
    for script in wire["commands"]:
        from hookonce.shell._reading import shared_programs

        programs += shared_programs(script, wire.get("shell"), touches.cwd, known_variables(touches.cwd))
    if not touches.is_complete or len(programs) + len(touches.files) > MOST_FACTS:
        return {}
    return {
        "programs": [_wire_form(program) for program in programs if program.argv or program.unknown],
        "touched": [
            {"path": str(file.path), "access": file.access, "isTree": file.is_tree, "isCertain": file.is_certain}
            for file in touches.files
        ],
    }


def _wire_form(program: Program) -> Object:
    is_certain = program.unknown is None and all(word.is_known for word in program.argv)
    words = {"name": program.plain_name, "argv": [str(word) for word in program.argv], "folder": str(program.folder)}
    return present({**words, "isCertain": is_certain, "unknown": program.unknown})


def facts_variable(wire: Object, facts: Object) -> dict[str, str]:
    text = to_json({"call": call_of_facts(wire), **facts})
    return {FACTS_VARIABLE: text} if facts and len(text) <= LONGEST_VARIABLE else {}
