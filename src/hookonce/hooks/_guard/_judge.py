"""Applying the rules to each program of a call."""

from __future__ import annotations

from hookonce.hooks._guard._code import OPENERS, Code, downloads, evaluates, upstream
from hookonce.hooks._guard._files import deletes, device_writes, permission_changes
from hookonce.hooks._guard._findings import ADVICE, Finding, PastLimit
from hookonce.hooks._guard._git import git_findings, may_be_git_alias
from hookonce.hooks._guard._made_files import MadeFiles, file_name
from hookonce.hooks._guard._places import Places
from hookonce.hooks._guard._unknown import (
    guessed_scripts,
    guesses,
    hidden_commands,
    is_another_language,
    is_for_another_shell,
    is_tool_setup,
    may_be_any_command,
)
from hookonce.hooks._guard._variants import variants
from hookonce.shell import Program, Word
from hookonce.shell._choices import Allowance, has_too_many_values
from hookonce.shell._inline_code import has_inline_calls
from hookonce.shell._limits import LIMITS
from hookonce.shell._reading import shared_programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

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
        self._made = MadeFiles(self._is_download, self._allowance)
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
        found = shared_programs(script, shell, folder, self._places.variables)
        wrappers = {program.wrapper for program in found}
        for program in found:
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
            if program not in wrappers:
                yield from self._guessed(program, hidden_commands(program, self._allowance))
            self._made.note(program)

    def _guessed(self, program: Program, commands: Iterable[Program]) -> Iterator[Finding]:
        """Only a guess that would be harmful for certain is worth a question."""
        found = [each for command in commands for each in self._known(command) if each.is_certain]
        yield from (Finding(each.rule, program, f"perhaps {each.deed}", False) for each in found)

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
        if may_be_git_alias(program):
            yield from self._stored_alias(program)

    def _stored_alias(self, program: Program) -> Iterator[Finding]:
        """The model cannot write the person's alias more plainly, so only what is known of it counts."""
        from hookonce.hooks._guard._git_aliases import aliased_scripts

        for script in aliased_scripts(program, self._places, self._allowance):
            found = self._inner(script, None, program)
            yield from (each for each in found if each.is_certain or isinstance(each, PastLimit))

    def _code(self, program: Program) -> Iterator[Finding]:
        code = Code(program)
        name = file_name(code.file or "")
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
        elif downloaded := self._download_run_by(program, code):
            yield Finding("download", program, f"runs {downloaded} as soon as it is downloaded", False)
        elif text := self._made.take_text(name):
            yield from self._written_script(program, code, text)
        elif copied := self._made.copied_programs.pop(name, None):
            yield from self._guessed(program, [Program([Word(copied), *program.argv[1:]], program.folder)])
            self._made.copied_programs[name] = copied
        yield from self._inline(program, program)

    def _download_run_by(self, program: Program, code: Code) -> str:
        name = file_name(code.file or program.name)
        if name not in self._made.downloaded:
            return ""
        is_argument = code.file is not None and code.file is not program.argv[0]
        is_script = code.file is not None and "." in name and name.rpartition(".")[2] in SCRIPT_ENDINGS
        is_started = "/" in program.argv[0].replace("\\", "/") or name in self._made.executable
        # Installing a tool ends with asking for its version.
        is_tried = program.argv[1:2] in (["--version"], ["version"], ["--help"])
        return name if is_argument or is_script or (is_started and not is_tried) else ""

    def _written_script(self, program: Program, code: Code, text: str) -> Iterator[Finding]:
        first_line = text.partition("\n")[0] if text.startswith("#!") and code.file is program.argv[0] else ""
        names = [word for word in first_line[2:].split() if file_name(word) != "env" and not word.startswith("-")]
        runner = Program([Word(each) for each in names[:1]] or program.argv[:1], program.folder)
        runner.stdin = Word(text)
        if Code(runner).is_interpreter:
            yield from self._inline(runner, program)
        elif code.is_shell or code.file is program.argv[0]:
            yield from self._inner(text, SHELLS_BY_ENDING.get(file_name(code.file or "").rpartition(".")[2]), program)

    def _inline(self, interpreter: Program, program: Program) -> Iterator[Finding]:
        """Code is searched and not parsed, so what is found in it is never certain."""
        if not has_inline_calls(interpreter):
            return
        from hookonce.shell._inline_calls import calls_in

        if not self._allowance.covers(sum(map(len, interpreter.argv)) + len(interpreter.stdin or "")):
            return
        calls = calls_in(interpreter)
        for tree in calls.trees:
            yield from self._perhaps(f"rm -r -- {tree}", None, program)
        for script in calls.lines:
            for shell in [None, "cmd"] if self._places.is_on_windows else [None]:
                yield from self._perhaps(script, shell, program)

    def _perhaps(self, script: str, shell: str | None, runner: Program) -> Iterator[Finding]:
        for each in self._inner(script, shell, runner):
            if isinstance(each, PastLimit):
                yield each
            elif each.is_certain:
                yield Finding(each.rule, runner, each.deed, False)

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
                for script in guessed_scripts(program):
                    yield from self._perhaps(script, None, program)
        elif (code := Code(program)).is_shell:
            # A download is its own rule's to report.
            yield from () if code.text and (is_tool_setup(code.text) or self._is_download(code.text)) else [doubt]
        elif self._is_download(program.stdin):
            yield Finding("download", program, "runs a download unread")
        else:
            yield doubt
