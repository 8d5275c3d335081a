"""Programs that start other programs, and what each of them starts."""

from __future__ import annotations

from hookonce.shell._launch import Launch, filled, from_stdin, script_file, spaced
from hookonce.shell._model import Gap, Options, Word, plain_name_of
from hookonce.shell._scanner import is_variable_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._model import Program

SHELL_NAMES = ("sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh")
WINDOWS_SHELLS = ("pwsh", "powershell", "cmd")
WINDOWS_WRAPPERS = (*WINDOWS_SHELLS, "wsl", "forfiles", "runas")
# For each, its options that take a value, and how many operands come before the command.
PREFIXES = {
    "builtin": ("", 0),
    "bunx": ("-p --package", 0),
    "busybox": ("", 0),
    "caffeinate": ("-t -w", 0),
    "chronic": ("", 0),
    "chroot": ("--userspec --groups", 1),
    "chrt": ("", 1),
    "command": ("", 0),
    "cross-env": ("", 0),
    "doas": ("-u -C", 0),
    "dotenv": ("-e -f -v", 0),
    "env": ("-u --unset -C --chdir -S --split-string -P -a --argv0", 0),
    "exec": ("-a", 0),
    "fakeroot": ("-i -s", 0),
    "flock": ("-w --wait --timeout -E --conflict-exit-code", 1),
    "gtimeout": ("-s --signal -k --kill-after", 1),
    "gsudo": ("-u --user -i --integrity", 0),
    "ionice": ("-c --class -n --classdata", 0),
    "nice": ("-n --adjustment", 0),
    "noglob": ("", 0),
    "nohup": ("", 0),
    "npx": ("-p --package", 0),
    "pkexec": ("--user", 0),
    "setsid": ("", 0),
    "ssh-agent": ("-a -E -P -t", 0),
    "sshpass": ("-p -f -d -P", 0),
    "stdbuf": ("-i -o -e --input --output --error", 0),
    "strace": ("-e -o -p -s -u -E -P", 0),
    "sudo": ("-u --user -g --group -C -D --chdir -h --host -p --prompt -R -r --role -t --type -T -U", 0),
    "taskset": ("", 1),
    "time": ("-f --format -o --output", 0),
    "timeout": ("-s --signal -k --kill-after", 1),
    "unbuffer": ("", 0),
    "winpty": ("", 0),
    "xvfb-run": ("-n -s --server-args -f -e", 0),
    "bundle exec": ("", 0),
    "conda run": ("-n --name -p --prefix --cwd", 0),
    "direnv exec": ("", 1),
    "npm exec": ("-p --package -w --workspace", 0),
    "op run": ("--env-file --account", 0),
    "pdm run": ("", 0),
    "pipenv run": ("", 0),
    "pnpm dlx": ("--package", 0),
    "pnpm exec": ("", 0),
    "poetry run": ("", 0),
    "uv run": ("-p --python --with --extra --group --package --project --directory --env-file", 0),
    "yarn dlx": ("-p --package", 0),
    "yarn exec": ("", 0),
}
# After these, `sh -c …` is only text, or runs in a container with files of its own.
NO_WRAPPERS = ("echo", "printf", "docker", "docker-compose", "podman", "nerdctl", "kubectl", "oc", "lxc", "adb")
FOLDER_OPTIONS = {"env": "-C --chdir", "sudo": "-D --chdir", "uv run": "--directory", "conda run": "--cwd"}
ONLY_LOOKING = {"command": "-v -V", "sudo": "-l --list -e --edit -v"}
XARGS_VALUED = "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars"
SSH_VALUED = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"


def launches(program: Program) -> list[Launch]:
    """Sets `program.unknown` if it starts something that cannot be read."""
    name, arguments = program.plain_name, program.argv[1:]
    if arguments and f"{name} {arguments[0]}" in PREFIXES:
        return _prefix(program, f"{name} {arguments[0]}", arguments[1:])
    if name in PREFIXES:
        return _prefix(program, name, arguments)
    if name in SHELL_NAMES:
        return _shell(program, arguments)
    if name in WINDOWS_WRAPPERS:
        from hookonce.shell._windows import windows_launches

        return windows_launches(program)
    reader = READERS.get(name)
    return reader(program, arguments) if reader else _unlisted(program, arguments)


