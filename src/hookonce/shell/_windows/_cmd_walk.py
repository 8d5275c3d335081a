"""Following a script for cmd.exe."""

from __future__ import annotations

from hookonce.shell._builtins import FOLDER
from hookonce.shell._expand import GAP
from hookonce.shell._follower import Surroundings
from hookonce.shell._launch import Launch, spaced
from hookonce.shell._limits import STEPS_PER_WORD
from hookonce.shell._model import Redirect, Word, plain_name_of
from hookonce.shell._windows._cmd_parser import CMD_DELIMITERS, CmdParser
from hookonce.shell._windows._cmd_words import LOOP, CmdExpander, without_carets
from hookonce.shell._windows._process import ENV
from hookonce.shell._windows_tools._command_line import split_line
from hookonce.shell._windows_tools._launchers import cmd_launches
from hookonce.shell._windows_tools._programs import CMD_BUILTINS, CmdProgram

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from hookonce.shell._model import Program
    from hookonce.shell._scanner import Node

SILENT_IN_CMD = ("cd", "chdir", "pushd", "popd", "set", "setlocal", "endlocal")
TOKENS_IN_CMD = 32


class CmdWalker(CmdExpander):
    program_type = CmdProgram

    def _commands_in(self, text: str, offset: int | None) -> Iterable[Node]:
        return CmdParser(text, self.budget, offset).lines()

    def _walk(self, node: Node) -> None:
        self.budget.spend(STEPS_PER_WORD)
        outer, count = self._around, len(self._found)
        self._redirect(node.redirects)
        if node.kind == "simple":
            self._simple(node)
        elif node.kind == "pipeline":
            self._pipeline(node.children)
        elif node.kind == "if":
            self._if(node.children)
        elif node.kind == "for":
            self._for(node)
        else:
            self._in_turn(node)
        if node.redirects and len(self._found) == count:
            self._record(CmdProgram([], self._folder()))
        self._around = outer

    def _in_turn(self, node: Node) -> None:
        outer = self._at_line_start
        self._at_line_start = self._snapshot() if node.kind == "line" else outer
        stopped = []
        for child in node.children:
            stopped += [self._snapshot()] if child.name == "||" else []
            self._walk(child)
        for variables in stopped:
            self._merge(variables)
        self._at_line_start = outer

    def _text_of(self, word: Node) -> str:
        return without_carets(self._expanded(word.text))

    def _redirect(self, nodes: Sequence[Node]) -> None:
        around = self._around
        for node in nodes:
            target = self.word_of(self._text_of(node.children[0]).replace('"', ""))
            self.budget.spend(len(around.redirects))
            around = Surroundings(
                None if node.text == "<" else around.stdin,
                [] if ">" in node.text and node.name in ("", "1") else around.writers,
                [*around.redirects, Redirect(node.name, node.text, target)],
                around.wrapper,
            )
        self._around = around

    def _pipeline(self, stages: Sequence[Node]) -> None:
        around, stdin = self._around, self._around.stdin
        for stage in stages:
            writers = around.writers if stage is stages[-1] else []
            self._around = Surroundings(stdin, writers, around.redirects, around.wrapper)
            before = self._snapshot()
            self._walk(stage)
            self.variables = before
            if stage is not stages[-1]:
                stdin = self.word_of(self._printed("{}", writers))
        self._around = around

    def _printed(self, text: str, writers: list[Program]) -> str:
        if writers and all(writer.name == "echo" for writer in writers):
            return "\n".join([self.marked(spaced(writer.argv[1:])) for writer in writers])
        return self.gap(text, writers)

    def _for(self, node: Node) -> None:
        body, before, items = node.children
        options = [word for each in before.children for word in self._arguments("", self._text_of(each))]
        flags, text, name = [word.lower() for word in options], self._text_of(items).strip(), LOOP + node.name
        if "/f" in flags:
            counters = self._line_counters(node.name, text, " ".join(flags))
        elif "/l" in flags:
            counters = {name: self.gap(name)}
        else:
            roots = [self.marked(word) + "\\" for word in options if not word.startswith("/")][:1]
            words = split_line(self.word_of(text), CMD_DELIMITERS + "\n", has_escapes=False)
            value = self.one_of(name, ["".join(roots) + self.marked(word) for word in words])
            counters = {name: f'"{value}"' if " " in value and text.startswith('"') else value}
        outer = {key: self.variables.get(key) for key in counters}
        self._loop([body], counters)
        self._restore(outer)

    def _line_counters(self, letter: str, text: str, options: str) -> dict[str, str]:
        """For `for /f`, which takes lines from a command, a string or files, and cuts them into tokens."""
        command_quote, string_quote = "`'" if "usebackq" in options else "'\""
        outer, before = self._around, self._snapshot()
        self._around = Surroundings(None, [], [], outer.wrapper)
        if text.startswith(command_quote):
            with self.budget:
                self._script(text[1:].removesuffix(command_quote))
            value = self.one_of(LOOP + letter, self._printed(LOOP + letter, self._around.writers).split("\n"))
        elif text.startswith(string_quote):
            value = text[1:].removesuffix(string_quote)
        else:
            self._around.redirects = [Redirect("", "<", file) for file in self._arguments("type", text)]
            self._record(CmdProgram([], self._folder()))
            value = self.gap(LOOP + letter)
        self._around, self.variables = outer, before
        tokens = options.partition("tokens=")[2].partition(" ")[0]
        delimiters = options.partition("delims=")[2].partition(" ")[0] if "delims=" in options else " "
        is_whole = tokens == "*" or (not tokens and not any(each in value for each in delimiters))
        later = [LOOP + chr(ord(letter) + step) for step in range(1, _token_count(tokens)) if letter < "\x7f"]
        return {name: self.gap(name) for name in [LOOP + letter, *later]} | ({LOOP + letter: value} if is_whole else {})

    def _simple(self, node: Node) -> None:
        texts = [self._expanded(word.text) for word in node.children]
        written = "".join([word.text for word in node.children])
        if any(sum([text.count(sign) for text in texts]) > written.count(sign) for sign in "&|<>"):
            with self.budget:
                self._script(" ".join(texts))  # a variable has brought in more syntax
            return
        self._command([(without_carets(text), word.span) for text, word in zip(texts, node.children)], node.span)

    def _command(self, words: list[tuple[str, tuple[int, int] | None]], span: tuple[int, int] | None) -> None:
        """`words` still have their quotes."""
        words = [(text, place) for text, place in words if text.strip()]
        if not words:
            return
        first, rest = _name_and_rest(words[0][0].strip())
        words = [(first, None), (rest, None), *words[1:]] if rest else words
        name = plain_name_of(first.replace('"', ""))
        if name == "call" and len(words) > 1:
            with self.budget:
                self._command(words[1:], span)
            return
        argv = []
        for index, (text, place) in enumerate(words):
            split = self._arguments(name, text) if index else [self.word_of(first.replace('"', ""))]
            if len(split) == 1:
                split[0].span = place
            argv += split
        for each in self.values_of(argv[0]):
            self._run([each, *argv[1:]], span, " ".join([text for text, _ in words[1:]]))

    def _run(self, argv: list[Word], span: tuple[int, int] | None, line: str | None = None) -> None:
        """`line` is what follows the name, with its quotes."""
        program = CmdProgram(argv, self._folder())
        program.span = span
        self._record(program)
        started = None
        if program.name == "cmd" and line is not None:
            started = cmd_launches(program, self.word_of(line))
        elif program.name == "start":
            started = _started_by_start(argv[1:], line or "")
        elif program.name == "set":
            self._set(line or "")
        elif program.name in ("cd", "chdir", "pushd", "popd"):
            self._go(program)
        elif len(argv[0]) == 2 and argv[0][1] == ":" and argv[0].upper() != self.variables[FOLDER][:2].upper():
            self.enter(argv[0])
        if program.name not in SILENT_IN_CMD or (program.name in ("cd", "set") and len(argv) == 1):
            self._around.writers += self._start(program, started)

    def _set(self, line: str) -> None:
        switch = line[:2].lower() if line.startswith("/") else ""
        text = line[len(switch) :].strip()
        name, equals, value = (text[1:].rpartition('"')[0] or text[1:] if text[:1] == '"' else text).partition("=")
        key = ENV + str(self.word_of(name)).upper().rstrip("+-*/ " if switch else "")
        if equals and value and not switch:
            self.variables[key] = value
        elif equals:
            self.variables.pop(key, None)

    def _go(self, program: Program) -> None:
        switches = program.options()
        target = spaced(switches.operands)
        if program.name in ("pushd", "popd"):
            self._change_folder(program.name, [target] if target else [])
        elif target:
            before = self._snapshot()
            self.enter(target)
            # Without /d the drive stays, whatever the author meant.
            if not switches.has("/d") and target[1:2] == ":" and target[0].upper() != before[FOLDER][0].upper():
                self._merge(before)


