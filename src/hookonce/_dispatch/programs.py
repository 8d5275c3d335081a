"""Running a program as a hook, in the form that it expects."""

from __future__ import annotations

import os
import sys

from hookonce._core.outcome import BLOCKING_EXIT, child_outcome, failed
from hookonce._dispatch.call import launcher_command
from hookonce._dispatch.children import ending_of, hook_environment, outcome_of_record
from hookonce._dispatch.commands import argv_of, script_of
from hookonce._process.child import run_child, shell_command
from hookonce._project import own_folder_of
from hookonce._sdk.json_text import first_json, from_json, to_json
from hookonce._state import state_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._dispatch.call import Call
    from hookonce._dispatch.subject import Subject
    from hookonce._project import Hook
    from hookonce._sdk.json_text import Object


def run_program(hook: Hook, policy: Object, subject: Subject, call: Call, seconds: float, options: list[str]) -> Object:
    """`options` are for another scope's launcher."""
    env = hook_environment(call.runtime)
    if "launcher" in hook.table:
        argv = launcher_command(own_folder_of(hook.folder, hook.is_users))
        needed: str | None = argv[-1]
        argv += [call.agent, subject.event["event"], f"{seconds:.3f}", *hook.table["launcher"], *options]
        env = hook_environment(None)
    else:
        argv = shell_command(hook.shell) if hook.shell else argv_of(hook, hook.program or [])
        needed = script_of(argv)
    if needed is not None and not os.path.exists(needed):
        return failed(subject.event, policy, f"cannot start: {needed} is missing")
    outcome = outcome_of_program(argv, hook.form, policy, subject, env, seconds)
    return {key: value for key, value in outcome.items() if key != "causes" or "launcher" in hook.table}


def outcome_of_program(
    argv: list[str], form: str, policy: Object, subject: Subject, env: dict[str, str], seconds: float | None
) -> Object:
    event = subject.event
    if sys.platform == "win32":  # A plain Python script would read and print in the code page.
        env = {"PYTHONIOENCODING": "utf-8", **env}
    try:
        if form == "claude-code":
            from hookonce._dispatch.claude_answers import outcome_of_claude_hook

            return outcome_of_claude_hook(argv, policy, event, env, seconds)
        if form != "event":
            return _outcome_of_payload(argv, policy, subject, env, seconds)
        ended = ending_of(run_child(argv, (to_json(event) + "\n").encode(), env, seconds))
        return child_outcome(event, policy, ended, from_json(ended["stdout"]))
    except OSError as error:
        return failed(event, policy, f"cannot start {argv[0]}: {error.strerror}")


def _outcome_of_payload(
    argv: list[str], policy: Object, subject: Subject, env: dict[str, str], seconds: float | None
) -> Object:
    """It gets the agent's own payload. Our SDKs answer in the agent's form, and so with the agent's fallbacks.

    What the hook really asked for is in its trace, which every release writes.
    """
    try:
        trace = state_file("answers", f"{os.getpid()}-{os.urandom(8).hex()}")
    except OSError:
        trace = ""
    try:
        ended = ending_of(run_child(argv, subject.payload(), {**env, "HOOKONCE_TRACE": trace}, seconds))
        record = _own_record(trace, ended)
    finally:
        try:  # noqa: SIM105 - contextlib is slow to import
            os.unlink(trace)
        except OSError:  # There is none, or Windows keeps it for a process that has it open.
            pass
    if record is None and ended["code"] == 0 and not ended["stdout"] and not ended["stderr"]:
        return child_outcome(subject.event, policy, ended, None)  # the usual case, without the slow import below
    if record is None:
        from hookonce._dispatch.printed import outcome_of_output

        return outcome_of_output(subject.event, policy, ended)
    is_its_code = ended["code"] == record["response"]["exitCode"]
    outcome = outcome_of_record(subject.event, policy, record, {**ended, "code": 0} if is_its_code else ended)
    if is_its_code and "causes" in record["response"]:
        outcome = {**outcome, "causes": record["response"]["causes"]}
    rest = ended["stdout"].replace(record["response"]["stdout"], "", 1)
    if "{" not in rest:
        return outcome
    from hookonce._dispatch.printed import refusals_in

    # A script around the hook may have a word of its own.
    return {**outcome, "answers": outcome["answers"] + refusals_in(subject.event, rest)}


def _own_record(trace: str, ended: Object) -> Object | None:
    """The last one whose response came out. A program may run other hooks, and keep their answers to itself."""
    try:
        with open(trace, "rb") as file:
            lines = file.read().decode(errors="replace").split("\n")
    except OSError:
        return None
    for line in reversed(list(filter(None, lines))):
        try:
            record = first_json(line)[0]
            response = record["response"]
            if response["stdout"] in ended["stdout"] and (
                ended["code"] == response["exitCode"] or ended["code"] not in (0, BLOCKING_EXIT)
            ):
                return dict(record)
        except (ValueError, RecursionError, KeyError, TypeError):
            continue
    return None
