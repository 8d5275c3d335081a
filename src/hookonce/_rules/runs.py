"""The programs of a call as rules see them: also a script, a module, and what runs in a container."""

from __future__ import annotations

from hookonce import paths
from hookonce.shell import Program, Word, programs
from hookonce.shell._choices import Allowance
from hookonce.shell._inline_code import inline_scripts
from hookonce.shell._limits import LIMITS
from hookonce.shell._model import plain_name_of
from hookonce.shell._reading import shared_programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce import HookEvent

# fmt: off
STARTERS = {
    "python", "py", "node", "ruby", "php", "perl", "bash", "sh", "zsh", "tsx", "ts-node", "source", ".", "pnpm", "yarn",
    "bun", "npm", "docker", "podman", "nerdctl", "docker-compose", "podman-compose", "kubectl", "oc", "heroku", "sail",
    "microk8s", "minikube", "k3s", "k0s",
}
# fmt: on
STEPS_PER_START = 200
DEEPEST_START = 16


class Run:
    """`names` are all that the program goes by. Without `is_certain`, the text only suggests that it runs."""

    def __init__(self, program: Program, is_certain: bool, starter: Run | None = None) -> None:
        self.program = program
        self.outermost: Program = starter.outermost if starter else program
        """The one that the shell's reader gave."""
        self.is_certain = is_certain and bool(program.name)
        self.names = _names_of(program)


class Runs:
    def __init__(self, event: HookEvent, cwd: str) -> None:
        self.variables = paths.known_variables(cwd)
        self.all: list[Run] = []
        self._allowance = Allowance()
        for script in event.commands:
            self._read(script, event.shell, cwd, is_surely_shell=True)
        if event.tool == "mcp":
            from hookonce.paths._tool_arguments import mcp_commands

            for script, shell, folder in mcp_commands(event.input or {}, cwd):
                self._read(script, shell, folder, is_surely_shell=False)

    @property
    def is_past_limit(self) -> bool:
        return self._allowance.is_used_up

    def of(self, program: Program) -> list[Run]:
        return list(self._with_started(Run(program, True), 0))

    def _read(self, script: str, shell: str | None, folder: str, is_surely_shell: bool) -> None:
        self._allowance.grow(len(script))
        found = shared_programs(script, shell, folder, self.variables)
        self.all += [run for program in found for run in self.of(program)]
        if is_surely_shell and any(program.unknown and not program.argv for program in found):
            from hookonce._rules.starters import guessed_programs

            self.all += [Run(program, False) for program in guessed_programs(script, Word(folder), self._allowance)]

    def _with_started(self, run: Run, depth: int) -> Iterator[Run]:
        program = run.program
        if program.unknown in LIMITS:
            self._allowance.give_up()
        if program.argv:
            yield run
        started = [(script, False) for script in inline_scripts(program)]
        if not STARTERS.isdisjoint(run.names):
            from hookonce._rules.starters import started_script

            started += [(script, run.is_certain) for script in [started_script(program, run.names)] if script]
        for script, is_certain in started:
            if depth == DEEPEST_START or not self._allowance.covers(STEPS_PER_START + len(script)):
                return self._allowance.give_up()
            for inner in programs(script, cwd=program.folder, env=self.variables):
                inner.stdin = inner.stdin or program.stdin
                yield from self._with_started(Run(inner, is_certain, run), depth + 1)


def _names_of(program: Program) -> set[str]:
    if not program.argv:
        return set()
    if not program.name:  # `$KUBECTL` and `$(which kubectl)` say what they are
        return set("".join([x if x.isalnum() or x == "-" else " " for x in program.argv[0].lower()]).split())
    # PowerShell's `rm` is `Remove-Item`, `pip3.12` is `pip`, and `npx` takes `prisma@6`.
    names = {program.plain_name, plain_name_of(program.argv[0]).partition("@")[0]}
    return names | {name.rstrip("0123456789.") or name for name in names}
