"""Finding the calls in inline code that start a command or delete a tree. It loads only for code that may have one.

Calls are found by their names, wherever those stand, so that a quote in a pattern or a comment hides none. Only
Python's strings and comments are simple enough to be told and skipped.
"""

from __future__ import annotations

from hookonce.shell._languages import INTERPRETERS, language_of, run_by_sed
from hookonce.shell._launch import values_given
from hookonce.shell._limits import DEEPEST, Budget, Unreadable
from hookonce.shell._literals import CLOSERS, COMPUTED, Literals, at_home, flattened, shell_word
from hookonce.shell._model import Options, Word
from hookonce.shell._scanner import NAME_LETTERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell._model import Program

# For each language, the calls that take a command line, and those that may take a program and its arguments too.
STARTING_CALLS = {
    "python": (
        "system popen getoutput getstatusoutput create_subprocess_shell run call check_call check_output Popen",
        "create_subprocess_exec spawn execl execlp execv execvp execve posix_spawn posix_spawnp",
    ),
    "node": (
        "exec execSync execaCommand execaCommandSync",
        "spawn spawnSync execFile execFileSync execa execaSync Command",
    ),
    "perl": ("readpipe", "system exec"),
    "ruby": ("popen", "system exec spawn popen2 popen2e popen3 capture2 capture2e capture3"),
    "php": ("system exec shell_exec passthru popen proc_open", "pcntl_exec"),
    "lua": ("execute popen", ""),
    "rscript": ("system shell", "system2"),
    "osascript": ("script doShellScript", ""),
    "awk": ("system", ""),
    "vim": ("system systemlist", ""),
}
# These names are common, so they count only in code that has one of the words.
MODULES = {
    "run": ("subprocess",),
    "call": ("subprocess",),
    "exec": ("child_process", "shelljs"),
    "Command": ("Deno",),
}
NAMING_ITSELF = ("execl", "execlp", "execv", "execvp", "execve", "posix_spawn", "posix_spawnp")
TREE_CALLS = ("rmtree", "remove_tree", "rmSync", "rmdirSync", "rm_rf", "rm_r", "remove_dir", "remove_entry")
RECURSIVE_CALLS = ("rm", "rmdir", "remove", "removeSync", "unlink")
WITHOUT_BRACKETS = ("perl", "ruby", "lua", "osascript")
# For each tool, its options that take commands, and what starts a command that is for the shell.
SHELL_ESCAPES = {
    "vim": ("-c --cmd", ("!", "silent !", "silent! !", "%!", "r !", "w !")),
    "sqlite": ("", (".shell ", ".system ")),
    "psql": ("-c --command", ("\\!",)),
    "mysql": ("-e --execute", ("\\!", "system ")),
    "gdb": ("", ("shell ", "!")),
    "expect": ("-c", ("spawn ", "exec ", "system ")),
}
PAST_THE_LIMIT = "eval " * (DEEPEST + 1)
NEARBY = 200


def calls_in(program: Program) -> Calls:
    language = language_of(program)
    code = "\n".join(_code_of(program, language))
    calls = Calls(code, language, Budget(len(code)))
    try:
        calls.lines += _escaped_lines(code, language)
        if language in STARTING_CALLS or language in INTERPRETERS:
            calls.search()
    except Unreadable:
        calls.lines.append(PAST_THE_LIMIT)
    return calls


def _code_of(program: Program, language: str) -> list[Word]:
    arguments, fed = program.argv[1:], list(filter(None, [program.stdin]))
    if language in INTERPRETERS:
        inline, valued, _ = INTERPRETERS[language]
        arguments = [Word("-e") if language == "node" and word in ("-pe", "eval") else word for word in arguments]
        arguments = [word for word, after in zip(arguments, [*arguments[1:], ""]) if (word, after) != ("-p", "-e")]
        operands = [word for word in Options(arguments, f"{inline} {valued}").operands if word != "run"]
        words = values_given(arguments, inline, valued) or (fed if operands[:1] in ([], ["-"], ["/dev/stdin"]) else [])
    elif language in SHELL_ESCAPES:
        given = values_given(arguments, SHELL_ESCAPES[language][0])
        words = given + [each.removeprefix("+") for each in arguments] + fed
    else:
        inline, valued = "-e --source --expression", "-f --file -v --assign -F --field-separator"
        words = values_given(arguments, inline, valued) or Options(arguments, valued).operands[:1]
    return [*words, *(choice for word in words for gap in word.gaps for choice in gap.choices)]


def _escaped_lines(code: str, language: str) -> Iterator[str]:
    if language == "sed":
        yield from filter(None, map(run_by_sed, code.split("\n")))
    elif language in SHELL_ESCAPES:
        for line in dict.fromkeys(code.replace(";", "\n" if language == "expect" else ";").split("\n")):
            command = line.lstrip(": \t")
            yield from (command[len(each) :] for each in SHELL_ESCAPES[language][1] if command.startswith(each))


