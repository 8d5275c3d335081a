"""The programs that take inline code, and the language that each runs."""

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
def language_of(program: Program) -> str:
    """Its name without a version, or that of the language that it runs. `$PYTHON` is taken at its word."""
    name = program.plain_name or "".join(program.argv[:1]).strip("${}%").lower().removeprefix("env:").partition("_")[0]
    name = name.rstrip("0123456789.") or name
    return LANGUAGE_NAMES.get(name, name)


def run_by_sed(line: str) -> str:
    """The command of `1e COMMAND` or `s/…/COMMAND/e`."""
    command = (line[1:].partition("/")[2] if line.startswith("/") else line).lstrip("0123456789$, ")
    if command.startswith("e "):
        return command[2:]
    fields = command.split(command[1]) if command.startswith("s") and command[1:] and not command[1].isalnum() else []
    is_run = len(fields) == 4 and "e" in fields[3] and not fields[3].strip("egpiI")
    return fields[2].replace("&", "${computed}") if is_run else ""
