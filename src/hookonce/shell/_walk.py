"""Following a Bash or POSIX script."""

from __future__ import annotations

from hookonce.shell._builtins import DECLARING, DECODERS, FOLDER, PARAMETERS, assigned_name
from hookonce.shell._expand import BREAK, GAP
from hookonce.shell._follower import Follower, Surroundings, span_of
from hookonce.shell._launch import script_file, spaced
from hookonce.shell._limits import STEPS_PER_WORD
from hookonce.shell._model import Program, Redirect, Word
from hookonce.shell._parser import Parser
from hookonce.shell._starts import launches
from hookonce.shell._wrappers import is_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from hookonce.shell._launch import Launch
    from hookonce.shell._limits import Budget
    from hookonce.shell._scanner import Node

TESTS = ("[", "test", "false", "grep", "command", "which", "type")
SILENT = ("cd", "pushd", "popd", "set", ":", "true", "false", "[", "test", "exit", *DECLARING)


class Walker(Follower):
    def __init__(self, budget: Budget, found: list[Program]) -> None:
        super().__init__(budget, found)
        self._functions: dict[str, list[Node]] = {}
        self._uncalled: dict[Node, None] = {}
        self._aliases: dict[str, dict[Word, None]] = {}

    def _inherit(self, env: Mapping[str, str]) -> None:
        self.variables = {name: value for name, value in env.items() if name != "IFS"}
        self.exported = set(env)

    def _environment(self) -> dict[str, str]:
        return {name: self.variables[name] for name in self.exported if name in self.variables}

    def exported_value(self, name: str) -> Word | None:
        return self.word_of(self.variables[name]) if name in self.exported and name in self.variables else None

    def _commands_in(self, text: str, offset: int | None) -> Iterable[Node]:
        return Parser(text, self.budget, offset).lines()

    def _finish(self) -> None:
        """Traps run last. A function that nothing called may still be called, by a later script."""
        while self._traps or self._uncalled:
            if self._traps:
                self._script(self.marked(self._traps.pop()))
            else:
                self.variables.pop(PARAMETERS, None)
                self._walk(self._uncalled.popitem()[0])

    def _walk(self, node: Node) -> None:
        self.budget.spend(STEPS_PER_WORD)
        if node.kind == "simple":
            self._simple(node)
            return
        outer, count = self._around, len(self._found)
        self._redirect(node.redirects)
        self._compound(node)
        if node.redirects and len(self._found) == count:
            self._record(Program([], self._folder()))
        self._around = outer

    def _compound(self, node: Node) -> None:
        kind, children = node.kind, node.children
        if kind in ("list", "not"):
            for child in children:
                self._walk(child)
        elif kind == "chain":
            self._chain(children)
        elif kind == "subshell":
            self._subshell(children[0], self._around)
        elif kind == "pipeline":
            self._pipeline(children)
        elif kind == "if":
            self._if(children)
        elif kind == "case":
            for body in children:
                before = self._snapshot()
                self._walk(body)
                self._merge(before)
        elif kind == "while":
            self._loop(children, {})
        elif kind == "for":
            values = [self.marked(each) for word in children[1:] for each in self.arguments(word)]
            self._loop(children[:1], {node.name: self.one_of("$" + node.name, values)})
        elif kind == "function":
            bodies = self._functions.setdefault(node.name, [])
            self.budget.spend(len(bodies))
            if children[0] not in bodies:
                bodies.append(children[0])
                self._uncalled[children[0]] = None
        else:
            for word in children:
                self.value(word)

    def _chain(self, links: Sequence[Node]) -> None:
        stopped: list[dict[str, str]] = []
        for before, link in zip([None, *links], links):
            if before is not None and (link.name == "||" or _is_test(before)):
                stopped.append(self._snapshot())
            self._walk(link)
        for variables in stopped:
            self._merge(variables)

    def _subshell(self, command: Node, around: Surroundings) -> None:
        outer = self.variables, self.exported, self.shadowed, self._around, self._traps
        self.budget.spend(len(self.exported) // 8)
        self.variables, self.exported, self.shadowed = self._snapshot(), set(self.exported), {}
        self._around, self._traps = around, []
        self._walk(command)
        while self._traps:
            self._script(self.marked(self._traps.pop()))
        self.variables, self.exported, self.shadowed, self._around, self._traps = outer

    def _pipeline(self, stages: Sequence[Node]) -> None:
        around = self._around
        stdin = around.stdin
        for stage in stages[:-1]:
            writers: list[Program] = []
            self._subshell(stage, Surroundings(stdin, writers, around.redirects, around.wrapper))
            stdin = self.word_of(self._output(stage, writers) or self.gap("{}", writers))
        self._subshell(stages[-1], Surroundings(stdin, around.writers, around.redirects, around.wrapper))

    def substitute(self, node: Node) -> str:
        writers: list[Program] = []
        stdin = self.word_of(self.gap("{}")) if node.text.startswith(">") else self._around.stdin
        self._subshell(node.children[0], Surroundings(stdin, writers, [], self._around.wrapper))
        output = self._output(node.children[0], writers) if node.kind == "command" else None
        return self.gap(node.text, writers) if output is None else output.rstrip("\n")

    def _output(self, command: Node, writers: list[Program]) -> str | None:
        return self.printed_by(writers[0]) if len(writers) == 1 and _runs_once(command) else None

    def _redirect(self, nodes: Sequence[Node]) -> None:
        if not nodes:
            return
        stdin, writers, redirects = self._around.stdin, self._around.writers, list(self._around.redirects)
        self.budget.spend(len(redirects))
        for node in nodes:
            operator, word = node.text, node.children[0]
            targets = [self.word_of(self.value(word))] if operator.startswith("<<") else self.arguments(word)
            for target in targets:
                redirects.append(Redirect(node.name, operator, target))
                if operator.startswith("<") and node.name in ("", "0"):
                    is_fed = operator.startswith("<<") or target.startswith("<(")
                    stdin = Word(target, "\n" * (operator == "<<<")) if is_fed else None
                elif ">" in operator and node.name in ("", "1") and target not in ("1", "/dev/stdout"):
                    writers = []
        self._around = Surroundings(stdin, writers, redirects, self._around.wrapper)

    def _simple(self, node: Node) -> None:
        """A variable with a choice of several words, as in `for c in "a 1" "b 2"; do $c; done`, takes each in turn."""
        for part in [part for word in node.children for part in word.children if part.kind == "variable"]:
            value = self.variables.get(part.name, "")
            choices = self.values_of(self.word_of(value)) if GAP in value else []
            if len(choices) > 1 and any(choice.is_known and " " in choice for choice in choices):
                start, outcomes = self.variables, []
                for choice in choices:
                    self.variables = {**start, part.name: self.marked(choice)}
                    self.budget.spend(len(start) // 8 + len(node.children))
                    self._simple(node)
                    outcomes.append(self.variables)
                for variables in outcomes:
                    self._merge(variables)
                return
        self._command(node)

    def _command(self, node: Node) -> None:
        words = node.children
        count = next((index for index, word in enumerate(words) if not assigned_name(word.text)), len(words))
        argv: list[Word] = []
        for word in words[count:]:
            is_declared = argv and argv[0] in DECLARING and assigned_name(word.text)
            argv += [self.word_of(self.value(word))] if is_declared else self.arguments(word)
        outer = self._around
        self._redirect(node.redirects)
        names = [assigned_name(word.text) or "" for word in words[:count]]
        hidden = {name: self.variables.get(name) for name in names}
        for word in words[:count]:
            self.assign(self.value(word), word.children[-1].kind == "array")
        if argv:
            newly_exported = set(names) - self.exported
            self.exported |= newly_exported
            self._run(argv, node.span)
            self.exported -= newly_exported
            self._restore(hidden)
        elif node.redirects:
            self._run([], node.span)
        self._around = outer

    def _run(self, argv: list[Word], span: tuple[int, int] | None) -> None:
        names = self.values_of(argv[0]) if argv else []
        if len(names) > 1:
            for name in names:
                self._run([name, *argv[1:]] if name else argv[1:], span)
            return
        # An array that is declared is one word.
        shown = [self.word_of(self.marked(word).replace(BREAK, " ")) if BREAK in word else word for word in argv]
        program = Program(shown, self._folder())
        program.span = span
        self._record(program)
        outer = self._around
        self._around = Surroundings(outer.stdin, outer.writers, outer.redirects, program)
        with self.budget:
            starts_others = self._follow(program, argv)
        self._around = outer
        if not starts_others and (program.name not in SILENT or _lists_variables(program)):
            outer.writers.append(program)

    def _follow(self, program: Program, argv: list[Word]) -> bool:
        """Do what the program does to this shell, and follow what it starts. Tells whether it starts anything."""
        name, arguments = program.name, argv[1:]
        if argv and argv[0] in self._aliases:
            self._expand_alias(argv[0], program.argv[1:])
        if name in ("alias", "hash"):
            self._define_aliases(program)
        if argv and argv[0] in self._functions:
            self._call(self._functions[argv[0]], arguments)
            if is_wrapper(program):  # the definition may have been in a subshell, or on another branch
                self._start_others(program)
            return True
        if name == "eval":
            self._scripts(spaced(arguments[1:] if arguments[:1] == ["--"] else arguments))
            return True
        if name == "trap":
            action = program.options().operands
            self._traps += action[:1] if len(action) > 1 and action[0] != "-" else []
            return False
        if name in ("source", ".") and arguments:
            for launch in script_file(program, arguments):
                self._around.stdin = None
                self._scripts(launch.script or Word())
            return False
        self.apply_builtin(program if name not in DECLARING else Program(argv, program.folder))
        return self._start_others(program)

    def _start_others(self, program: Program) -> bool:
        started = launches(program, self)
        self._follow_launches(started, program)
        return not all(launch.is_aside for launch in started)

    def _follow_launch(self, launch: Launch, program: Program) -> None:
        if program.name in ("command", "builtin", "time"):
            self._run(launch.argv, span_of(launch.argv))
        elif launch.shell in (None, "sh"):
            self._launch(launch)
        else:
            self._hand_over(launch, launch.shell)

    def _define_aliases(self, program: Program) -> None:
        options = program.options("-p" if program.name == "hash" else "")
        for word in options.operands:
            name, equals, _ = word.partition("=")
            value = options.value("-p") if program.name == "hash" else word.removeprefix(name + equals)
            if value and (equals or program.name == "hash"):
                self._aliases.setdefault(name, {})[value] = None

    def _expand_alias(self, name: str, arguments: list[Word]) -> None:
        """Not every shell expands aliases in a script, so the program of that name counts too."""
        values = self._aliases.pop(name)  # an alias does not hold inside itself
        quoted = [" '" + self.marked(word).replace("'", "'\\''") + "'" for word in arguments]
        for value in values:
            before = self._snapshot()
            for each in self.values_of(value):
                self._script(self.marked(each) + "".join(quoted))
            self._merge(before)
        self._aliases[name] = {**values, **self._aliases.get(name, {})}

    def _call(self, bodies: list[Node], arguments: list[Word]) -> None:
        """Which of several definitions holds is not tracked, so each is followed."""
        outer, self.shadowed = self.shadowed, {PARAMETERS: self.variables.get(PARAMETERS)}
        for body in list(bodies):
            self._uncalled.pop(body, None)
            self.variables[PARAMETERS] = BREAK.join(map(self.marked, arguments))
            self._walk(body)
        self._restore(self.shadowed)
        self.shadowed = outer

    def _launch(self, launch: Launch) -> None:
        """In a new process, which has only the exported variables."""
        outer = self.variables, self.exported, self.shadowed, self._around, self._traps
        folder, around = self.variables[FOLDER], self._around
        self.budget.spend(len(self.exported))
        self.exported = set(self.exported) if launch.keeps_variables else set()
        self.variables = {name: self.variables[name] for name in self.exported if name in self.variables}
        self.shadowed, self._traps = {}, []
        self.start_in(folder)
        if launch.folder is not None:
            self.enter(launch.folder)
        for word in launch.assignments:
            self.assign(self.marked(word))
            self.exported.add(word.partition("=")[0])
        if not launch.keeps_stdin:
            self._around = Surroundings(None, around.writers, around.redirects, around.wrapper)
        self._run_launched(launch)
        while self._traps:
            self._script(self.marked(self._traps.pop()))
        self.variables, self.exported, self.shadowed, self._around, self._traps = outer


def _lists_variables(program: Program) -> bool:
    if program.name == "set":
        return len(program.argv) == 1
    return program.name in DECLARING and not program.options().operands


def _is_test(link: Node) -> bool:
    command = link.children[0]
    if command.kind == "pipeline":
        command = command.children[-1]
    return command.kind != "simple" or any(word.text in TESTS for word in command.children[:1])


def _runs_once(command: Node) -> bool:
    if command.kind == "pipeline":
        last = command.children[-1]
        return last.kind == "simple" and any(word.text in DECODERS for word in last.children[:1])
    if command.kind == "chain" and any(link.name == "||" or _is_test(link) for link in command.children):
        return False
    return command.kind == "simple" or (command.kind in ("list", "chain") and all(map(_runs_once, command.children)))
