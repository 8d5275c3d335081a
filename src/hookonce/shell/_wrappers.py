"""The everyday programs that start other programs, and how each takes its command."""

from __future__ import annotations

from hookonce.shell._launch import Launch, Usage, aside, filled, from_stdin, script_file, spaced, values_given
from hookonce.shell._model import Gap, Options, Word
from hookonce.shell._scanner import is_variable_name
from hookonce.shell._wrapper_names import RARE_WRAPPERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._model import Program

SHELL_NAMES = ("sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh", "rbash", "yash", "oksh")
SHELL_VARIABLES = ("SHELL", "BASH", "SH", "ZSH", "0")
WINDOWS_SHELLS = ("pwsh", "powershell", "cmd")
WINDOWS_WRAPPERS = (*WINDOWS_SHELLS, "wsl", "forfiles", "runas")
NPM_VALUED = "-p --package -w --workspace --prefix --registry --cache --loglevel --userconfig --node-options"
PNPM_VALUED = "--package -F --filter --filter-prod --resume-from --workspace-concurrency --reporter --allow-build"
UV_VALUED = (
    "-p --python -w --with --with-editable --with-requirements --from --extra --no-extra --group --no-group "
    "--only-group --package --project --env-file --index --default-index -i --index-url --extra-index-url -f "
    "--find-links --index-strategy --keyring-provider -P --upgrade-package --reinstall-package --refresh-package "
    "--resolution --prerelease --exclude-newer --link-mode -C --config-setting -c --constraints --overrides "
    "--cache-dir --config-file --color --python-platform --python-preference --allow-insecure-host"
)
# The everyday ones. The others are in `_wrapper_table.py`.
PREFIXES = {
    "builtin": Usage(),
    "bunx": Usage("-p --package"),
    "command": Usage(looking="-v -V"),
    "cross-env": Usage(),
    "env": Usage("-u --unset -S --split-string -P -a --argv0", folder="-C --chdir"),
    "exec": Usage("-a"),
    "nice": Usage("-n --adjustment"),
    "nohup": Usage(),
    "npx": Usage(NPM_VALUED, script="-c --call"),
    "setsid": Usage(),
    "stdbuf": Usage("-i -o -e --input --output --error"),
    "sudo": Usage(
        "-u --user -g --group -C --close-from -h --host -p --prompt -R --chroot -r --role -t --type -T "
        "--command-timeout -U --other-user",
        folder="-D --chdir",
        looking="-l --list -e --edit -v",
    ),
    "time": Usage("-f --format -o --output"),
    "timeout": Usage("-s --signal -k --kill-after", 1),
    "uvx": Usage(UV_VALUED, folder="--directory"),
    "bundle exec": Usage("--gemfile"),
    "conda run": Usage("-n --name -p --prefix", folder="--cwd"),
    "npm exec": Usage(NPM_VALUED, script="-c --call", takes_dashes=True),
    "pdm run": Usage("-p --project --venv -k --skip"),
    "pipenv run": Usage("--python"),
    "pnpm dlx": Usage(PNPM_VALUED, folder="-C --dir", joins=True),
    "pnpm exec": Usage(PNPM_VALUED, folder="-C --dir", joins=True),
    "poetry run": Usage("-P --project", folder="-C --directory"),
    "uv run": Usage(UV_VALUED, folder="--directory"),
    "yarn dlx": Usage("-p --package", folder="--cwd"),
    "yarn exec": Usage(folder="--cwd", joins=True),
}
GIT_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix"
GIT_HELPERS = ("GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_SSH_COMMAND", "GIT_EXTERNAL_DIFF")
# The usual ones of its own. No alias replaces one.
# fmt: off
GIT_COMMANDS = {
    "add", "apply", "blame", "branch", "checkout", "cherry-pick", "clean", "clone", "commit", "config", "describe",
    "diff", "fetch", "grep", "init", "log", "ls-files", "merge", "merge-base", "mv", "pull", "push", "rebase", "reflog",
    "remote", "reset", "restore", "rev-list", "rev-parse", "revert", "rm", "show", "stash", "status", "submodule",
    "switch", "tag", "worktree",
}
# fmt: on
XARGS_VALUED = (
    "-a --arg-file -d --delimiter -E -I -J -L -R -S --process-slot-var -n --max-args -P --max-procs -s --max-chars"
)
SSH_VALUED = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"
SSH_COMMANDS = ("proxycommand", "localcommand", "knownhostscommand")


def is_shell(program: Program) -> bool:
    """Also with a version, as in `bash-5.2`. `$SHELL` is taken at its word."""
    if program.name or not program.argv:
        return program.plain_name.rstrip("0123456789.-") in SHELL_NAMES
    return program.argv[0].strip("${}").upper().removeprefix("ENV:") in SHELL_VARIABLES


def is_wrapper(program: Program) -> bool:
    name = program.plain_name
    return name in PREFIXES or name in READERS or name in RARE_WRAPPERS or name == "git" or is_shell(program)


def prefixed(program: Program, usage: Usage, arguments: list[Word]) -> list[Launch]:
    options, argv = _own_and_command(usage, arguments)
    if options.has(usage.looking):
        return []
    started = _command_of(program, usage, options, argv)
    before = "".join(arguments[: len(arguments) - len(argv)][-1:])
    # In `dotenv -c a -- b`, the command is `b` if `-c` takes a value, and else `a`. Both count.
    if usage.takes_dashes and "--" in argv and before.startswith("-") and before != "--" and "=" not in before:
        started += _command_of(program, usage, options, argv[argv.index(Word("--")) + 1 :])
    return started


