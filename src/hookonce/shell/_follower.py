"""Following a script's commands in order, with what is known of its variables: the part that all shells share.

A command is taken to succeed, unless it is a test. Where the script may go two ways, both are followed, and a
variable that they leave different has both values as its choices.
"""

from __future__ import annotations

from hookonce.shell._builtins import FOLDER, PARAMETERS, State
from hookonce.shell._expand import BREAK, without_marks
from hookonce.shell._limits import STEPS_PER_WORD, TOO_DEEP, BadSyntax, Unreadable
from hookonce.shell._model import Program, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from hookonce.shell._launch import Launch
    from hookonce.shell._limits import Budget
    from hookonce.shell._model import Redirect
    from hookonce.shell._scanner import Node


class Surroundings:
    """What a command takes from those around it. `writers` collects the programs that print to the same place."""

    def __init__(
        self, stdin: Word | None, writers: list[Program], redirects: list[Redirect], wrapper: Program | None
    ) -> None:
        self.stdin = stdin
        self.writers = writers
        self.redirects = redirects
        self.wrapper = wrapper


class Follower(State):
    """One process of a shell. Those that it starts share its budget, and add to the programs that it has `found`."""

    program_type = Program
    _follower_of: Callable[[str | None], type[Follower]]

    def __init__(self, budget: Budget, found: list[Program]) -> None:
        super().__init__(budget)
        self._found = found
        self._around = Surroundings(None, [], [], None)
        self._traps: list[Word] = []
        # Every definition so far, in any process: which one holds is not tracked.
        self.git_aliases: dict[str, dict[Word, None]] = {}

    def _inherit(self, env: Mapping[str, str]) -> None:
        raise NotImplementedError

    def _environment(self) -> dict[str, str]:
        """What a program that it starts now would inherit."""
        raise NotImplementedError

    def exported_value(self, name: str) -> Word | None:
        raise NotImplementedError

    def _follow_launch(self, launch: Launch, program: Program) -> None:
        raise NotImplementedError

    def _commands_in(self, text: str, offset: int | None) -> Iterable[Node]:
        raise NotImplementedError

    def _walk(self, node: Node) -> None:
        raise NotImplementedError

    def _run(self, argv: list[Word], span: tuple[int, int] | None) -> None:
        raise NotImplementedError

    def _finish(self) -> None:
        """Follow what is left when the script has ended."""

    def _spelled(self, name: str) -> str:
        return "$PWD" if name == FOLDER else "$" + name

    def programs_of(
        self, script: str, cwd: str, env: Mapping[str, str], follower_of: Callable[[str | None], type[Follower]]
    ) -> list[Program]:
        """`follower_of` gives the follower for another shell that the script starts."""
        self._follower_of = follower_of
        try:
            self._inherit({name: without_marks(value) for name, value in env.items()})
            self.start_in(without_marks(self.with_slashes(cwd)))
            self._script(without_marks(script), 0)
            self._finish()
        except (Unreadable, RecursionError) as error:
            reason = str(error) if isinstance(error, Unreadable) else TOO_DEEP
            self._found.append(self.program_type([], Word(cwd), reason))
        return self._found

    def _script(self, text: str, offset: int | None = None) -> None:
        self.budget.spend(len(text))
        try:
            for command in self._commands_in(text.replace("\0", "\ufffd"), offset):
                self._walk(command)
        except BadSyntax as error:
            self._record(self.program_type([], self._folder(), str(error)))

    def _scripts(self, script: Word) -> None:
        for index, each in enumerate(self.values_of(script)):
            before = self._snapshot()
            self._script(self.marked(each))
            if index:
                self._merge(before)

    def _follow_launches(self, started: list[Launch], program: Program) -> None:
        around = self._around
        for launch in started:
            count = len(self._found)
            self._around = Surroundings(None, [], [], program.wrapper) if launch.is_aside else around
            self._follow_launch(launch, program)
            if launch.may_be_prose:
                typed = self._found[count:]
                self._found[count:] = [each for each in typed if each.name or each.argv[1:] or not each.unknown]
        self._around = around

    def _hand_over(self, launch: Launch, shell: str | None) -> None:
        """Follow a launch in a new process. Marks are a follower's own, so values go over as words."""
        child, around = self._follower_of(shell)(self.budget, self._found), self._around
        child.git_aliases, child._follower_of = self.git_aliases, self._follower_of
        stdin = around.stdin if launch.keeps_stdin else None
        child._around = Surroundings(stdin, around.writers, around.redirects, around.wrapper)
        env = self._environment() if launch.keeps_variables else {}
        words = {name: self.word_of(value) for name, value in env.items()}
        for word in launch.assignments:
            name, equals, _ = word.partition("=")
            words[name] = word.removeprefix(name + equals)
        child._inherit({name: child.marked(word) for name, word in words.items()})
        child.start_in(child.marked(self._folder()))
        if launch.folder is not None:
            child.enter(launch.folder)
        child._run_launched(launch)
        child._finish()

    def _run_launched(self, launch: Launch) -> None:
        if launch.script is not None:
            self.variables[PARAMETERS] = BREAK.join(map(self.marked, launch.argv))
            self._scripts(launch.script)
        elif launch.argv:
            self.budget.spend(sum(map(len, launch.argv)))
            self._run(launch.argv, span_of(launch.argv))

    def _folder(self) -> Word:
        return self.word_of(self.variables[FOLDER])

    def _record(self, program: Program) -> None:
        program.stdin, program.wrapper = self._around.stdin, self._around.wrapper
        program.redirects = list(self._around.redirects)
        self.budget.spend(STEPS_PER_WORD + len(program.redirects) + len(program.argv))
        self._found.append(program)

    def _snapshot(self) -> dict[str, str]:
        self.budget.spend(len(self.variables) // 8)
        return dict(self.variables)

    def _merge(self, other: dict[str, str]) -> None:
        """Join the variables of another way through the script."""
        self.budget.spend((len(other) + len(self.variables)) // 8)
        for name in sorted({name for name, _ in self.variables.items() ^ other.items()}):
            values = [each[name] if name in each else self.gap(self._spelled(name)) for each in (other, self.variables)]
            self.variables[name] = self.one_of(self._spelled(name), values)

    def _restore(self, hidden: dict[str, str | None]) -> None:
        for name, value in hidden.items():
            if value is None:
                self.variables.pop(name, None)
            else:
                self.variables[name] = value

    def _if(self, children: Sequence[Node]) -> None:
        outcomes = []
        for condition, body in zip(children[::2], children[1::2]):
            self._walk(condition)
            otherwise = self._snapshot()
            self._walk(body)
            outcomes.append(self.variables)
            self.variables = otherwise
        if len(children) % 2:
            self._walk(children[-1])
        for variables in outcomes:
            self._merge(variables)

    def _loop(self, commands: Sequence[Node], counter: dict[str, str]) -> None:
        """What a round changes is unknown at the start of the next, so the body is followed again without it."""
        start = self._snapshot()
        count, writers, traps = len(self._found), len(self._around.writers), len(self._traps)
        unsettled = set(counter)
        while True:
            self.variables = {**start, **counter}
            self.budget.spend(len(start) // 8)
            for command in commands:
                self._walk(command)
            changed = [name for name in start if name not in unsettled and self.variables.get(name) != start[name]]
            if not changed:
                break
            unsettled.update(changed)
            start.update({name: self.gap(self._spelled(name)) for name in changed})
            del self._found[count:], self._around.writers[writers:], self._traps[traps:]
        self._merge(start)


def span_of(argv: list[Word]) -> tuple[int, int] | None:
    spans = [word.span for word in argv if word.span]
    return (spans[0][0], spans[-1][1]) if argv[0].span and spans == sorted(spans) else None