def _unlisted(program: Program, arguments: list[Word]) -> list[Launch]:
    """There is no end to wrappers, but a program with `sh -c SCRIPT` among its arguments is one."""
    if program.plain_name not in NO_WRAPPERS:
        for index, word in enumerate(arguments):
            name, flag = plain_name_of(word), "".join(arguments[index + 1 : index + 2]).lower()
            if name in WINDOWS_SHELLS and flag.lstrip("/-").startswith(("c", "nop", "non", "enc")) and flag[0] in "/-":
                return [Launch(arguments[index:])]
            if name in SHELL_NAMES:
                options = _shell_options(arguments[index + 1 : index + 9])
                has_more_options = not options.operands and len(arguments) > index + 9
                if (options.has("-c") and options.operands) or has_more_options:
                    return [Launch(arguments[index:])]
    return []


def is_wrapper(program: Program) -> bool:
    return program.plain_name in PREFIXES or program.plain_name in SHELL_NAMES or program.plain_name in READERS


def _prefix(program: Program, name: str, arguments: list[Word]) -> list[Launch]:
    with_value, skipped = PREFIXES[name]
    options = Options(arguments, with_value, in_front=True)
    argv = options.operands[skipped:]
    if options.has(ONLY_LOOKING.get(name, "")):
        return []
    launch = Launch(folder=options.value(FOLDER_OPTIONS.get(name, "")))
    if name in ("env", "sudo", "time", "cross-env"):
        launch.keeps_variables = not (name == "env" and (options.has("-i -u --ignore-environment --unset")))
        for word in argv:
            if word != "-" and not ("=" in word and is_variable_name(word.partition("=")[0])):
                break
            launch.assignments.append(word)
        argv = argv[len(launch.assignments) :]
    if name == "sudo" and options.has("-i --login"):
        launch.folder = Word(Gap("~root"))
    if name == "env" and (line := options.value("-S --split-string")):
        launch.script = Word(line, ' "$@"')
    elif name == "flock" and argv[:1] in (["-c"], ["--command"]):
        launch.script, argv = spaced(argv[1:2]), []
    elif not argv:
        return from_stdin(program) if name in ("sudo", "doas") and options.has("-s -i --shell --login") else []
    launch.argv = argv
    return [launch]


def _shell_options(arguments: list[Word]) -> Options:
    flags = [Word("-", word[1:]) if word.startswith("+") else word for word in arguments]
    return Options(flags, "-o -O --rcfile --init-file", in_front=True)


def _shell(program: Program, arguments: list[Word]) -> list[Launch]:
    options = _shell_options(arguments)
    operands = arguments[len(arguments) - len(options.operands) :]
    if options.has("--version --help") or (options.has("-n") and "+n" not in arguments):
        return []
    if options.has("-c"):
        return [Launch(operands[2:], operands[0])] if operands else []
    if options.has("-s") or not operands:
        return from_stdin(program, operands)
    return script_file(program, operands)


def _su(program: Program, arguments: list[Word]) -> list[Launch]:
    options = Options(arguments, "-c --command -s --shell -u --user -g --group")
    script = options.value("-c --command")
    if program.plain_name == "runuser" and options.has("-u --user"):
        return [Launch(options.operands)]
    started = from_stdin(program) if script is None else [Launch(script=script)]
    for launch in started:
        launch.folder = Word(Gap("~user")) if "-" in arguments or options.has("-l --login") else None
    return started


def _ssh(program: Program, arguments: list[Word]) -> list[Launch]:
    after_host = Options(arguments, SSH_VALUED, in_front=True).operands[1:]
    command = Options(after_host, SSH_VALUED, in_front=True).operands
    started = [Launch(script=spaced(command))] if command else from_stdin(program)
    for launch in started:
        launch.folder, launch.keeps_variables = Word(Gap("~remote")), False
    return started