class Calls(Literals):
    """`lines` are the commands that the code starts. `trees` are what it deletes, each as a word of the shell."""

    def __init__(self, code: str, language: str, budget: Budget) -> None:
        super().__init__(code, language, budget)
        self.lines: list[str] = []
        self.trees: list[str] = []
        with_line, with_words = STARTING_CALLS.get(language, ("", ""))
        is_shared = language in ("python", "node")
        unused = {name for name, words in MODULES.items() if is_shared and not any(word in code for word in words)}
        self._with_words = with_words.split()
        self._starting = {*with_line.split(), *self._with_words} - unused

    def search(self) -> None:
        code, at, backticks_end = self.code, 0, 0
        while at < len(code):
            letter, self.at, end = code[at], at, at + 1
            if self.language == "python" and letter == "#":
                end = code.find("\n", at) + 1 or len(code)
            elif self.language == "python" and letter in "'\"":
                self.string()
                end = end if code[at - 1 : at] == "f" and "(" in code[at : self.at] else self.at
            elif letter == "`" and at >= backticks_end:
                line, backticks_end = self.quoted("`", fills=True), self.at
                is_run = code[at - 1 : at] == "$" if self.language == "node" else self._has_backticks()
                self._start([line] * (is_run and backticks_end <= len(code)))
            elif letter == "|" and self.language == "awk":
                self._awk_pipe(at)
            elif letter in NAME_LETTERS:
                while code[end : end + 1] in NAME_LETTERS and end < len(code):
                    end += 1
                self.at = end
                self._after_name(code[at:end], code[at - 1 : at])
            at = end

    def _has_backticks(self) -> bool:
        return self.language in ("perl", "ruby", "php", "julia")

    def _after_name(self, name: str, before: str) -> None:
        after = self.code[self.at : self.at + 1]
        if (name, self.language) == ("qx", "perl") or (before + name, self.language) == ("%x", "ruby"):
            self._start([self.quoted(after, fills=True)] if after and after in (*CLOSERS, *"/|!'\"#") else [])
        elif name in self._starting and self._opens():
            self._starting_call(name)
        elif name in (*TREE_CALLS, *RECURSIVE_CALLS) and self._opens():
            self.take("path=")
            paths = flattened(self.values()[:1])
            if name in TREE_CALLS or "recursive" in self.code[self.at : self.at + NEARBY].partition(")")[0]:
                self.trees += [shell_word(at_home(path)) for path in paths if COMPUTED not in path.gaps]
        elif name == "open" and self.language in ("perl", "ruby") and self._opens():
            self.take("my ")
            self._opened(flattened(self.values()))
        elif name in ("eval", "exec") and self._opens():
            self._evaluated(self.value())
        elif self.take("=") and not self.take("=") and not self.take(">") and not self.take("~"):
            value = self.value()
            self.variables[before * (before in ("$", "@")) + name] = Word(COMPUTED) if value is None else value

    def _opens(self) -> bool:
        has_blank = self.code[self.at : self.at + 1] == " "
        return self.take("(") or (self.language in WITHOUT_BRACKETS and (has_blank or self.language != "osascript"))

    def _starting_call(self, name: str) -> None:
        for keyword in ("args=", "cmd=", "command=", "{ cmd:", "{cmd:"):
            self.take(keyword)
        values = self.values()
        if name == "Command" and self.take("{") and self.take("args:"):
            values += self.values()[:1]
        values = values[1:] if name in NAMING_ITSELF else values if name in self._with_words else values[:1]
        rest = self.code[self.at : self.at + NEARBY].partition(")")[0]
        option = next((each for each in ("cwd", "chdir") if each in rest), None)
        folder = None
        if option:
            self.at += rest.index(option) + len(option)
            folder = self.value() if self.take("=") or self.take(":") else None
        self._start(values, f"cd {shell_word(folder)} && " if isinstance(folder, Word) else "")

    def _start(self, values: list[Word | list[Word]], before: str = "") -> None:
        words = flattened(values)
        if words and any(isinstance(part, str) for word in words for part in word.parts):
            first = shell_word(words[0]) if isinstance(values[0], list) else str(words[0])
            self.lines.append(before + " ".join([first, *map(shell_word, words[1:])]))

    def _opened(self, arguments: list[Word]) -> None:
        """A pipe in place of a file: `open(F, "ls |")` and `open(F, "-|", "ls")`."""
        for index, word in enumerate(arguments[:2]):
            if word in ("-|", "|-"):
                self._start([*arguments[index + 1 :]])
            elif word.startswith("|") or word.endswith("|"):
                self._start([Word(word.strip("|"))])

    def _evaluated(self, code: Word | list[Word] | None) -> None:
        if isinstance(code, Word):
            inner = Calls(code, self.language, self.budget)
            inner.lines, inner.trees = self.lines, self.trees
            self.budget.spend(len(code))
            with self.budget:
                inner.search()

    def _awk_pipe(self, at: int) -> None:
        """`print "text" | "command"` and `"command" | getline`."""
        self.at = at + 1
        if "||" in self.code[max(at - 1, 0) : at + 2]:
            return
        self.take("&")
        is_read = self.take("getline")
        command = None if is_read or self.code[self.at : self.at + 1] in ("", "/") else self.value()
        if not (is_read or (isinstance(command, Word) and self.code[at + 1 : at + 3].strip("& ")[:1] in ('"', ""))):
            return
        start = max(self.code.rfind(mark, 0, at) for mark in "{};\n") + 1
        self.budget.spend(at // 64)
        self.at = start
        for keyword in ("while", "if", "(", "(", "printf", "print"):
            self.take(keyword)
        text = self.value()
        if is_read:
            self._start([text] if text else [])
        elif command:
            self._start([command], f"echo {shell_word(text)} | " if isinstance(text, Word) else "")
