"""Code that a command hands to a shell or an interpreter: where it comes from, and whether that is a download."""

from __future__ import annotations

from hookonce.hooks._guard._systems import is_for_windows
from hookonce.shell import Options
from hookonce.shell._languages import INTERPRETERS, language_of
from hookonce.shell._wrappers import is_shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell import Gap, Program, Word

DOWNLOADERS = ("curl", "wget", "wget2", "fetch", "http", "https", "xh", "aria2c", "lynx", "nc", "ncat", "socat")
# With these options, an interpreter does not run the file that follows.
NOT_RUNNING = {"python": "-m", "node": "-c --check", "ruby": "-c", "php": "-l"}
# They run the file or the address that they are given.
OPENERS = ("mshta", "msiexec", "regsvr32", "cscript", "wscript", "invoke-item", "import-module")


class Code:
    """A program's code is `text`, given inline or on its input, or is in `file`."""

    def __init__(self, program: Program) -> None:
        self.text: Word | None = None
        self.file: Word | None = None
        if program.argv and ("/" in program.argv[0] or program.shell != "sh"):
            self.file = program.argv[0]
        if program.plain_name in OPENERS:
            self.file = next((word for word in program.argv[1:] if "." in word), None)
        name = language_of(program)
        self.is_shell = is_shell(program) or name in ("source", ".")
        self.is_interpreter = name in INTERPRETERS and not self.is_shell
        if not (self.is_shell or self.is_interpreter):
            return
        inline, valued = ("-c", "-o -O") if self.is_shell else INTERPRETERS[name][:2]
        options = Options(program.argv[1:], valued if self.is_shell else f"{inline} {valued}", in_front=True)
        has_subcommand = program.plain_name in ("deno", "bun") and options.operands[:1] == ["run"]
        operands = Options(options.operands[1:], in_front=True).operands if has_subcommand else options.operands
        first = operands[0] if operands else None
        if options.has(inline):
            self.text = first if self.is_shell else options.value(inline)
        elif options.has("--version") or options.has("-n" if self.is_shell else NOT_RUNNING.get(name, "")):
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