def _watch(program: Program, arguments: list[Word]) -> list[Launch]:
    options = Options(arguments, "-n --interval", in_front=True)
    return [Launch(options.operands) if options.has("-x --exec") else Launch(script=spaced(options.operands))]


def _git(program: Program, arguments: list[Word]) -> list[Launch]:
    if "foreach" not in arguments or "submodule" not in arguments:
        return _unlisted(program, arguments)
    command = Options(arguments[arguments.index(Word("foreach")) + 1 :], in_front=True).operands
    return [Launch(script=spaced(command), folder=Word("./", Gap("$sm_path")))]


def _xargs(program: Program, arguments: list[Word]) -> list[Launch]:
    options = Options(arguments, XARGS_VALUED, in_front=True)
    placeholder = options.value("-I -J --replace") or ("{}" if options.has("-i --replace") else "")
    fed = None if options.has("-a --arg-file") else program.stdin
    items = _items(fed, options.has("-0 --null -d --delimiter"), by_line=bool(placeholder))
    argv = options.operands or [Word("echo")]
    launch = Launch(filled(argv, placeholder, _any_of(items)) if placeholder else argv + items)
    launch.keeps_stdin = False
    return [launch]


def _parallel(program: Program, arguments: list[Word]) -> list[Launch]:
    words = Options(arguments, "-j --jobs -n -N -P -S -a --colsep --timeout", in_front=True).operands
    end = words.index(Word(":::")) if ":::" in words else len(words)
    item = _any_of(words[end + 1 :] or _items(program.stdin, False, by_line=True))
    command = words[:end] if any("{}" in word for word in words[:end]) else [*words[:end], Word("{}")]
    launch = Launch(script=spaced(filled(command, "{}", item)))
    launch.keeps_stdin = False
    return [launch]


def _items(fed: Word | None, has_delimiter: bool, by_line: bool) -> list[Word]:
    if fed is None:
        return [Word(Gap("{}"))]
    if not fed.is_known:
        parts = [part if isinstance(part, Gap) else part.strip("\n") for part in fed.parts]
        has_blanks = any(isinstance(part, str) and len(f".{part}.".split()) > 1 for part in parts)
        return [Word(Gap("{}")) if has_blanks else Word(*parts)]
    if has_delimiter or any(quote in fed for quote in "'\"\\"):
        return [Word(Gap("{}"))]
    return [Word(item.lstrip()) for item in (fed.split("\n") if by_line else fed.split()) if item.strip()]


def _any_of(items: list[Word]) -> Word:
    return items[0] if len(items) == 1 else Word(Gap("{}", choices=items))


def _find(program: Program, arguments: list[Word]) -> list[Launch]:
    found = Word(Gap("{}", [program]))
    started = []
    rest = iter(arguments)
    for action in rest:
        if action in ("-exec", "-execdir", "-ok", "-okdir"):
            argv: list[Word] = []
            for word in rest:
                if word == ";" or (word == "+" and argv[-1:] == ["{}"]):
                    break
                argv.append(word)
            started.append(Launch(filled(argv, "{}", found), folder=found if action.endswith("dir") else None))
    return started


def _fd(program: Program, arguments: list[Word]) -> list[Launch]:
    for index, word in enumerate(arguments):
        if word in ("-x", "--exec", "-X", "--exec-batch"):
            argv = [each for each in arguments[index + 1 :] if each != ";"]
            argv += [] if any("{}" in each for each in argv) else [Word("{}")]
            return [Launch(filled(argv, "{}", Word(Gap("{}", [program]))))]
    return []


READERS = {
    "fd": _fd,
    "fdfind": _fd,
    "find": _find,
    "git": _git,
    "parallel": _parallel,
    "runuser": _su,
    "ssh": _ssh,
    "su": _su,
    "watch": _watch,
    "xargs": _xargs,
}
