"""Code that a command hands to a shell or an interpreter: where it comes from, and the plainest things in it."""

from __future__ import annotations

from hookonce.hooks._guard._systems import is_for_windows
from hookonce.shell import Options, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell import Gap, Program

DOWNLOADERS = ("curl", "wget", "wget2", "fetch", "http", "https", "xh", "aria2c", "lynx", "nc", "ncat", "socat")
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "source", ".")
# For each, its options that take code, and its other options that take a value.
INTERPRETERS = {
    "python": ("-c", "-m -W -X"),
    "node": ("-e --eval -p --print", "-r --require --import"),
    "bun": ("-e --eval", ""),
    "perl": ("-e -E", "-I -M"),
    "ruby": ("-e", "-I -r"),
    "php": ("-r", "-d -f"),
    "lua": ("-e", ""),
    "py": ("-c", "-m -W -X"),
}
# They run the file or the address that they are given.
OPENERS = ("mshta", "msiexec", "regsvr32", "cscript", "wscript", "invoke-item", "import-module")
DELETING_CALLS = ("rmtree(", "rmSync(", "rmdirSync(", "rm_rf(", "rm_r(", "remove_tree(")
RUNNING_CALLS = ("system(", "execSync(", "subprocess.run(", "subprocess.call(", "check_call(", "check_output(")
LITERAL_WRAPPERS = ("os.path.expanduser(", "expanduser(", "pathlib.Path(", "Path(")


class Code:
    """A program's code is `text`, given inline or on its input, or is in `file`."""

    def __init__(self, program: Program) -> None:
        self.text: Word | None = None
        self.file: Word | None = None
        if program.argv and ("/" in program.argv[0] or program.shell != "sh"):
            self.file = program.argv[0]
        if program.plain_name in OPENERS:
            self.file = next((word for word in program.argv[1:] if "." in word), None)
        name = program.plain_name.rstrip("0123456789.") or program.plain_name
        self.is_shell = name in SHELLS
        if not self.is_shell and name not in INTERPRETERS:
            return
        inline, valued = ("-c", "-o -O") if self.is_shell else INTERPRETERS[name]
        options = Options(program.argv[1:], valued if self.is_shell else f"{inline} {valued}", in_front=True)
        first = options.operands[0] if options.operands else None
        if options.has(inline):
            self.text = first if self.is_shell else options.value(inline)
        elif options.has("-m" if name in ("python", "py") else "-n --version" if self.is_shell else "--version"):
            pass
        elif (
            first is None
            or first in ("-", "/dev/stdin")
            or (self.is_shell and options.has("-s"))
            or "--" in program.argv[1:2]
        ):
            self.text = program.stdin
            self.file = next((each.target for each in program.redirects if each.operator == "<"), None)
        elif first.startswith("<("):
            self.text = first
        else:
            self.file = first


def evaluates(code: str) -> bool:
    """Whether it calls `exec` or `eval` themselves, and not `literal_eval` or a pattern's `exec`."""
    befores = [before[-1:] for call in ("exec(", "eval(") for before in code.split(call)[:-1]]
    return any(not (letter.isalnum() or letter in ("_", ".")) for letter in befores)


def upstream(word: Word | None, seen: set[Program | Gap]) -> Iterator[Program]:
    """Each program whose output reaches this word, however indirectly, but for those already seen."""
    waiting = [word] if word else []
    while waiting:
        for gap in waiting.pop().gaps:
            if gap in seen:
                continue
            seen.add(gap)
            waiting += gap.choices
            for source in gap.sources:
                if source not in seen:
                    seen.add(source)
                    waiting += [*source.argv, *filter(None, [source.stdin])]
                    yield source


def downloads(program: Program) -> bool:
    if program.plain_name in DOWNLOADERS or (program.plain_name == "gh" and program.argv[1:2] == ["api"]):
        return True
    if not is_for_windows(program):
        return False
    from hookonce.hooks._guard._windows import downloads_on_windows

    return downloads_on_windows(program)


def downloaded_names(program: Program) -> list[str]:
    """The names under which it saves, besides those that `written_files` gives."""
    if is_for_windows(program):
        from hookonce.hooks._guard._windows import saved_on_windows

        if saved := saved_on_windows(program):
            return saved
    keeps_name = program.options().has("-O --remote-name")
    if (program.plain_name == "curl" and keeps_name) or (program.plain_name == "wget" and not keeps_name):
        return [word.partition("?")[0].rpartition("/")[2] for word in program.argv[1:] if "/" in word]
    return []


def written_text(program: Program) -> Word | None:
    """What it writes to its files, where the line shows that."""
    if is_for_windows(program):
        from hookonce.hooks._guard._windows import text_written_on_windows

        return text_written_on_windows(program)
    if program.plain_name == "echo":
        return Word(" ".join(program.argv[1:]))
    return program.stdin if program.plain_name in ("cat", "tee") else None


def literal_arguments(code: str, calls: tuple[str, ...]) -> Iterator[str]:
    """The first argument of each such call, where it is written out as a string."""
    for call in calls:
        for rest in code.split(call)[1:]:
            if rest.startswith(("Path.home()", "pathlib.Path.home()", "os.homedir()")):
                yield "~"
            for wrapper in LITERAL_WRAPPERS:
                rest = rest.lstrip().removeprefix(wrapper)
            rest = rest.removeprefix("r")
            if rest[:1] in ("'", '"'):
                literal, _, after = rest[1:].partition(rest[0])
                if after.lstrip()[:1] in (",", ")"):
                    yield literal
            elif rest[:1] == "[" and rest[1:2] in ("'", '"'):
                yield rest[1:].partition("]")[0].replace(",", " ")  # a list of strings reads as quoted words
