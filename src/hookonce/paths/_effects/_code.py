"""The plain paths that inline code reads, writes or deletes. Calls are found by their names: nothing is parsed."""

from __future__ import annotations

from hookonce.paths._effects._basics import copies, known_text
from hookonce.paths._effects._model import DELETE, READ, WRITE, Effect, each_with
from hookonce.shell import Gap, Word
from hookonce.shell._limits import Budget, Unreadable
from hookonce.shell._literals import COMPUTED, HOME, Literals, flattened
from hookonce.shell._scanner import NAME_LETTERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.paths._effects._place import Place
    from hookonce.shell import Program

_DEEDS = {
    "read": "readFile createReadStream readTextFile file_get_contents read_text read_bytes read_csv File.read",
    "write": """writeFile appendFile createWriteStream writeTextFile outputFile file_put_contents write_text write_bytes
        to_csv touch truncate File.write IO.write Bun.write""",
    "delete": "unlink rmdir os.remove File.delete FileUtils.rm rm_f",
    "delete tree": "rmtree remove_tree rm rm_r rm_rf remove_dir Deno.remove fs.remove",
    "move": "rename renames os.replace shutil.move FileUtils.mv",
    "copy": "copyfile copyFile copy copy2 copytree cp cp_r",
    "open": "open fopen",
}
DEEDS = {call: deed for deed, calls in _DEEDS.items() for call in calls.split()}
# Of Python's `Path`, and their like in the table above.
PATH_METHODS = {"read_text", "read_bytes", "write_text", "write_bytes", "touch", "unlink", "rmdir", "rename", "open"}
FILE_MODULES = (None, "os", "shutil", "io", "codecs", "gzip")
LONGEST_KEYWORDS = 200
SIGNS = {call.rpartition(".")[2] for call in DEEDS}


def code_effects(program: Program, language: str, place: Place) -> list[Effect]:
    effects = []
    for code in [*program.argv[1:], *filter(None, [program.stdin])]:
        if language == "awk":
            effects += _redirected_by_awk(code)
        elif any(sign in code for sign in SIGNS) and ("'" in code or '"' in code or "`" in code):
            calls = FileCalls(str(code), language, place, not code.is_known)
            try:
                calls.search()
                if " for " in code:  # a comprehension uses its variable before it names it
                    calls.effects.clear()
                    calls.search()
            except Unreadable:
                place.allowance.give_up()
            effects += calls.effects
    return effects


def _redirected_by_awk(code: Word) -> list[Effect]:
    """As in `print $1 > "names.txt"`. Elsewhere `>` compares."""
    pieces, targets, is_printing = code.split('"'), [], False
    for before, text in zip(pieces[::2], pieces[1::2]):
        statement = before.replace("{", ";").replace("}", ";").replace("\n", ";").split(";")
        is_printing = "print" in statement[-1] or (is_printing and len(statement) == 1)
        targets += [Word(text)] if is_printing and before.rstrip().endswith(">") else []
    return each_with(targets, WRITE)


