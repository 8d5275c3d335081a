"""Following a PowerShell script."""

from __future__ import annotations

from hookonce.shell._builtins import FOLDER
from hookonce.shell._expand import BREAK
from hookonce.shell._follower import Surroundings
from hookonce.shell._launch import Launch
from hookonce.shell._limits import STEPS_PER_WORD
from hookonce.shell._model import Redirect, Word
from hookonce.shell._scanner import Node
from hookonce.shell._windows._parameters import Method, Parameter, Parameters, PowerShellProgram
from hookonce.shell._windows._ps_builtins import OWN_PATH, PARENT_PATH
from hookonce.shell._windows._ps_parser import NOTHING, PsParser
from hookonce.shell._windows._ps_state import array_of, items_of, text_of, variable_key
from hookonce.shell._windows._ps_values import PsEvaluator
from hookonce.shell._windows_tools._command_line import split_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from hookonce.shell._limits import Budget
    from hookonce.shell._model import Program

COMPILING_METHODS = ("[scriptblock]::create", ".invokescript", ".newscriptblock", ".addscript")
STREAM_OPTIONS = {"-RedirectStandardInput": "<", "-RedirectStandardOutput": ">", "-RedirectStandardError": ">"}
# Commands that need no blank after them.
JOINED_COMMANDS = {"cd..": "..", "cd\\": "\\", "cd~": "~"}


def _in_place_of(written: Word, meant: Word) -> Word:
    word = Word(meant)
    word.span = written.span
    return word


