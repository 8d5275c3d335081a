"""What the shell's own commands do to its variables and its folder, and what the simplest commands print."""

from __future__ import annotations

from hookonce.shell._expand import BREAK, GAP, Expander
from hookonce.shell._model import Options, Word
from hookonce.shell._scanner import is_variable_name, unescaped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._limits import Budget
    from hookonce.shell._model import Program

# Kept among the variables, under names that no variable has, so that branches and subshells treat them alike.
FOLDER, FOLDER_STACK, PARAMETERS = "<folder>", "<stack>", "@"
DECLARING = ("export", "local", "declare", "typeset", "readonly")
DECODERS = ("base64", "base32", "basenc", "openssl", "xxd", "rev", "tac", "tr")


def assigned_name(text: str) -> str | None:
    """The variable that a word such as `a=1`, `a+=1` or `a[0]=1` sets."""
    target, equals, _ = text.partition("=")
    name, bracket, index = target.removesuffix("+").partition("[")
    return name if equals and is_variable_name(name) and (not bracket or index.endswith("]")) else None


def is_absolute_path(path: str) -> bool:
    return path.startswith("/") or path[1:3] in (":/", ":")


class State(Expander):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.exported: set[str] = set()
        self.shadowed: dict[str, str | None] = {}

    def assign(self, assignment: str, is_array: bool = False) -> None:
        name = assigned_name(assignment)
        target, _, value = assignment.partition("=")
        if name is not None and "[" in target:
            self.variables.pop(name, None)
        elif name is not None:
            before = self.lookup(name) if target.endswith("+") else ""
            self.variables[name] = before + BREAK * bool(before and is_array) + value
            self.budget.spend(len(before))

    def with_slashes(self, path: str) -> str:
        return path.replace("\\", "/") if path[1:2] == ":" or path.startswith("\\\\") else path

    def enter(self, target: Word) -> None:
        """Change the folder."""
        self._move_to(self.located(target))

    def located(self, target: Word) -> str:
        """The path, counted from the folder."""
        folders = self.values_of(self.word_of(self.variables[FOLDER]))
        paths = [self.with_slashes(self.marked(each)) for each in self.values_of(target)]
        self.budget.spend(len(paths) * sum(map(len, folders)) + len(folders) * sum(map(len, paths)))
        places = [_joined_path(self.marked(folder), path) for folder in folders for path in paths]
        return self.one_of("$PWD", places)

    def _move_to(self, folder: str) -> None:
        self.variables["OLDPWD"] = self.lookup("PWD")
        self.variables["<previous>"] = self.variables[FOLDER]
        self.start_in(folder)

    def start_in(self, folder: str) -> None:
        self.variables[FOLDER] = folder
        is_full = is_absolute_path(folder) or folder.startswith(GAP)
        self.variables["PWD"] = folder if is_full else self.gap("$PWD")

    def apply_builtin(self, program: Program) -> None:
        name, arguments = program.name, program.argv[1:]
        if name in ("cd", "pushd", "popd"):
            self._change_folder(name, program.options().operands)
        elif name in DECLARING:
            self._declare(name, program.options())
        elif name in ("read", "mapfile", "readarray"):
            self._read(program)
        elif name == "let":
            self.forget_counters(" ".join(arguments))
        elif name in ("unset", "getopts") or (name == "printf" and arguments[:1] == ["-v"]):
            for word in filter(is_variable_name, arguments):
                self.variables.pop(word, None)
        elif name == "shift":
            first, _, rest = self.lookup(PARAMETERS).partition(BREAK)
            self.variables[PARAMETERS] = self.gap("$@") if arguments or GAP in first else rest
        elif name == "set" and arguments:
            operands = Options(arguments, "-o", in_front=True).operands
            if "--" in arguments or (operands and not operands[0].startswith("+")):
                self.variables[PARAMETERS] = BREAK.join(map(self.marked, operands))

    def _change_folder(self, name: str, operands: list[Word]) -> None:
        stack = self.variables.get(FOLDER_STACK, "")
        self.budget.spend(len(stack))
        if name == "pushd":
            self.variables[FOLDER_STACK] = stack + BREAK + self.variables[FOLDER]
        if name == "popd":
            self.variables[FOLDER_STACK], _, top = stack.rpartition(BREAK)
            self._move_to(top if top and not operands else self.gap("$PWD"))
        elif operands == ["-"]:
            self._move_to(self.variables.get("<previous>") or self.gap("$OLDPWD"))
        elif name == "pushd" and (not operands or operands[0].startswith("+")):
            self._move_to(self.gap("$PWD"))
        else:
            self.enter(operands[0] if operands else self.word_of(self.variables.get("HOME") or self.gap("~")))

    def _declare(self, command: str, options: Options) -> None:
        for word in options.operands:
            name = assigned_name(word) or str(word)
            if not is_variable_name(name):
                continue
            if command == "export" or options.has("-x"):
                self.exported.add(name)
            elif command != "readonly" and not options.has("-g"):
                self.shadowed.setdefault(name, self.variables.get(name))
            self.assign(self.marked(word))
            if options.has("-n -i -l -u -A") or (command == "local" and name == word):
                self.variables.pop(name, None)

    def _read(self, program: Program) -> None:
        options = program.options("-a -d -n -N -p -t -u -i" if program.name == "read" else "-d -n -O -s -u -C -c")
        names = [*options.operands, *filter(None, [options.value("-a")])] or [Word("REPLY")]
        gaps = program.stdin.gaps if program.stdin is not None and len(program.stdin.parts) == 1 else []
        for name in filter(is_variable_name, names):
            self.variables[name] = self.gap("$" + name, gaps[0].sources if gaps and len(names) == 1 else ())

    def printed_by(self, program: Program) -> str | None:
        """None if only a run would tell."""
        name, arguments = program.name, [self.marked(word) for word in program.argv[1:]]
        if name == "pwd":
            folder = self.marked(program.folder)
            return folder + "\n" if is_absolute_path(folder) or folder.startswith(GAP) else None
        if name == "cat" and not arguments and program.stdin is not None:
            return self.marked(program.stdin)
        if name == "which" and len(arguments) == 1 and not arguments[0].startswith("-"):
            return f"{self.gap('$PATH')}/{arguments[0]}\n"
        if name == "command" and len(arguments) == 2 and arguments[0] == "-v":
            return f"{self.gap('$PATH')}/{arguments[1]}\n"
        if name == "echo":
            flags = arguments.pop(0) if arguments[:1] in (["-n"], ["-e"], ["-ne"], ["-en"]) else ""
            text = " ".join(arguments)
            if "e" in flags and ("\\0" in text or "\\c" in text) and not text.startswith("-"):
                from hookonce.shell._decoders import echoed

                text, stops = echoed(text)
                return text + "\n" * ("n" not in flags and not stops)
            if not text.startswith("-"):
                return (unescaped(text) if "e" in flags else text) + "\n" * ("n" not in flags)
        if name == "printf" and arguments and not arguments[0].startswith("-"):
            before, slot, after = unescaped(arguments[0]).partition("%s")
            self.budget.spend(len(arguments[0]) * len(arguments))
            if "%" not in before + after:
                return "".join([before + each + after for each in arguments[1:] or [""]]) if slot else before
            if GAP not in "".join(arguments):
                from hookonce.shell._decoders import formatted

                return formatted(arguments[0], arguments[1:], self.budget)
        if name in DECODERS and program.stdin and program.stdin.is_known and GAP not in "".join(arguments):
            from hookonce.shell._decoders import decoded

            self.budget.spend(len(program.stdin))
            return decoded(name, arguments, program.stdin)
        return None


def printed_text(program: Program, budget: Budget) -> Word | None:
    """What `echo`, `printf`, `base64 -d` and their like print. None if only a run would tell."""
    state = State(budget)
    text = state.printed_by(program)
    return None if text is None else state.word_of(text)


def _joined_path(folder: str, path: str) -> str:
    whole = path if is_absolute_path(path) or path.startswith(GAP) else f"{folder}/{path}"
    is_share = whole.startswith("//") and (folder[1:2] == ":" or folder.startswith("//"))
    root = "//" if is_share else "/" if whole.startswith("/") else whole[:2] + "/" if is_absolute_path(whole) else ""
    names: list[str] = []
    for name in whole[len(root) :].split("/"):
        if name == ".." and names and names[-1] != ".." and GAP not in names[-1]:
            names.pop()
        elif name not in ("", ".") and not (name == ".." and not names and root):
            names.append(name)
    return root + "/".join(names) or "."