class FileCalls(Literals):
    def __init__(self, code: str, language: str, place: Place, has_shell_gaps: bool) -> None:
        super().__init__(code, language, Budget(len(code)))
        self.effects: list[Effect] = []
        self._place = place
        self._has_shell_gaps = has_shell_gaps

    def search(self) -> None:
        code, at, name = self.code, 0, ""
        is_python = self.language == "python"
        while at < len(code):
            letter, self.at, end = code[at], at, at + 1
            if is_python and letter == "#":
                end = code.find("\n", at) + 1 or len(code)
            elif is_python and letter in "'\"":
                self.string()
                end = self.at
            elif is_python and letter == "(" and code[at - 1 : at] not in NAME_LETTERS:
                self._method_of(self._joined_arguments())
            elif letter in NAME_LETTERS:
                while end < len(code) and code[end] in NAME_LETTERS:
                    end += 1
                before, owner, name, self.at = code[at - 1 : at], name, code[at:end], end
                self._after_name(before * (before in ("$", "@")) + name, owner if before == "." else None)
            at = end

    def _after_name(self, name: str, owner: str | None) -> None:
        call = name.removesuffix("Sync")
        deed = DEEDS.get(f"{owner}.{call}") or DEEDS.get(call)
        # In Python, many objects have a `copy` or a `rename`.
        is_method = self.language == "python" and owner not in FILE_MODULES and not name.endswith("_csv")
        if name == "Path":
            self._method_of(self._joined_arguments())
        elif deed and not is_method and (self.take("(") or self.language in ("perl", "ruby")):
            self._call(deed, self._arguments(deed))
        elif owner is None and name in self.variables and self.code.startswith(".", self.at):
            self._method_of(flattened([self.variables[name]]))
        elif owner is None and (self.take("in ") or self.take("of ") or (self.take("=") and not self.take("="))):
            value = self.value()
            self.variables[name] = Word(COMPUTED) if value is None else _one_of(value)

    def _joined_arguments(self) -> list[Word]:
        if not self.take("("):
            return []
        words = flattened(self.values())
        return [Word(*[piece for word in words for piece in ("/", word)][1:])] if self.take(")") else []

    def _method_of(self, paths: list[Word]) -> None:
        if not paths or self.language != "python" or not self.take("."):
            return
        method = next((each for each in PATH_METHODS if self.code.startswith(each + "(", self.at)), None)
        if method:
            self.at += len(method) + 1
            self._call(DEEDS[method], [paths[0], *self._arguments(DEEDS[method])])

    def _arguments(self, deed: str) -> list[Word]:
        if deed == "open" and self.language == "perl":  # the handle comes first
            self.take("my ")
            return [_one_of(value) for value in self.values()[1:]]
        words = [_one_of(value) for value in self.values()]
        keywords = self.code[self.at : self.at + LONGEST_KEYWORDS].partition(")")[0]
        if deed == "open" and "mode=" in keywords:
            self.at += keywords.index("mode=") + len("mode=")
            words += flattened(self.values()[:1])
        return words

    def _call(self, deed: str, arguments: list[Word]) -> None:
        if deed == "open" and self.language == "perl" and arguments:
            mode = arguments[0][: len(arguments[0]) - len(arguments[0].lstrip("<>+ "))]
            arguments = [arguments[1] if arguments[1:] else arguments[0].removeprefix(mode), Word(mode)]
        if not arguments:
            return
        path, second = self._path(arguments[0]), arguments[1] if arguments[1:] else None
        if deed in ("move", "copy"):
            if second is not None:
                access = DELETE if deed == "move" else READ
                self.effects += copies([path], self._path(second), self._place, access, is_tree=True)
        elif not any(isinstance(part, str) or part.choices for part in path.parts):
            return
        elif deed == "open":
            is_written = (
                second is not None and second.is_known and len(second) < 5 and not set("wax+>").isdisjoint(second)
            )
            self.effects.append(Effect(path, WRITE if is_written else READ, text=self._written_next()))
        else:
            text = known_text(second) if deed == WRITE else None
            self.effects.append(Effect(path, deed.split()[0], deed == "delete tree", text))

    def _written_next(self) -> str | None:
        """As in `open("a", "w").write("text")`."""
        value = self.value() if self.take(").write(") else None
        return known_text(value) if isinstance(value, Word) else None

    def _path(self, word: Word) -> Word:
        """With the home folder filled in. What the shell would have filled in is unknown."""
        if self._has_shell_gaps and any(isinstance(part, str) and "$" in part for part in word.parts):
            return Word(*[x for name in word.split("/") for x in ("/", Gap(name) if "$" in name else name)][1:])
        return Word(*["~" if part is HOME else part for part in word.parts])


def _one_of(value: Word | list[Word]) -> Word:
    return value if isinstance(value, Word) else Word(Gap("${item}", choices=value)) if len(value) != 1 else value[0]
