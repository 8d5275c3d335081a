"""Commands that change the set-up, or start an agent without its hooks."""

from __future__ import annotations

from hookonce import paths
from hookonce._generated.locks import STARTS
from hookonce._rules import Runs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce import HookEvent
    from hookonce._json_text import Object
    from hookonce._rules.runs import Run
    from hookonce.shell import Program

FOR_THE_PERSON = ("allow", "pause", "trust", "uninstall")
CHANGING = ("init", "sync", "install", "add", "import", "resume")
ONLY_LOOKING = {"-h", "--help", "--check", "--dry-run", "--version"}
# They start a command that the shell's reader does not see, and most can type into its terminal.
# fmt: off
DRIVERS = {
    "expect", "unbuffer", "script", "socat", "tmux", "screen", "zellij", "osascript", "xdotool", "xterm",
    "winpty", "wt", "python", "py", "node", "ruby", "perl", "ssh", "at", "crontab",
}
# fmt: on
IN_TEXT = r"hookonce(?:\.exe|[/\\]+run(?:\.cmd)?)?[\s\"',]+(\w+)"
LONGEST_QUOTE = 120


def locked_commands(event: HookEvent) -> Iterator[tuple[str, str]]:
    if not event.commands and event.tool != "mcp":
        return
    runs = Runs(event, event.cwd or paths.project_root(event))
    for run in runs.all:
        quoted = f"`{' '.join(run.program.argv)[:LONGEST_QUOTE]}`"
        for command in _hookonce_commands(run):
            if command in FOR_THE_PERSON:
                yield (
                    "person",
                    f"{quoted}: only the person may run `hookonce {command}`, in their own terminal. Ask them.",
                )
            elif command is None or command in CHANGING:
                yield (
                    "commands",
                    f"{quoted} {'may change' if command is None else 'changes'} the hooks that guard this agent.",
                )
        if any(_starts_without_hooks(run.program, STARTS[name], event) for name in run.names if name in STARTS):
            yield "agents", f"{quoted} may start an agent without its hooks."
    if runs.is_past_limit:
        yield "commands", "This command is too large to check for changes to the hooks. Split it up."


def _hookonce_commands(run: Run) -> Iterator[str | None]:
    """None for one that only a run would tell."""
    program = run.program
    if _is_hookonce(run) and not _only_looks(program):
        operands = [word for word in program.argv[1:] if not word.startswith("-")]
        if "hookonce.pyz" in run.names:
            yield from operands[2:3]
        elif operands:
            yield operands[0] if operands[0].is_known else None
        elif program.wrapper and program.wrapper.plain_name == "xargs":
            yield None
    if not DRIVERS.isdisjoint(run.names) or (_is_hookonce(run) and "--" in program.argv):
        # A module or a script is a run of its own, with its own `--help`.
        is_started = any(word == "-m" or word.endswith((".py", ".js")) for word in program.argv[1:2])
        text = "" if is_started else " ".join([*program.argv[1:], program.stdin or ""])
        if "hookonce" in text:
            import re

            yield from re.findall(IN_TEXT, text)


def _is_hookonce(run: Run) -> bool:
    program = run.program
    if "run" in run.names:  # a launcher
        folder = f"{program.folder}/{program.argv[0]}".replace("\\", "/").replace("/./", "/").split("/")[-2]
        return folder.lower() in (".hookonce", "hookonce")
    return not run.names.isdisjoint(("hookonce", "hookonce.pyz", "hookonce.__main__"))


def _only_looks(program: Program) -> bool:
    """After `--`, such an option is another program's."""
    words = [str(word) for word in program.argv]
    return not ONLY_LOOKING.isdisjoint(words[: words.index("--")] if "--" in words else words)


def _starts_without_hooks(program: Program, start: Object, event: HookEvent) -> bool:
    if _only_looks(program):
        return False
    line = f" {' '.join(program.argv[1:])} ".replace("=", " ").replace(" --disable ", " disable ")
    if start.get("is_launched") or any(f" {words}{end}" in line for words in start["arguments"] for end in " ."):
        return True
    import re

    names = "|".join(["HOME", "USERPROFILE", *start["variables"]])
    return any(re.search(rf"(?<![\w$-])(?:{names})\s*=", script) for script in event.commands)
