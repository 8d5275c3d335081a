"""The conditions on what a program is given: `input`, `input_from` and `input_files`."""

from __future__ import annotations

from hookonce import paths
from hookonce.shell._choices import Allowance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from hookonce import HookEvent
    from hookonce._json_text import Object
    from hookonce._rules.runs import Run, Runs
    from hookonce.paths import TouchedFile
    from hookonce.shell import Program, Word

PRINTERS = ("echo", "printf", "yes", "write-output")
STEPS_PER_FEEDER = 20


class Inputs:
    def __init__(self, event: HookEvent, root: str, runs: Runs) -> None:
        self._root = root
        self._runs = runs
        self._allowance = Allowance()
        self._allowance.grow(sum(map(len, event.commands)))
        self._files: dict[Program, list[TouchedFile]] = {}
        self._writers: dict[str, list[Program]] | None = None
        self._feeders: dict[Program, list[Program]] = {}
        self._patterns: dict[str, paths.Patterns] = {}

    def fit(self, rule: Object, run: Run, is_command: Callable[[Object, Run, list[str]], bool]) -> bool | None:
        feeders = self._feeders_of(run.outermost)
        verdicts: list[bool | None] = []
        if "input_from" in rule:
            fed_by = (each for feeder in feeders for each in self._runs.of(feeder))
            verdicts.append(any(is_command(rule, each, words) for each in fed_by for words in rule["input_from"]))
        if "input" in rule:
            verdicts.append(_has_input(run.program, feeders, rule["input"]))
        if "input_files" in rule:
            verdicts.append(self._reads(rule, [run.outermost, *feeders]))
        if False in verdicts:
            return None if self._allowance.is_used_up else False
        return None if None in verdicts else True

    def _feeders_of(self, program: Program) -> list[Program]:
        """Whose output reaches it, at any distance: by a pipe, a substitution, or a file that the call writes."""
        if program not in self._feeders:
            found, waiting = {program: True}, [program]
            while waiting and self._allowance.covers(STEPS_PER_FEEDER + len(waiting[-1].argv)):
                for feeder in self._nearest_feeders(waiting.pop()):
                    waiting += [] if feeder in found else [feeder]
                    found[feeder] = True
            self._feeders[program] = list(found)[1:]
        return self._feeders[program]

    def _nearest_feeders(self, program: Program) -> Iterator[Program]:
        words = [*program.argv, *(each.target for each in program.redirects), *filter(None, [program.stdin])]
        yield from (source for word in words for value in word.values() for gap in value.gaps for source in gap.sources)
        if len(self._runs.all) > 1:
            if self._writers is None:
                self._writers = {}
                for writer in dict.fromkeys(run.outermost for run in self._runs.all):
                    for file in (file for file in self._files_of(writer) if file.access == "write"):
                        self._writers.setdefault(file.path, []).append(writer)
            for file in (file for file in self._files_of(program) if file.access == "read"):
                writers = self._writers.get(file.path, [])
                yield from writers if self._allowance.covers(len(writers)) else []

    def _files_of(self, program: Program) -> list[TouchedFile]:
        from hookonce.paths._touched import program_files

        if program not in self._files:
            self._files[program] = program_files(program)
        return self._files[program]

    def _reads(self, rule: Object, programs: list[Program]) -> bool | None:
        files = [file for program in programs for file in self._files_of(program) if file.access == "read"]
        if files and rule["name"] not in self._patterns:
            self._patterns[rule["name"]] = paths.Patterns(rule["input_files"], self._root)
        verdicts = [self._patterns[rule["name"]].reaches(file) for file in files]
        return True if True in verdicts else None if None in verdicts else False


def _has_input(program: Program, feeders: list[Program], patterns: list[str]) -> bool:
    import re

    words: list[Word] = [*program.argv[1:], *filter(None, [each.stdin for each in [program, *feeders]])]
    words += [word for feeder in feeders if feeder.plain_name in PRINTERS for word in feeder.argv[1:]]
    texts = [value.replace("\r\n", "\n") for word in words for value in word.values()]
    return any(re.search(pattern, text, re.MULTILINE) for pattern in patterns for text in texts)
