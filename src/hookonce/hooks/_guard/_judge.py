"""Applying the rules to each program of a call."""

from __future__ import annotations

from hookonce.hooks._guard._code import (
    DELETING_CALLS,
    OPENERS,
    RUNNING_CALLS,
    Code,
    downloaded_names,
    downloads,
    evaluates,
    literal_arguments,
    upstream,
    written_text,
)
from hookonce.hooks._guard._files import deletes, device_writes, permission_changes, written_files
from hookonce.hooks._guard._findings import ADVICE, Finding
from hookonce.hooks._guard._git import git_findings
from hookonce.hooks._guard._places import Places
from hookonce.hooks._guard._unknown import guesses, is_for_another_shell, is_tool_setup, may_be_any_command
from hookonce.paths import resolve
from hookonce.shell import Program, Word, programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from hookonce import HookEvent

RULES = [rule for rule in ADVICE if rule != "unknown"]
SHELLS_BY_ENDING = {"ps1": "powershell", "psm1": "powershell", "bat": "cmd", "cmd": "cmd"}
SCRIPT_ENDINGS = ("sh", "py", "vbs", "hta", "msi", "exe", *SHELLS_BY_ENDING)
MOST_INNER_SCRIPTS = 32
MOST_VARIANTS = 64
LONGEST_KEPT = 100_000


class Guard:
    def __init__(self, event: HookEvent, skipped: Sequence[str], allowed: Sequence[str], protected: Sequence[str]):
        self._event = event
        self._skipped = skipped
        self._protected = protected
        self._places = Places(event, allowed)
        self._not_downloads: set[Program] = set()
        # The files that the call has written so far, by their last names.
        self._downloaded: set[str] = set()
        self._written: dict[str, Word] = {}
        self._inner_scripts = 0

    def findings(self) -> list[Finding]:
        folder = self._event.cwd or self._places.root
        found = [each for script in self._event.commands for each in self._script(script, self._event.shell, folder)]
        if self._places.is_exhausted:
            found.append(Finding("unknown", Program([], Word()), "cannot be checked: it names too many paths", False))
        return [finding for finding in found if finding.rule not in self._skipped]

    def _script(self, script: str, shell: str | None, folder: str) -> Iterator[Finding]:
        for program in programs(script, shell, cwd=folder, env=self._places.variables):
            for variant in _variants(program):
                yield from self._known(variant)
            if program.unknown:
                yield from self._unknown(program, program.unknown)
            elif is_for_another_shell(program):
                yield Finding("unknown", program, "cannot be checked: it is for a Windows shell", False)
            self._note_files(program)

    def _known(self, program: Program) -> Iterator[Finding]:
        yield from deletes(program, self._places)
        yield from git_findings(program, self._places, self._protected)
        yield from device_writes(program, self._places)
        yield from permission_changes(program, self._places)
        yield from self._code(program)

    def _code(self, program: Program) -> Iterator[Finding]:
        code = Code(program)
        file_name = _file_name(code.file or "")
        ending = file_name.rpartition(".")[2]
        is_evaluated = code.text is not None and evaluates(code.text)
        # In `sh -c "echo $(curl …)"` the download is an argument.
        is_whole = code.text is not None and not any(isinstance(part, str) and part.strip() for part in code.text.parts)
        is_remote = program.plain_name in OPENERS and "://" in (code.file or "")
        if (
            is_remote
            or (is_whole and self._is_download(code.text))
            or (is_evaluated and self._is_download(program.stdin))
        ):
            yield Finding("download", program, "runs a download unread")
        elif file_name in self._downloaded and (code.is_shell or ending in SCRIPT_ENDINGS):
            yield Finding("download", program, f"runs {file_name} as soon as it is downloaded", False)
        elif file_name in self._written:
            text = self._written.pop(file_name)
            is_script = code.is_shell or (code.file is program.argv[0] and "python" not in text.partition("\n")[0])
            yield from self._inner(text, SHELLS_BY_ENDING.get(ending), program) if is_script else ()
        elif code.text is not None and not code.is_shell:
            for path in literal_arguments(code.text, DELETING_CALLS):
                tree = Word(resolve(path, self._event.cwd) if path.startswith("~") else path)
                remover = Program([Word("rm"), Word("-r"), Word("--"), tree], program.folder)
                yield from (Finding("delete", program, each.deed, False) for each in deletes(remover, self._places))
            for script in literal_arguments(code.text, RUNNING_CALLS):
                shells = [None, "cmd"] if self._places.is_on_windows else [None]
                found = [each for shell in shells for each in self._inner(script, shell, program) if each.is_certain]
                yield from (Finding(each.rule, program, each.deed, False) for each in found)

    def _inner(self, script: str, shell: str | None, runner: Program) -> Iterator[Finding]:
        self._inner_scripts += 1
        if self._inner_scripts > MOST_INNER_SCRIPTS:
            yield Finding("unknown", runner, "cannot be checked: it runs too many scripts", False)
            return
        for place in self._places.of(Word("."), runner.folder)[:4]:
            yield from self._script(script, shell, place.path if place.is_certain else "/")

    def _is_download(self, word: Word | None) -> bool:
        seen = self._not_downloads
        for source in upstream(word, seen):
            if downloads(source):
                self._not_downloads = set()
                return True
        return False

    def _unknown(self, program: Program, reason: str) -> Iterator[Finding]:
        doubt = Finding("unknown", program, f"cannot be checked: {reason}", False)
        if not program.argv:
            yield doubt
        elif not program.plain_name:
            is_fed = program.argv[1:2] in ([], ["-"], ["-s"]) and self._is_download(program.stdin)
            if is_fed or self._is_download(program.argv[0]):
                yield Finding("download", program, "runs a download unread")
            elif may_be_any_command(program):
                yield doubt
            else:
                found = [each for guess in guesses(program) for each in self._known(guess)]
                yield from (Finding(each.rule, program, f"perhaps {each.deed}", False) for each in found)
        elif (code := Code(program)).is_shell:
            # A download is its own rule's to report.
            yield from () if code.text and (is_tool_setup(code.text) or self._is_download(code.text)) else [doubt]
        elif self._is_download(program.stdin):
            yield Finding("download", program, "runs a download unread")
        else:
            yield doubt

    def _note_files(self, program: Program) -> None:
        names = list(filter(None, map(_file_name, written_files(program))))
        text = written_text(program) if names else None
        if downloads(program) or self._is_download(text):
            self._downloaded.update(names, filter(None, map(_file_name, downloaded_names(program))))
        elif text is not None:
            is_added = program.plain_name == "add-content" or any(each.operator == ">>" for each in program.redirects)
            for name in names:
                before = self._written.get(name, "") if is_added else ""
                self._written[name] = Word(f"{before}\n{text}" if before and len(before) < LONGEST_KEPT else text)


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


def _variants(program: Program) -> list[Program]:
    """The program with each choice made that a loop or a branch leaves. Of too many, each value comes once."""
    columns = [word.values() for word in program.argv]
    longest = max(map(len, columns), default=1)
    if longest == 1:
        return [program]
    rows: list[list[Word]] = [[]]
    for values in columns:
        if len(rows) * len(values) > MOST_VARIANTS:
            rows = [[each[index % len(each)] for each in columns] for index in range(longest)]
            break
        rows = [row if len(values) == 1 else row.copy() for row in rows for _ in values]
        for index, row in enumerate(rows):
            row.append(values[index % len(values)])
    variants = [type(program)(row, program.folder) for row in rows]
    for variant in variants:
        variant.redirects, variant.stdin = program.redirects, program.stdin
    return variants