def _command_of(program: Program, usage: Usage, options: Options, argv: list[Word]) -> list[Launch]:
    name = program.plain_name
    launch = Launch(folder=options.value(usage.folder))
    if name in ("env", "genv", "sudo", "time", "cross-env", "cross-env-shell"):
        launch.keeps_variables = not (name == "env" and (options.has("-i -u --ignore-environment --unset")))
        for word in argv:
            if word != "-" and not ("=" in word and is_variable_name(word.partition("=")[0])):
                break
            launch.assignments.append(word)
        argv = argv[len(launch.assignments) :]
    if name == "sudo" and options.has("-i --login"):
        launch.folder = Word(Gap("~root"))
    if name in ("env", "genv") and (line := options.value("-S --split-string")):
        launch.script = Word(line, ' "$@"')
    elif (line := options.value(usage.script)) is not None:
        launch.script, argv = line, []
    elif not argv:
        return from_stdin(program) if name in ("sudo", "doas") and options.has("-s -i --shell --login") else []
    elif usage.joins and _is_line(argv):
        launch.script, argv = spaced(argv), []
    launch.argv = argv
    return [launch]


def _own_and_command(usage: Usage, arguments: list[Word]) -> tuple[Options, list[Word]]:
    if usage.marker:
        markers = usage.marker.split()
        end = next((index for index, word in enumerate(arguments) if word in markers), len(arguments))
        return Options(arguments[:end], usage.with_value), arguments[end + 1 :]
    options = Options(arguments, usage.with_value, in_front=True)
    argv = options.operands
    if usage.skipped:  # more options may follow, as in `flock FILE -c LINE`
        later = Options(argv[usage.skipped :], usage.with_value, in_front=True)
        options.given.update(later.given)
        argv = later.operands
    return options, argv


def _is_line(words: list[Word]) -> bool:
    has_syntax = any(letter in part for part in words[0].parts if isinstance(part, str) for letter in " \t\n;|&>=")
    return has_syntax or any(word in ("&&", "||", ";", "|", ">") for word in words)


def shell_options(arguments: list[Word]) -> Options:
    flags = [Word("-", word[1:]) if word.startswith("+") else word for word in arguments]
    return Options(flags, "-o -O --rcfile --init-file", in_front=True)


def shell_launches(program: Program, arguments: list[Word]) -> list[Launch]:
    options = shell_options(arguments)
    operands = arguments[len(arguments) - len(options.operands) :]
    if options.has("--version --help") or (options.has("-n") and "+n" not in arguments):
        return []
    if options.has("-c --command"):
        if line := options.value("--command"):  # fish's
            return [Launch(script=line)]
        return [Launch(operands[2:], operands[0])] if operands else []
    if options.has("-s") or not operands:
        return from_stdin(program, operands)
    return script_file(program, operands)


def _ssh(program: Program, arguments: list[Word]) -> list[Launch]:
    after_host = Options(arguments, SSH_VALUED, in_front=True).operands[1:]
    command = Options(after_host, SSH_VALUED, in_front=True).operands
    started = [Launch(script=spaced(command))] if command else from_stdin(program)
    for launch in started:
        launch.folder, launch.keeps_variables = Word(Gap("~remote")), False
    settings = values_given(arguments[: len(arguments) - len(command)], "-o", SSH_VALUED)
    local = [(each, name) for each in settings for name in SSH_COMMANDS if each.lower().startswith(name)]
    return aside([each.removeprefix(each[: len(name) + 1]) for each, name in local]) + started


def _watch(program: Program, arguments: list[Word]) -> list[Launch]:
    options = Options(arguments, "-n --interval -q --equexit", in_front=True)
    return [Launch(options.operands) if options.has("-x --exec") else Launch(script=spaced(options.operands))]


def _xargs(program: Program, arguments: list[Word]) -> list[Launch]:
    options = Options(arguments, XARGS_VALUED, in_front=True)
    placeholder = options.value("-I -J --replace") or ("{}" if options.has("-i --replace") else "")
    fed = None if options.has("-a --arg-file") else program.stdin
    items = fed_items(fed, options.has("-0 --null -d --delimiter"), by_line=bool(placeholder))
    argv = options.operands or [Word("echo")]
    launch = Launch(filled(argv, placeholder, any_of(items)) if placeholder else argv + items)
    launch.keeps_stdin = False
    return [launch]


def fed_items(fed: Word | None, has_delimiter: bool, by_line: bool) -> list[Word]:
    if fed is None:
        return [Word(Gap("{}"))]
    if not fed.is_known:
        parts = [part if isinstance(part, Gap) else part.strip("\n") for part in fed.parts]
        has_blanks = any(isinstance(part, str) and len(f".{part}.".split()) > 1 for part in parts)
        return [Word(Gap("{}")) if has_blanks else Word(*parts)]
    if has_delimiter or any(quote in fed for quote in "'\"\\"):
        return [Word(Gap("{}"))]
    return [Word(item.lstrip()) for item in (fed.split("\n") if by_line else fed.split()) if item.strip()]


def any_of(items: list[Word]) -> Word:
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


READERS = {"find": _find, "gfind": _find, "ssh": _ssh, "watch": _watch, "xargs": _xargs, "gxargs": _xargs}
