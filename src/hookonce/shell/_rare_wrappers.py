"""What the wrappers start that an everyday line does not have. It loads only for a line with one of them."""

from __future__ import annotations

from hookonce.shell._launch import Launch, Usage, aside, filled, from_stdin, spaced, values_given
from hookonce.shell._model import Gap, Options, Word
from hookonce.shell._scanner import unescaped
from hookonce.shell._wrapper_table import COMMAND_OPTIONS, LINE_RUNNERS, RARE_PREFIXES
from hookonce.shell._wrappers import PREFIXES, any_of, fed_items, prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._model import Program

USAGES = {**PREFIXES, **RARE_PREFIXES}
PACKAGE_SCRIPTS = ("npm:", "pnpm:", "yarn:", "bun:", "node:", "deno:")  # as in `concurrently npm:watch-*`
TMUX_STARTERS = {
    "new-session new": "-e -f -F -n -s -t -x -y",
    "new-window neww": "-e -F -n -t",
    "split-window splitw": "-e -F -l -p -t",
    "respawn-pane respawnp respawn-window respawnw": "-e -t",
    "run-shell run": "-d -t",
    "pipe-pane pipep": "-t",
    "display-popup popup": "-b -d -e -h -s -S -t -T -w -x -y",
}
TMUX_KEYS = ("enter", "kpenter", "escape", "up", "down", "home", "end")
PARALLEL_VALUED = (
    "-j --jobs -n --max-args -N -L -P --max-procs -S --sshlogin -a --arg-file -C --colsep -d --delimiter -I -E "
    "--timeout --delay --retries --halt --joblog --results --tmpdir --workdir --wd --env --load --memfree --nice "
    "--block --tagstring --header --sshloginfile --slf"
)
PARALLEL_LOOKING = (
    *("--version", "-V", "--help", "-h", "--citation", "--bibtex", "--dry-run", "--dryrun", "--minversion", "--wait"),
    *("--number-of-cpus", "--number-of-cores", "--number-of-threads", "--number-of-sockets", "--record-env"),
)


def rare_launches(program: Program) -> list[Launch]:
    name, arguments = program.plain_name, program.argv[1:]
    if name in RARE_READERS:
        return RARE_READERS[name](program, arguments)
    if name in COMMAND_OPTIONS:
        scripts = values_given(arguments, COMMAND_OPTIONS[name])
        actions = values_given(arguments, "--checkpoint-action")
        return aside(scripts + [each.removeprefix("exec=") for each in actions if each.startswith("exec=")])
    if name in LINE_RUNNERS:
        lines, valued = LINE_RUNNERS[name]
        scripts = values_given(arguments, lines, valued) + Options(arguments, f"{lines} {valued}").operands
        return aside([each for each in scripts if not each.startswith(PACKAGE_SCRIPTS)])
    return _by_usage(program, name, arguments)


def _by_usage(program: Program, name: str, arguments: list[Word]) -> list[Launch]:
    """A tool's own options may come before its subcommand, as in `pnpm --filter web exec`."""
    found = [(name, arguments)] if name in USAGES else []
    before: list[Word] = []
    while subcommands := [key for key in USAGES if key.startswith(name + " ")]:
        valued = " ".join([USAGES[key].with_value for key in subcommands])
        operands = Options(arguments, valued, in_front=True).operands
        if not operands or "--" in arguments[: len(arguments) - len(operands)]:
            break
        before += arguments[: len(arguments) - len(operands)]
        name, arguments = f"{name} {operands[0]}", operands[1:]
        if name in USAGES:
            found.append((name, before + arguments))
    if not found:
        return []
    name, arguments = found[-1]
    started = prefixed(program, USAGES[name], arguments)
    for launch in started:
        if name in ("nvm exec", "pkgx"):
            launch.argv = launch.argv[next((i for i, word in enumerate(launch.argv) if not _is_version(word)), 0) :]
        elif name == "hatch run" and launch.argv:  # `ENVIRONMENT:COMMAND`
            launch.argv[0] = launch.argv[0].removeprefix(launch.argv[0][: launch.argv[0].find(":") + 1])
    return started


def _is_version(word: Word) -> bool:
    return word.startswith(("+", "lts/")) or word.removeprefix("v")[:1].isdigit() or word in ("default", "stable")


def _typed(text: Word) -> Launch:
    launch = Launch(script=text)
    launch.may_be_prose, launch.keeps_stdin = True, False
    return launch


def _key(word: Word) -> str:
    """What follows a key that is no letter is taken for a new line."""
    name = word.lower()
    is_control = name in TMUX_KEYS or (len(name) == 3 and name[:2] in ("c-", "m-"))
    return "\n" if is_control else " " if name == "space" else word


def _tmux(program: Program, arguments: list[Word]) -> list[Launch]:
    own = Options(arguments, "-c -f -L -S -T", in_front=True)
    commands: list[list[Word]] = [[]]
    for word in own.operands:
        if word == ";":
            commands.append([])
        else:
            commands[-1].append(word)
    started = [Launch(script=script) for script in filter(None, [own.value("-c")])]
    return started + [launch for words in commands if words for launch in _tmux_command(words[0], words[1:])]


