"""What an interpreter, a package manager or a container's tool starts. To `guard` these are no wrappers."""

from __future__ import annotations

from hookonce.shell import Options, Program, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell._choices import Allowance

PACKAGE_MANAGERS = {"npm", "pnpm", "yarn", "bun"}
MANAGERS_VALUED = "-C --dir --cwd --prefix -F --filter --workspace"
# `pnpm rm` is no `rm`.
OWN_COMMANDS = """
    add audit bin build cache ci config create deploy dev env i import info init install link list login ls outdated
    pack patch prune publish rebuild remove rm root run set start test uninstall unlink up update upgrade version view
    why
"""
CONTAINER_TOOLS = {"docker", "podman", "nerdctl", "docker-compose", "podman-compose"}
WITH_KUBECTL = {"microk8s", "minikube", "k3s", "k0s"}
CONTAINER_SWITCHES = """
    --rm --detach --interactive --tty --privileged --init --read-only --no-deps --no-TTY --no-tty --service-ports
    --build --quiet --quiet-pull --remove-orphans --publish-all --use-aliases --debug --tls --tlsverify --compatibility
"""
SWITCH_LETTERS = "-ditTPqD"
SCRIPT_VALUED = "-W -X -d -o -r --require --import --loader --env-file"
WITH_CODE = "-c -e -E -p --eval --print -n --check"
COMMAND_ENDS = str.maketrans({**dict.fromkeys(";|&(){}`", "\n"), **dict.fromkeys("\"'", " ")})
MOST_GUESSED_WORDS = 16


def started_script(program: Program, names: set[str]) -> str:
    """As a line for sh, since it may be a wrapper in turn. Empty if it starts nothing."""
    arguments = program.argv[1:]
    if names & CONTAINER_TOOLS:
        return "\n".join([" ".join(map(_quoted, argv)) for argv in _in_container(arguments) if argv])
    if names & PACKAGE_MANAGERS:
        argv = _of_package_manager(arguments, "npm" in names)
    elif names & {"kubectl", "oc", "heroku"}:
        argv = _on_a_server(arguments)
    elif "sail" in names:
        argv = arguments
    elif names & WITH_KUBECTL:
        argv = [word for word in arguments if word != "--"] if arguments[:1] == ["kubectl"] else []
    else:
        argv = _of_interpreter(arguments, is_python=bool(names & {"python", "py"}))
    return " ".join(map(_quoted, argv))


def guessed_programs(script: str, folder: Word, allowance: Allowance) -> Iterator[Program]:
    """In text that cannot be read, any word may start a command."""
    for line in dict.fromkeys(script.translate(COMMAND_ENDS).split("\n")):
        words = [Word(word) for word in line.split()]
        for start in range(len(words)):
            if not allowance.covers(MOST_GUESSED_WORDS):
                return
            yield Program(words[start : start + MOST_GUESSED_WORDS], folder)


def _of_interpreter(arguments: list[Word], is_python: bool) -> list[Word]:
    options = Options(arguments, SCRIPT_VALUED, in_front=True)
    if is_python and (attached := next((x for x in arguments[:3] if x.startswith("-m") and len(x) > 2), None)):
        return [attached.removeprefix("-m"), *arguments[arguments.index(attached) + 1 :]]
    return [] if options.has(WITH_CODE) else options.operands


def _of_package_manager(arguments: list[Word], is_npm: bool) -> list[Word]:
    operands = Options(arguments, MANAGERS_VALUED + " -w" * is_npm, in_front=True).operands
    if operands[:1] == ["workspace"]:
        operands = operands[2:]
    if operands[:1] in (["exec"], ["dlx"], ["x"]):
        return Options(operands[1:], "-p --package", in_front=True).operands
    if operands[:1] == ["run"] and not is_npm:
        operands = operands[1:]
    return [] if is_npm or not operands or operands[0] in OWN_COMMANDS.split() else operands


def _in_container(arguments: list[Word]) -> list[list[Word]]:
    """An image or a service is often named for the program that it starts, so that counts too."""
    rest = _from_first_operand(arguments)
    while rest[:1] in (["compose"], ["container"]):
        rest = _from_first_operand(rest[1:])
    if rest[:1] not in (["exec"], ["run"]):
        return []
    image, *argv = _from_first_operand(rest[1:]) or [Word()]
    argv = argv[1:] if argv[:1] == ["--"] else argv
    name = image.partition("@")[0].rpartition("/")[2].partition(":")[0].removesuffix("-cli")
    return [argv, [Word(name), *argv]] if rest[0] == "run" and argv and image.is_known else [argv]


def _from_first_operand(words: list[Word]) -> list[Word]:
    place, switches = 0, CONTAINER_SWITCHES.split()
    while place < len(words) and (word := words[place]).startswith("-"):
        letters = "" if word.startswith("--") else word.lstrip(SWITCH_LETTERS)
        takes_value = len(letters) == 1 or (word.startswith("--") and "=" not in word and word not in [*switches, "--"])
        place += 2 if takes_value else 1
    return words[place:]


def _on_a_server(arguments: list[Word]) -> list[Word]:
    if "--" in arguments:
        return arguments[arguments.index(Word("--")) + 1 :]
    if arguments[:1] != ["run"]:
        return []
    command = Options(arguments[1:], "-a --app -r --remote -s --size -e --env", in_front=True).operands
    return [Word(word) for word in command[0].split()] if command and " " in command[0] else command


def _quoted(word: Word) -> str:
    pieces = [
        "'" + part.replace("'", "'\\''") + "'" if isinstance(part, str) else f'"${_variable_in(part.text)}"'
        for part in word.parts
    ]
    return "".join(pieces) or "''"


def _variable_in(text: str) -> str:
    name = text.strip("${}")
    return name if name.isidentifier() and name.isascii() else "UNKNOWN"
