"""One call, judged by a ready hook in this process. Its command is text, and is never run."""

from conformance.corpus import payload
from hookonce import parse
from hookonce.hooks._options import read_options


def event_of(tool, arguments, cwd):
    changes = {"cwd": str(cwd), "tool_name": tool, "tool_input": arguments}
    return parse(payload("claude-code/PreToolUse-Bash", changes).data, env={})


def action_on(hook, tool, arguments, cwd, *options):
    answer = hook.handle(event_of(tool, arguments, cwd), read_options(options, hook.OPTIONS))
    return answer["action"] if answer else "approve"


def action_on_line(hook, command, cwd, *options, tool="Bash"):
    return action_on(hook, tool, {"command": command}, cwd, *options)


def make_files(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("A=1\n")
    return folder
