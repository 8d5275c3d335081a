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
from hookonce.hooks._guard._findings import ADVICE, Finding, PastLimit
from hookonce.hooks._guard._git import git_findings
from hookonce.hooks._guard._places import Places
from hookonce.hooks._guard._unknown import (
    guesses,
    is_another_language,
    is_for_another_shell,
    is_tool_setup,
    may_be_any_command,
)
from hookonce.hooks._guard._variants import variants
from hookonce.paths import resolve
from hookonce.shell import Program, Word, programs
from hookonce.shell._choices import Allowance, has_too_many_values
from hookonce.shell._limits import LIMITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from hookonce import HookEvent
    from hookonce.shell import Gap

RULES = [rule for rule in ADVICE if rule != "unknown"]
SHELLS_BY_ENDING = {"ps1": "powershell", "psm1": "powershell", "bat": "cmd", "cmd": "cmd"}
SCRIPT_ENDINGS = ("sh", "py", "vbs", "hta", "msi", "exe", *SHELLS_BY_ENDING)
PRINTERS = ("echo", "printf", "write-host", "write-output")
DEEPEST_SCRIPT = 32
STEPS_PER_SCRIPT = 100


class Guard:
    def __init__(self, event: HookEvent, skipped: Sequence[str], allowed: Sequence[str], protected: Sequence[str]):
        self._event = event
        self._skipped = skipped
        self._protected = protected
        self._allowance = Allowance()
        self._places = Places(event, allowed, self._allowance)
        self._not_downloads: set[Program | Gap] = set()
        # The files that the call has written so far, by their last names.
        self._downloaded: set[str] = set()
        self._written: dict[str, list[Word]] = {}
        self._depth = 0

    def findings(self) -> list[Finding]:
        folder = self._event.cwd or self._places.root
        found = list(self._of_mcp_call(folder)) if self._event.tool == "mcp" else []
        for script in self._event.commands:
            self._allowance.grow(len(script))
            found += self._script(script, self._event.shell, folder)
        if self._allowance.is_used_up:
            found.append(
                PastLimit("unknown", Program([], Word()), "cannot be checked: it has too many paths or values")
            )
        return [finding for finding in found if finding.rule not in self._skipped]

    def _of_mcp_call(self, cwd: str) -> Iterator[Finding]:
        from hookonce.paths._tool_arguments import mcp_commands

        for script, shell, folder in mcp_commands(self._event.input or {}, cwd):
            self._allowance.grow(len(script))
            found = list(self._script(script, shell, folder))
            # Doubts about text in another language mean nothing.
            is_shell = not any(is_another_language(each.program) for each in found)
            yield from (each for each in found if is_shell or each.rule != "unknown" or isinstance(each, PastLimit))

    def _script(self, script: str, shell: str | None, folder: str) -> Iterator[Finding]:
        for program in programs(script, shell, cwd=folder, env=self._places.variables):
            for variant in variants(program, [word.values() for word in program.argv], self._allowance):
                yield from self._known(variant)
            if program.plain_name not in PRINTERS and any(map(has_too_many_values, program.argv)):
                yield from self._with_any_value(program)
            if program.unknown in LIMITS:
                yield PastLimit("unknown", program, f"cannot be checked: {program.unknown}")
            elif program.unknown:
                yield from self._unknown(program, program.unknown)
            elif is_for_another_shell(program):
                yield Finding("unknown", program, "cannot be checked: it is for a Windows shell", False)
            self._note_files(program)

    def _with_any_value(self, program: Program) -> Iterator[Finding]:
        """Past the limit of a word's values, a harmful one is worth a question, and harmless ones are not."""
        columns = [self._allowance.values_of(word) for word in program.argv]
        for variant in variants(program, columns, self._allowance):
            yield from (PastLimit(each.rule, variant, each.deed) for each in self._known(variant))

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
            text = "\n".join(self._written.pop(file_name))
            is_script = code.is_shell or (code.file is program.argv[0] and "python" not in text.partition("\n")[0])
            yield from self._inner(text, SHELLS_BY_ENDING.get(ending), program) if is_script else ()
        elif code.text is not None and not code.is_shell:
            for path in literal_arguments(code.text, DELETING_CALLS):
                tree = Word(resolve(path, self._event.cwd) if path.startswith("~") else path)
                remover = Program([Word("rm"), Word("-r"), Word("--"), tree], program.folder)
                yield from (Finding("delete", program, each.deed, False) for each in deletes(remover, self._places))
            for script in literal_arguments(code.text, RUNNING_CALLS):
                shells = [None, "cmd"] if self._places.is_on_windows else [None]
                for each in [each for shell in shells for each in self._inner(script, shell, program)]:
                    if isinstance(each, PastLimit):
                        yield each
                    elif each.is_certain:
                        yield Finding(each.rule, program, each.deed, False)

    def _inner(self, script: str, shell: str | None, runner: Program) -> Iterator[Finding]:
        for place in self._places.of(Word("."), runner.folder):
            if self._depth == DEEPEST_SCRIPT or not self._allowance.covers(STEPS_PER_SCRIPT + len(script)):
                yield PastLimit("unknown", runner, "cannot be checked: it runs too many scripts")
                return
            self._depth += 1
            yield from self._script(script, shell, place.path if place.is_certain else "/")
            self._depth -= 1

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
                if not is_added:
                    self._written.pop(name, None)
                self._written.setdefault(name, []).append(text)


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()
