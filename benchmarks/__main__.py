"""Time whole hook processes: each SDK against an empty program, a hand-written hook and its peers."""

from __future__ import annotations

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import loads
from benchmarks.lineups import REALISTIC, python_lineup, sdk_lineup
from benchmarks.tenfold import tenfold
from benchmarks.timing import Figures, Program, compare, environment_of
from codegen import ROOT
from codegen.speed import figure_tables, save_figures
from sdks.tests.memory import peak_memory
from sdks.tests.packages import LANGUAGES

MEGABYTES = (1, 4, 16, 55)  # with its escapes, the last is just under the limit
GROWTH_ROUNDS = 3


def start_up(programs: list[Program], rounds: int) -> Iterator[Figures]:
    """A larger load gets fewer rounds: it takes longer, and varies less."""
    for load, call, share in [
        ("small", loads.small(), 1),
        ("passing", loads.passing(), 1),
        ("write", loads.write(100_000), 3),
        ("output", loads.tool_output(10 * loads.MEGABYTE), 10),
    ]:
        taking_part = [program for program in programs if load in program.loads]
        rows = compare(taking_part, load, call, max(rounds // share, 2)) if len(taking_part) > 1 else []
        yield from ({"load": load, **row} for row in rows)


def entry_memory(programs: list[Program]) -> Iterator[Figures]:
    call = loads.small()
    for program in (program for program in programs if program.env):
        peak = peak_memory(program.command, call.stdin, environment_of(call) | program.env)
        yield {"load": "peak", "program": program.name, "mb": round(peak / loads.MEGABYTE, 1)}


def growth(empty: Program, hook: Program) -> Iterator[Figures]:
    for size in MEGABYTES:
        call = loads.tool_output(size * loads.MEGABYTE)
        stdin, env = call.stdin, environment_of(call)
        extra_ms = compare([empty, hook], "output", call, GROWTH_ROUNDS)[1]["extra_ms"]
        extra_bytes = peak_memory(hook.command, stdin, env) - peak_memory(empty.command, b"", env)
        megabytes = len(stdin) / loads.MEGABYTE
        per_megabyte = {"ms_per_mb": round(extra_ms / megabytes, 1), "memory": round(extra_bytes / len(stdin), 1)}
        yield {"load": "growth", "mb": round(megabytes), **per_megabyte}


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev.py bench", description=__doc__)
    parser.add_argument("--language", action="append", choices=["python", *LANGUAGES], help="by default, all")
    parser.add_argument("--rounds", type=int, default=60, help="on the small payload")
    parser.add_argument("--save", action="store_true", help="keep the figures for the docs")
    arguments = parser.parse_args()
    for language in arguments.language or ["python", *LANGUAGES]:
        with tempfile.TemporaryDirectory() as name:
            title, programs = python_lineup(Path(name)) if language == "python" else sdk_lineup(language, Path(name))
            realistic = next(program for program in programs if program.name == REALISTIC)
            rows = [*start_up(programs, arguments.rounds), *entry_memory(programs), *growth(programs[0], realistic)]
            rows += tenfold(programs[0], Path(name)) if language == "python" and os.name != "nt" else []
        print(figure_tables(title, rows), flush=True)
        if arguments.save:
            save_figures(ROOT, title, rows)


if __name__ == "__main__":
    main()
