"""The table of `hookonce check`: a line for each agent, and under it each text once."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator, Sequence

from rich.text import Text

from hookonce._cli.report import plain, print_line, print_table
from hookonce._generated.samples import NAMES
from hookonce.testing import Result, Results

WIDTH = 100
LONGEST_TEXT = 600
LABEL_WIDTH = 9
COLOURS = {"approve": "green", "block": "red", "halt": "red", "unknown": "magenta"}


def print_results(title: str, results: Results, expected: Sequence[str]) -> None:
    print_line(textwrap.shorten(title, WIDTH, placeholder=" …") if len(title) > WIDTH else title, "bold")
    print_line()
    has_deciders = any(result.decided_by for result in results)
    rows = [[*_row(result, expected), *[", ".join(result.decided_by)] * has_deciders] for result in results]
    print_table(["Agent", "Sends", "Reads", "Would", "   Time", *["Decided by"] * has_deciders], rows)
    notes: dict[tuple[str, str], list[str]] = {}
    for result in results:
        for note in _notes(result):
            notes.setdefault(note, []).append(result.agent)
    if notes or results.absent:
        print_line()
    for (label, text), agents in sorted(notes.items(), key=lambda note: (note[0][0] != "Failed", -len(note[1]))):
        _print_note(label, text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + " …")
        if len(agents) < len(results):
            _print_note("", f"({_names(agents)})", "dim")
    if results.absent:
        _print_note("Left out", f"{_names(results.absent)}: no payload of this kind is known.", "dim")


def _row(result: Result, expected: Sequence[str]) -> list[str | Text]:
    would = plain(f"{result.asked} → " if result.asked else "", "yellow")
    would.append(result.action, "bold " + COLOURS.get(result.action, "cyan"))
    if result.error:
        would.append(" (failed)", "red")
    if expected and not result.does(*expected):
        would.append(" ✗", "bold red")
    sent = result.event.native_event or result.event.event
    milliseconds = plain(f"{result.seconds * 1000:4.0f} ms", "dim")
    return [_names([result.agent]), plain(sent, "dim"), result.form, would, milliseconds]


def _notes(result: Result) -> Iterator[tuple[str, str]]:
    if result.error:
        yield "Failed", result.error
    else:
        said = {"Message": result.message, "Context": result.context, "Output": result.output, "Notice": result.notice}
        yield from ((label, str(text).strip()) for label, text in said.items() if text)
    if result.input:
        yield "Input", json.dumps(result.input, ensure_ascii=False)
    yield from (("Warning", warning) for warning in result.warnings)


def _print_note(label: str, text: str, style: str = "") -> None:
    width = WIDTH - LABEL_WIDTH - 1
    lines = [part for line in text.split("\n") for part in textwrap.wrap(line, width, break_on_hyphens=False)]
    for number, line in enumerate(lines):
        print_line(f"{'' if number else label:{LABEL_WIDTH}} {line}", style or ("red" if label == "Failed" else ""))


def _names(agents: Sequence[str]) -> str:
    return ", ".join(NAMES.get(agent, agent) for agent in dict.fromkeys(agents))