def _token_count(tokens: str) -> int:
    """How many variables `tokens=1,3-5*` sets."""
    count = tokens.count("*")
    for item in tokens.replace("*", "").split(","):
        first, _, last = item.partition("-")
        is_range = first.isdecimal() and last.isdecimal() and len(item) < 9
        count += int(last) - int(first) + 1 if is_range else bool(item)
    return min(count, TOKENS_IN_CMD)


def _name_and_rest(text: str) -> tuple[str, str]:
    """A command needs no blank after it: `rd/s`, `cd..`, `echo.`. A variable may hold a whole line."""
    lower = text[:12].lower()
    for name in (*CMD_BUILTINS, "cmd", "cmd.exe"):
        ends = ("/", ",", ";", "=", "..", ".\\", *{"echo": ".(:", "cd": "\\"}.get(name, ""))
        if lower.startswith(name) and text.startswith(ends, len(name)):
            return text[: len(name)], text[len(name) + (name == "echo") :] or " "
    is_quoted = False
    for index, letter in enumerate(text):
        is_quoted ^= letter == '"'
        if letter in CMD_DELIMITERS and not is_quoted and index:
            return text[:index], text[index:]
    return text, ""


def _started_by_start(arguments: list[Word], line: str) -> list[Launch]:
    """The first quoted word is the window's title."""
    folder, has_title, index = None, False, 0
    while index < len(arguments):
        word = arguments[index]
        if word.lower() in ("/d", "/node", "/affinity"):
            folder = spaced(arguments[index + 1 : index + 2]) if word.lower() == "/d" else folder
            index += 1
        elif not word.startswith("/"):
            is_quoted = f'"{word}"' in line or (not word.is_known and f'"{GAP}' in line[:2])
            if has_title or not is_quoted:
                break
            has_title = True
        index += 1
    return [Launch(arguments[index:], folder=folder)] if arguments[index:] else []