class PowerShellWalker(PsEvaluator):
    def __init__(self, budget: Budget, found: list[Program]) -> None:
        super().__init__(budget, found)
        self._output: list[str] = []
        self._functions: dict[str, list[Node]] = {}
        self._aliases: dict[str, Word] = {}
        # The blocks that are running, each with the folder that it started in.
        self._running: list[tuple[Node, str]] = []

    def _commands_in(self, text: str, offset: int | None) -> Iterable[Node]:
        return PsParser(text, self.budget, offset).lines()

    def _finish(self) -> None:
        """A block or a function that nothing called may still be called."""
        for item in self._output:
            gaps = self.word_of(self._derived("{}", "output", item)).gaps
            self._around.writers += gaps[0].sources or [PowerShellProgram([Method("output")], self._folder())]
        while self._uncalled:
            self._call(self._uncalled.popitem()[0], None, None)

    def _emit(self, value: str) -> None:
        self.budget.spend(len(value))
        self._output += items_of(value)

    def _output_of(self, act: Callable[[], object]) -> str:
        outer, self._output = self._output, []
        try:
            act()
            return self._output[0] if len(self._output) == 1 else array_of(self._output)
        finally:
            self._output = outer

    def _captured(self, statement: Node) -> str:
        if statement.kind in ("array", "group", "variable", "cast", "operation"):  # an array of one stays an array
            return self._evaluate(statement)
        if statement.kind == "assign":
            value = self._captured(statement.children[1])
            self._assign(statement.children[0], statement.name, value)
            return value
        return self._output_of(lambda: self._walk(statement))

    def _emit_any(self, act: Callable[[], object]) -> None:
        """Of branches and loops it is not known which give their output, or how often."""
        if (value := self._output_of(act)) != BREAK:
            self._emit(self._any_item("{}", value))

    def _walk(self, node: Node) -> None:
        self.budget.spend(STEPS_PER_WORD)
        kind, children = node.kind, node.children
        if kind == "command":
            self._command(node)
        elif kind in ("list", "chain"):
            self._in_turn(children)
        elif kind == "pipeline":
            self._pipeline(children)
        elif kind == "assign":
            self._captured(node)
        elif kind == "quiet":
            self._output_of(lambda: self._in_turn(children))
        elif kind == "if":
            self._emit_any(lambda: self._if(children))
        elif kind == "loop":
            self._emit_any(lambda: self._loop(children, {}))
        elif kind == "foreach":
            item = self._any_item("$" + node.name, self._captured(children[0]))
            self._emit_any(lambda: self._loop(children[1:], {variable_key(node.name): item}))
        elif kind == "function":
            bodies = self._functions.setdefault(node.name, [])
            self.budget.spend(len(bodies))
            bodies += [] if children[0] in bodies else children
            self._uncalled[children[0]] = None
        elif kind == "param":
            self._declare_parameters(children)
        else:
            self._emit(self._evaluate(node))

    def _in_turn(self, statements: Sequence[Node]) -> None:
        stopped = []
        for statement in statements:
            stopped += [self._snapshot()] if statement.kind == "list" and statement.name == "||" else []
            self._walk(statement)
        for variables in stopped:
            self._merge(variables)

    def _declare_parameters(self, declarations: Sequence[Node]) -> None:
        """`_call` has set those that were given, under their names after a dash."""
        for variable, default, *types in [each.children for each in declarations]:
            for each in types:
                self._evaluate(each)
            value = self.gap(variable.text) if default is NOTHING else self._evaluate(default)
            self._set_variable(variable.name, self.variables.pop("-" + variable.name.lower(), value))

    def _pipeline(self, stages: Sequence[Node]) -> None:
        around = self._around
        for stage in stages[:-1]:
            fed = self.word_of(self._any_item("{}", self._captured(stage)))
            self._around = Surroundings(fed, around.writers, around.redirects, around.wrapper)
        self._walk(stages[-1])
        self._around = around

    def _command(self, node: Node) -> None:
        outer = self._around
        # What is in parentheses does not get the pipe's input.
        self._around = Surroundings(None, outer.writers, outer.redirects, outer.wrapper)
        first = self._evaluate(node.children[0])
        names = [] if node.name == "value" else self.values_of(self.word_of(self._with_home(text_of(first))))
        is_native = any(map(self._is_native, names))
        arguments = self._words(node.children[1:], is_native)
        targets = [self.word_of(self._with_home(text_of(self._evaluate(each.children[0])))) for each in node.redirects]
        redirects = [Redirect(each.name, each.text, word) for each, word in zip(node.redirects, targets) if word]
        self.budget.spend(len(outer.redirects))
        self._around = Surroundings(outer.stdin, outer.writers, outer.redirects + redirects, outer.wrapper)
        count = len(self._output)
        if node.name == "value":
            self._around.stdin = self.word_of(self._any_item("{}", first))
            if redirects:
                self._record(PowerShellProgram([], self._folder()))
            self._emit(first)
        for name in names:
            name.span = node.children[0].span
            self._run([name, *arguments], node.span, is_dotted=node.name == ".")
        if any(each.text in (">", ">>") and each.name in ("", "1", "*") for each in node.redirects):
            del self._output[count:]
        self._around = outer

    def _is_native(self, name: Word) -> bool:
        if self.marked(name) in self._blocks or name.lower() in self._functions:
            return False
        return not PowerShellProgram([self._aliases.get(name.lower(), name)], Word()).is_cmdlet

    def _run(self, argv: list[Word], span: tuple[int, int] | None, is_dotted: bool = False) -> None:
        name = argv[0].lower()
        if (block := self._blocks.get(self.marked(argv[0]))) is not None:
            self._call(block, argv[1:], self._around.stdin, is_dotted)
            return
        if name in JOINED_COMMANDS or (len(name) == 2 and name[0].isalpha() and name[1] == ":"):
            argv = [
                _in_place_of(argv[0], Word("cd")),
                self.word_of(self._with_home(JOINED_COMMANDS.get(name, argv[0]))),
            ]
        elif name in self._aliases:
            argv = [_in_place_of(argv[0], self._aliases[name]), *argv[1:]]
        program = PowerShellProgram(argv, self._folder())
        program.span = span
        self._record(program)
        outer = self._around
        self._around = Surroundings(outer.stdin, outer.writers, outer.redirects, program)
        with self.budget:
            for body in list(self._functions.get(name, [])):
                self._call(body, argv[1:], program.stdin, is_dotted)
            # The definition may have been on another branch, so a cmdlet of that name is followed too.
            if program.is_cmdlet:
                self._follow_cmdlet(program, is_replaced=name in self._functions)
            else:
                self._follow_native(program, is_replaced=name in self._functions)
        self._around = outer

    def _follow_native(self, program: Program, is_replaced: bool) -> None:
        for index, word in enumerate(program.argv if program.name in ("pwsh", "powershell") else []):
            if (block := self._blocks.get(self.marked(word))) is not None:
                self._uncalled.pop(block, None)
                is_named = program.argv[index - 1].lower().startswith("-c")
                program.argv[index - is_named : index + 1] = [Word("-Command"), self.word_of(block.text[1:-1])]
                break
        writers = self._start(program)
        if not is_replaced:
            self._emit(self.gap(f"$({program.argv[0]})", writers))

    def _follow_cmdlet(self, program: Program, is_replaced: bool) -> None:
        name, options, written = program.plain_name, program.options(), f"$({program.argv[0]})"
        for variable in filter(None, map(options.value, ("-OutVariable", "-PipelineVariable", "-Variable"))):
            self.variables.pop(variable_key(variable.lstrip("+")), None)
        if name == "invoke-expression":
            self._around.stdin = None
            self._scripts(options.value("-Command") or program.stdin or Word())
        elif name in ("set-alias", "new-alias"):
            self._aliases[(options.value("-Name") or "").lower()] = Word(options.value("-Value") or Word())
        elif name == "start-process":
            for option, operator in STREAM_OPTIONS.items():
                program.redirects += [Redirect("", operator, file) for file in filter(None, [options.value(option)])]
            self._start_process(program, options.value("-FilePath"), options.value("-ArgumentList"))
        elif name == "foreach-object" and not self._blocks_among(program.argv):
            self._for_each_member(written, program, options.value("-MemberName -Process") or Word())
        elif not is_replaced:
            given = options.value("-ArgumentList")
            arguments = None if given is None else list(map(self.word_of, items_of(self._value_of(given))))
            output = self._run_blocks(program, arguments, options.value("-InputObject") or program.stdin)
            result = output if name in ("foreach-object", "invoke-command") else self._cmdlet_result(written, program)
            self._emit(self.gap(written, [program]) if result is None else result)

    def _start_process(self, program: Program, file: Word | None, arguments: Word | None) -> None:
        line = self.word_of(text_of(self._value_of(arguments)))
        folder = program.options().value("-WorkingDirectory")
        self._start(program, [Launch([file, *split_line(line)], folder=folder)] if file else [])

    def _for_each_member(self, written: str, program: Program, member: Word) -> None:
        """`ForEach-Object FullName` gives a property, and `ForEach-Object Delete` calls a method."""
        target = self._value_of(program.stdin)
        if member.lower() in OWN_PATH + PARENT_PATH:
            self._emit(self._property(written, target, member.lower()))
        else:
            method = PowerShellProgram([Method(".", member), *program.options().operands[1:]], self._folder())
            self._record(method)
            self._emit(self._invoked(written, method, target))

    def _blocks_among(self, words: Sequence[Word]) -> list[Node]:
        items = [item for word in words if not word.is_known for item in items_of(self._value_of(word))]
        return [self._blocks[item] for item in items if item in self._blocks]

    def _run_blocks(self, program: Program, arguments: list[Word] | None, fed: Word | None) -> str:
        """Follow the blocks among a command's arguments, which it may run for each item. Gives their output."""
        blocks = self._blocks_among(program.argv[1:])
        if not blocks:
            return BREAK
        outer = self._around
        self._around = Surroundings(None, outer.writers, outer.redirects, program)
        output = self._output_of(lambda: self._repeat(blocks, arguments, fed))
        self._around = outer
        return output if output == BREAK else self._any_item("{}", output)

    def _repeat(self, blocks: list[Node], arguments: list[Word] | None, fed: Word | None) -> None:
        if fed is None:
            for block in blocks:
                self._call(block, arguments, None)
            return
        hidden = {"_": self.variables.get("_")}
        for block in blocks:
            self._uncalled.pop(block, None)
        self._loop([block.children[0] for block in blocks], {"_": self.marked(fed)})
        self._restore(hidden)

    def _call(self, block: Node, arguments: list[Word] | None, fed: Word | None, is_dotted: bool = False) -> None:
        """Without `arguments`, they are not known."""
        self._uncalled.pop(block, None)
        folders = [folder for each, folder in self._running if each is block]
        if folders:  # one more round with nothing known stands for all the others
            arguments, fed = None, None
            if folders[0] != self.variables[FOLDER]:
                self.start_in(self.gap("$PWD"))
        if len(folders) < 2:
            self._running.append((block, self.variables[FOLDER]))
            self._enter_block(block.children[0], arguments, fed, is_dotted)
            self._running.pop()

    def _enter_block(self, body: Node, arguments: list[Word] | None, fed: Word | None, is_dotted: bool) -> None:
        declared = [each.children for node in body.children if node.kind == "param" for each in node.children]
        names = [each[0].name.lower() for each in declared]
        self.budget.spend(STEPS_PER_WORD * len(names) * (1 + len(arguments or [])) + len(body.children))
        before, outer = self._snapshot(), self._around
        hidden = {name: self.variables.pop(name, None) for name in ("_", "input", "args", *names)}
        if fed is not None:
            self.variables["_"] = self.variables["input"] = self.marked(fed)
        if arguments is not None:
            self._bind(declared, arguments)
        self._around = Surroundings(None, outer.writers, outer.redirects, outer.wrapper)
        with self.budget:
            self._walk(body)
        self._around = outer
        self._restore(hidden)
        # Its variables are its own, unless it names a scope. The folder and the environment are shared.
        for name in [] if is_dotted else [name for name in before if name.isidentifier() and name.islower()]:
            if self.variables.get(name, before[name]) != before[name]:
                self.variables[name] = self.one_of("$" + name, [before[name], self.variables[name]])

    def _bind(self, declared: list[Sequence[Node]], arguments: list[Word]) -> None:
        is_switch = {each[0].name.lower(): any(kind.name.lower() == "switch" for kind in each[2:]) for each in declared}
        valued = " ".join([name for name in is_switch if not is_switch[name]])
        switches = " ".join([name + "!" for name in is_switch if is_switch[name]])
        for name, word in Parameters(f"{valued} / {switches}", arguments).given.items():
            if name[1:] in is_switch:
                self.variables[name] = self._value_of(word) or "True" * is_switch[name[1:]]
        if not declared:
            # Splatted again, `-Recurse` would be a parameter, which a value cannot say.
            has_parameters = any(isinstance(word, Parameter) for word in arguments)
            self.variables["args"] = self.gap("@args") if has_parameters else array_of(map(self._value_of, arguments))

    def _invoked(self, written: str, program: Program, target: str) -> str:
        name, arguments, outer = program.plain_name, program.argv[1:], self._around
        self._around = Surroundings(None, outer.writers, outer.redirects, program)
        result = None
        if name in COMPILING_METHODS and arguments:
            self._output_of(lambda: self._scripts(arguments[0]))
            result = self._evaluate(Node("block", [NOTHING], written)) if name != ".invokescript" else None
        elif name == "[process]::start" and arguments:
            self._start_process(program, arguments[0], arguments[1] if arguments[1:] else None)
        elif name.startswith(".invoke") and target in self._blocks:
            result = self._output_of(lambda: self._call(self._blocks[target], arguments, None))
        elif name == ".foreach" and self._blocks_among(arguments):
            result = self._run_blocks(program, None, program.stdin)
        else:
            self._run_blocks(program, None, program.stdin)
            result = self._method_result(written, name, target, list(map(self._value_of, arguments)))
        self._around = outer
        return self.gap(written, [program]) if result is None else result
