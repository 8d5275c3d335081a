"""Windows programs that start others, and what each of them starts."""

from __future__ import annotations

from hookonce.shell._expand import without_marks
from hookonce.shell._launch import Launch, filled, from_stdin, spaced
from hookonce.shell._model import Gap, Options, Word
from hookonce.shell._windows_tools._command_line import line_of, split_line, without_outer_quotes
from hookonce.shell._windows_tools._programs import Switches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._model import Program

# The options of pwsh that take a value, each with the shortest form that it knows.
# fmt: off
PWSH_VALUED = {
    "command": "c", "commandwithargs": "commandw", "cwa": "cwa", "file": "f", "encodedcommand": "e", "ec": "ec",
    "workingdirectory": "wo", "wd": "wd", "executionpolicy": "ex", "ep": "ep", "windowstyle": "w", "version": "v",
    "inputformat": "inp", "if": "if", "outputformat": "o", "of": "of", "configurationname": "config",
    "configurationfile": "configurationf", "custompipename": "cus", "settingsfile": "settings", "psconsolefile": "psc",
    "encodedarguments": "encodeda", "ea": "ea",
}
# fmt: on
WSL_VALUED = "-d --distribution -u --user --cd --shell-type --distribution-id"
FORFILES_NAMES = ("@path", "@file", "@relpath", "@PATH", "@FILE", "@RELPATH", "@Path", "@File")


def windows_launches(program: Program) -> list[Launch]:
    arguments = program.argv[1:]
    if program.plain_name == "cmd":
        return cmd_launches(program, line_of(arguments))
    if program.plain_name == "wsl":
        return _wsl(program, arguments)
    if program.plain_name == "forfiles":
        return _forfiles(program, Switches(arguments, "/p /m /c /d"))
    if program.plain_name == "runas":
        return [Launch(split_line(line)) for line in Switches(arguments).operands[-1:]]
    return _pwsh(program, arguments)


def cmd_launches(program: Program, line: Word) -> list[Launch]:
    """`line` is all that follows `cmd`."""
    text = line.lower()
    starts = [text.index(switch) for switch in ("/c", "/k", "/r") if switch in text]
    if not starts:
        return [] if "/?" in text else from_stdin(program, shell="cmd")
    rest = line[min(starts) + 2 :]
    return [Launch(script=without_outer_quotes(line.removeprefix(line[: len(line) - len(rest.lstrip())])), shell="cmd")]


def _pwsh(program: Program, arguments: list[Word]) -> list[Launch]:
    folder, index, option = None, 0, ""
    while index < len(arguments) and option not in (
        "command",
        "commandwithargs",
        "cwa",
        "file",
        "encodedcommand",
        "ec",
    ):
        word = arguments[index]
        written = word.lstrip("-/\u2013\u2014").lower()
        if len(written) == len(word) or not written.isalpha():
            option = "command" if program.plain_name == "powershell" or word == "-" else "file"
            break
        option = next((name for name, least in PWSH_VALUED.items() if _is_between(least, written, name)), "")
        if option in ("workingdirectory", "wd"):
            folder = spaced(arguments[index + 1 : index + 2])
        index += 2 if option and not option.startswith(("command", "cwa", "file", "encodedc", "ec")) else 1
    rest = arguments[index:]
    if not rest or (rest[0] == "-" and option in ("command", "file")):
        started = from_stdin(program, shell="powershell")
    elif option == "file":
        started = [Launch(rest, shell="powershell")]
    elif option in ("encodedcommand", "ec"):
        started = [Launch(script=_decoded(rest[0]), shell="powershell")]
    else:
        started = [Launch(script=spaced(rest if option == "command" else rest[:1]), shell="powershell")]
    for launch in started:
        launch.folder = folder
    return started


def _is_between(least: str, written: str, whole: str) -> bool:
    return written.startswith(least) and whole.startswith(written)


def _decoded(word: Word) -> Word:
    import binascii

    try:
        text = binascii.a2b_base64(word).decode("utf-16-le") if word.is_known else None
    except ValueError:
        text = None
    return Word(Gap(word) if text is None else without_marks(text))


def _wsl(program: Program, arguments: list[Word]) -> list[Launch]:
    starts_at_home = arguments[:1] == ["~"]
    options = Options(arguments[starts_at_home:], WSL_VALUED, in_front=True)
    if not set(options.given) <= {*WSL_VALUED.split(), "-e", "--exec", "--system"}:
        return []
    if not options.operands:
        started = from_stdin(program, shell="sh")
    elif options.has("-e --exec"):
        started = [Launch(options.operands, shell="sh")]
    else:
        started = [Launch(script=line_of(options.operands), shell="sh")]
    folder = Word("~") if starts_at_home else options.value("--cd")
    for launch in started:
        launch.keeps_variables = False
        launch.folder = Word(Gap(folder)) if folder and folder.startswith("~") else folder
    return started


def _forfiles(program: Program, switches: Switches) -> list[Launch]:
    words = [switches.value("/c") or Word(), *switches.operands]
    for name in FORFILES_NAMES:
        words = filled(words, name, Word(Gap(name, [program])))
    argv = split_line(spaced(words))
    return [Launch(argv, folder=switches.value("/p"), shell="cmd")] if argv else []
