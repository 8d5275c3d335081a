"""The commands that an interpreter's inline code starts, as in `perl -e 'system "make"'`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._model import Program

# For each, its options that take code, its other options that take a value, and the signs of code worth reading.
INTERPRETERS = {
    "python": ("-c", "-m -W -X", "system popen subprocess exec eval( spawn rmtree"),
    "node": (
        "-e --eval -p --print",
        "-r --require --import --input-type",
        "exec spawn Command $` recursive rmSync rmdirSync eval",
    ),
    "perl": ("-e -E", "-I -M -m", "system exec open qx ` readpipe tree eval"),
    "ruby": ("-e", "-I -r -C", "system exec spawn open capture %x ` rm_r remove_ rmtree eval"),
    "php": ("-r -B -R -E", "-d -f -c", "system exec passthru open ` eval"),
    "lua": ("-e", "-l", "execute popen"),
    "rscript": ("-e", "", "system shell unlink"),
    "julia": ("-e --eval -E --print", "", "`"),
    "osascript": ("-e", "-l -s", "script Script"),
}
# Tools with a language of their own, and its signs. Their input is data.
SCRIPTED_TOOLS = {
    "awk": ("system", "getline", '|"', '| "', "|&"),
    "vim": ("!", "system"),
    "sqlite": (".sh", ".sy"),
    "psql": ("\\!",),
    "mysql": ("\\!", "system"),
    "gdb": ("shell", "!"),
    "expect": ("spawn", "exec", "system"),
}
# fmt: off
LANGUAGE_NAMES = {
    "py": "python", "pypy": "python", "pythonw": "python", "ipython": "python", "nodejs": "node", "bun": "node",
    "deno": "node", "tsx": "node", "ts-node": "node", "jruby": "ruby", "luajit": "lua", "r": "rscript", "gawk": "awk",
    "mawk": "awk", "nawk": "awk", "gsed": "sed", "vi": "vim", "nvim": "vim", "ex": "vim", "duckdb": "sqlite",
    "mariadb": "mysql", "tclsh": "expect",
}
# fmt: on
CODE_MARKS = frozenset(" (\"'`!{")


def language_of(program: Program) -> str:
    """Its name without a version, or that of the language that it runs. `$PYTHON` is taken at its word."""
    name = program.plain_name or "".join(program.argv[:1]).strip("${}%").lower().removeprefix("env:").partition("_")[0]
    name = name.rstrip("0123456789.") or name
    return LANGUAGE_NAMES.get(name, name)


def inline_scripts(program: Program) -> list[str]:
    """The command lines that its code, in its arguments or on its input, hands to the system.

    What only a run would tell is a variable in them. The code is searched, not parsed, so a line may be no command at
    all, and a syntax error in one means nothing. Past a limit, the last line is one that is past the reader's too.
    """
    if not has_inline_calls(program):
        return []
    from hookonce.shell._inline_calls import calls_in

    return calls_in(program).lines


def has_inline_calls(program: Program) -> bool:
    """Whether its code may start a command or delete a tree. Most has no sign of either, and needs no reader."""
    language = language_of(program)
    signs = INTERPRETERS[language][2].split() if language in INTERPRETERS else SCRIPTED_TOOLS.get(language, ())
    if not signs and language != "sed":
        return False
    words = [*program.argv[1:], *filter(None, [program.stdin])]
    words += [choice for word in words for gap in word.gaps for choice in gap.choices]
    if language == "sed":
        return any(run_by_sed(line) for word in words for line in word.removeprefix("--expression=").split("\n"))
    # A path such as `test_system.py` is no code.
    return any(sign in word for word in words if not CODE_MARKS.isdisjoint(word) for sign in signs)


def run_by_sed(line: str) -> str:
    """The command of `1e COMMAND` or `s/…/COMMAND/e`."""
    command = (line[1:].partition("/")[2] if line.startswith("/") else line).lstrip("0123456789$, ")
    if command.startswith("e "):
        return command[2:]
    fields = command.split(command[1]) if command.startswith("s") and command[1:] and not command[1].isalnum() else []
    is_run = len(fields) == 4 and "e" in fields[3] and not fields[3].strip("egpiI")
    return fields[2].replace("&", "${computed}") if is_run else ""
