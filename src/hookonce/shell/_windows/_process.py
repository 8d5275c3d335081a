"""What following PowerShell and following cmd have in common: the environment, paths, and starting programs."""

from __future__ import annotations

from hookonce.shell._builtins import FOLDER
from hookonce.shell._follower import Follower, Surroundings
from hookonce.shell._starts import launches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hookonce.shell._launch import Launch
    from hookonce.shell._model import Program, Word

# The environment is kept among the variables, under this and each name in upper case.
ENV = "env:"


class WindowsFollower(Follower):
    def _inherit(self, env: Mapping[str, str]) -> None:
        self.variables = {ENV + name.upper(): value for name, value in env.items()}

    def _environment(self) -> dict[str, str]:
        self.budget.spend(len(self.variables))
        return {name[len(ENV) :]: value for name, value in self.variables.items() if name.startswith(ENV)}

    def exported_value(self, name: str) -> Word | None:
        return self.word_of(self.variables[ENV + name]) if ENV + name in self.variables else None

    def with_slashes(self, path: str) -> str:
        return path.replace("\\", "/")

    def _current_folder(self, variables: dict[str, str]) -> str:
        """As the shell would print it."""
        folder = variables[FOLDER]
        return folder.replace("/", "\\") if folder[1:2] == ":" or folder.startswith("//") else folder

    def _percent_value(self, name: str) -> str:
        key = ENV + name.upper()
        return self.variables[key] if key in self.variables else self.gap(f"%{name}%")

    def _with_percents_filled(self, text: str) -> str:
        pieces = text.split("%")
        if len(pieces) % 2 == 0:
            pieces[-2:] = ["%".join(pieces[-2:])]
        filled = [self._percent_value(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
        self.budget.spend(sum(map(len, filled)))
        return "".join(filled)

    def _follow_launch(self, launch: Launch, program: Program) -> None:
        self._hand_over(launch, launch.shell or ("sh" if launch.script is not None else program.shell))

    def _start(self, program: Program, started: list[Launch] | None = None) -> list[Program]:
        """Follow what the program starts, by default as a wrapper. Gives the programs whose output its own is."""
        # Windows has a `timeout` and a `time` that start nothing.
        is_own_tool = program.name in ("timeout", "time") and not any(map(str.isalpha, program.argv[2:]))
        if started is None:
            started = [] if is_own_tool else launches(program, self)
        writers: list[Program] = []
        outer = self._around
        self._around = Surroundings(program.stdin, writers, program.redirects, program)
        with self.budget:
            self._follow_launches(started, program)
        self._around = outer
        return writers or [program]