def _tmux_command(command: str, arguments: list[Word]) -> list[Launch]:
    """A command may be cut short, as in `new-s`."""
    if command.startswith("send") and "send-keys".startswith(command):
        options = Options(arguments, "-c -N -t", in_front=True)
        keys = [word if options.has("-l") else _key(word) for word in options.operands]
        return [] if options.has("-X -H") else [_typed(Word(*keys))]
    if command in ("if", "if-shell"):
        options = Options(arguments, "-t", in_front=True)
        return [Launch(script=script) for script in options.operands[:1] if not options.has("-F")]
    for names, valued in TMUX_STARTERS.items():
        if any(name == command or (len(command) > 4 and name.startswith(command)) for name in names.split()):
            options = Options(arguments, "-c " + valued, in_front=True)
            words, folder = options.operands, options.value("-d" if "popup" in names else "-c")
            folder = None if "#{" in (folder or "") else folder
            return [Launch(words, folder=folder) if words[1:] else Launch([], word, folder) for word in words[:1]]
    return []


def _screen(program: Program, arguments: list[Word]) -> list[Launch]:
    words = [Word("-c") if word == "-Logfile" else word for word in arguments]
    options = Options(words, "-c -e -h -p -s -S -t -T", in_front=True)
    if "-X" in options.operands:  # after a session's name, as in `-r name -X`
        options = Options(options.operands[options.operands.index(Word("-X")) :], "-p -S", in_front=True)
    command, rest = "".join(options.operands[:1]), options.operands[1:]
    if not options.has("-X"):
        only_attaches = options.has("-r -R -x -Q") or (options.has("-d -D") and not options.has("-m"))
        return [] if only_attaches or not command or "-wipe" in arguments else [Launch(options.operands)]
    if command == "stuff":
        parts = [each if isinstance(each, Gap) else unescaped(each) for each in spaced(rest).parts]
        lines = [each if isinstance(each, Gap) else each.replace("^M", "\n").replace("\r", "\n") for each in parts]
        return [_typed(Word(*lines))]
    return [Launch(Options(rest, "-t -T -h", in_front=True).operands)] if command in ("exec", "screen") else []


def _rtk(program: Program, arguments: list[Word]) -> list[Launch]:
    """Most of its subcommands are the programs of those names."""
    command, *rest = Options(arguments, in_front=True).operands or [Word()]
    if command in ("proxy", "err", "test", "summary", "run"):
        return prefixed(program, Usage(script="-c --command", joins=True), rest)
    return [Launch([Word("cat") if command == "read" else command, *rest])] if command else []


def _su(program: Program, arguments: list[Word]) -> list[Launch]:
    scripts = "-c --command --session-command"
    options = Options(arguments, scripts + " -s --shell -u --user -g --group -G --supp-group -w")
    script = options.value(scripts)
    if program.plain_name == "runuser" and options.has("-u --user"):
        return [Launch(Options(arguments, "-u --user -g --group -G --supp-group -w", in_front=True).operands)]
    started = from_stdin(program) if script is None else [Launch(script=script)]
    for launch in started:
        launch.folder = Word(Gap("~user")) if "-" in arguments or options.has("-l --login") else None
    return started


def _at(program: Program, arguments: list[Word]) -> list[Launch]:
    return from_stdin(program)


def _parallel(program: Program, arguments: list[Word]) -> list[Launch]:
    options = Options(arguments, PARALLEL_VALUED, in_front=True)
    words, placeholder = options.operands, options.value("-I") or "{}"
    has_input = program.stdin is not None or options.has("-a --arg-file") or bool(program.redirects)
    if any(each in options.given for each in PARALLEL_LOOKING) or not (words or has_input):
        return []
    end = words.index(Word(":::")) if ":::" in words else len(words)
    item = any_of(words[end + 1 :] or fed_items(program.stdin, False, by_line=True))
    command = words[:end] if any(placeholder in word for word in words[:end]) else [*words[:end], Word(placeholder)]
    launch = Launch(script=spaced(filled(command, placeholder, item)))
    launch.keeps_stdin = False
    return [launch]


def _fd(program: Program, arguments: list[Word]) -> list[Launch]:
    for index, word in enumerate(arguments):
        if word in ("-x", "--exec", "-X", "--exec-batch"):
            argv = [each for each in arguments[index + 1 :] if each != ";"]
            argv += [] if any("{}" in each for each in argv) else [Word("{}")]
            return [Launch(filled(argv, "{}", Word(Gap("{}", [program]))))]
    return []


RARE_READERS = {
    **dict.fromkeys(("at", "batch"), _at),
    **dict.fromkeys(("fd", "fdfind"), _fd),
    **dict.fromkeys(("su", "runuser"), _su),
    **dict.fromkeys(("tmux", "byobu"), _tmux),
    "parallel": _parallel,
    "rtk": _rtk,
    "screen": _screen,
}
