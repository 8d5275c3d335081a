"""Running a program as a hook, in the form that it expects."""

from __future__ import annotations

import os
import sys
import time

from hookonce._core.outcome import BLOCKING_EXIT, child_outcome, failed
from hookonce._dispatch.call import launcher_command
from hookonce._dispatch.children import ending_of, hook_environment, outcome_of_record
from hookonce._dispatch.commands import argv_of, script_of
from hookonce._dispatch.facts import facts_variable
from hookonce._json_text import first_json, from_json, to_json
from hookonce._process.child import run_child, shell_command
from hookonce._project import own_folder_of
from hookonce._state import state_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._dispatch._foreign.running import ForeignHook
    from hookonce._dispatch.call import Call
    from hookonce._dispatch.subject import Subject
    from hookonce._json_text import Object
    from hookonce._project import Hook


def run_program(hook: Hook, policy: Object, subject: Subject, call: Call, seconds: float, options: list[str]) -> Object:
    """`options` are for another scope's launcher."""
    env, foreign = hook_environment(call.runtime), foreign_hook(hook.form, subject, hook)
    if "launcher" in hook.table:
        argv = launcher_command(own_folder_of(hook.folder, hook.is_users))
        needed: str | None = argv[-1]
        argv += [call.agent, subject.event["event"], f"{seconds:.3f}", *hook.table["launcher"], *options]
        env = hook_environment(None)
    else:
        words = hook.program or []
        if hook.shell:
            argv = foreign.in_its_shell(hook.shell) if foreign else shell_command(hook.shell)
        else:
            argv = argv_of(hook, foreign.expanded(words) if foreign else words)
        needed = script_of(argv)
        env.update(facts_variable(subject.event, subject.facts()) if hook.form == "sdk" else {})
    if needed is not None and not os.path.exists(needed):
        return failed(subject.event, policy, f"cannot start: {needed} is missing")
    outcome = outcome_of_program(argv, foreign or hook.form, policy, subject, env, seconds)
    return {key: value for key, value in outcome.items() if key != "causes" or "launcher" in hook.table}


def foreign_hook(form: str, subject: Subject, hook: Hook | None = None) -> ForeignHook | None:
    """None unless the program was written for an agent."""
    if form in ("sdk", "event"):
        return None
    from hookonce._dispatch._foreign.running import ForeignHook

    return ForeignHook(form, subject, hook)


def outcome_of_program(
    argv: list[str],
    form: ForeignHook | str,
    policy: Object,
    subject: Subject,
    env: dict[str, str],
    seconds: float | None,
) -> Object:
    event = subject.event
    if sys.platform == "win32":  # A plain Python script would read and print in the code page.
        env = {"PYTHONIOENCODING": "utf-8", **env}
    try:
        if not isinstance(form, str):
            return form.outcome(argv, policy, env, seconds)
        if form == "sdk":
            return _outcome_of_payload(argv, policy, subject, env, seconds)
        ended = ending_of(run_child(argv, (to_json({**event, **subject.facts()}) + "\n").encode(), env, seconds))
        return child_outcome(event, policy, ended, from_json(ended["stdout"]))
    except OSError as error:
        return failed(event, policy, f"cannot start {argv[0]}: {error.strerror}")


def _outcome_of_payload(
    argv: list[str], policy: Object, subject: Subject, env: dict[str, str], seconds: float | None
) -> Object:
    """It gets the agent's own payload. Our SDKs answer in the agent's form, and so with the agent's fallbacks.

    What the hook really asked for is in its trace, which every release writes.
    """
    started = time.monotonic()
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
    if _has_misread(record, subject.event):
        # Its SDK is from before this agent. Every release reads Claude Code's form.
        stand_in = foreign_hook("claude-code", subject)
        assert stand_in is not None
        return stand_in.outcome(argv, policy, env, seconds and max(started + seconds - time.monotonic(), 0))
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


def _has_misread(record: Object, event: Object) -> bool:
    seen = record.get("event")
    is_a_dispatchers = "hooks" in record["response"]
    if is_a_dispatchers or not isinstance(seen, dict) or seen.get("caller") == event["caller"]:
        return False
    return any(seen.get(key) != event.get(key) for key in ("event", "tool", "commands", "paths", "prompt"))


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
