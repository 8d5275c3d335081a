"""Aider with hooks. It has none, so this wraps the methods through which a prompt, an edit and a command pass.

The classes are changed, not one object: /ask, /chat-mode and the architect all build new coders.
"""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import uuid
from collections.abc import Callable, Iterator
from typing import Any

from .aider_edits import Edit, form_of, paths_of
from .aider_fit import misfits
from .starter import Answer, Call, Dispatcher, Json, joined, run_hooks

Method = Callable[..., Any]
INTERRUPTED = "^C KeyboardInterrupt"


class Turn:
    """From a prompt of the person's to the end of the last reply."""

    def __init__(self) -> None:
        self.ending: str | None = None
        """How the last reply ended, once there was one."""
        self.objections: list[str] = []
        self.is_halted = False
        self.is_prolonged = False
        """A hook has caused a request that Aider would not have made."""


class Bridge:
    """Each public method stands in for Aider's of the same name, and gets that one as `original`."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._session_id = str(uuid.uuid4())
        self._coder: Any = None
        self._turn = Turn()
        self._is_replying = False
        self._unread: list[str] = []
        """Context, which goes with the next request and causes none."""
        self._judged: list[Edit] | None = None
        """While a reply's edits are applied, those that may be."""
        self._written: set[str] = set()
        self._shell_answer = Answer()

    @contextlib.contextmanager
    def attached(self) -> Iterator[None]:
        from aider.coders import base_coder
        from aider.io import InputOutput

        _wrap(base_coder.Coder, self.run_one, self.preproc_user_input, self.send_message)
        _wrap(base_coder.Coder, self.run_shell_commands, self.handle_shell_commands)
        _wrap(base_coder.Coder, self.apply_updates, self.prepare_to_edit)
        _wrap(base_coder, self.run_cmd)
        _wrap(InputOutput, self.confirm_ask, self.write_text)
        try:
            yield
        finally:
            if self._coder is not None:
                self._send("session_end", {})

    # The turn.

    def run_one(self, original: Method, coder: Any, user_message: str, preproc: bool) -> None:
        self._use(coder)
        if self._is_replying:  # The architect's editor works within the architect's turn.
            original(coder, user_message, preproc)
            return
        turn = self._turn = Turn()
        original(coder, user_message, preproc)
        extra_turns = 0
        while turn.ending and not turn.is_halted:
            event = {"reply": coder.partial_response_content, "ending": turn.ending}
            answer = self._send("turn_end", event, {"stopHookActive": extra_turns > 0})
            if answer.action != "keep_working" or turn.ending == "aborted":
                return
            if extra_turns >= coder.max_reflections:
                coder.io.tool_warning(f"hookonce: hooks may prolong a turn only {extra_turns} times: {answer.message}")
                return
            coder.io.tool_warning(answer.message)
            extra_turns += 1
            turn.is_prolonged = True
            original(coder, answer.message, False)

    def preproc_user_input(self, original: Method, coder: Any, inp: str) -> Any:
        if inp and not coder.commands.is_command(inp):
            answer = self._send("user_prompt", {"prompt": inp})
            if answer.is_refusal:
                coder.io.tool_warning(answer.message)
                return None
        return original(coder, inp)

    def send_message(self, original: Method, coder: Any, inp: str) -> Iterator[Any]:
        self._use(coder)
        turn, was_replying = self._turn, self._is_replying
        message, self._unread = joined([inp, *self._unread], "\n\n"), []
        self._is_replying = True
        try:
            yield from original(coder, message)
        finally:
            self._is_replying = was_replying
        if any(str(each["content"]).endswith(INTERRUPTED) for each in coder.cur_messages[-2:-1]):
            turn.ending = "aborted"
        elif turn.ending != "aborted":
            turn.ending = "completed" if coder.partial_response_content else "error"
        if turn.is_halted:
            coder.reflected_message = None
            self._unread += turn.objections
        elif turn.objections:
            turn.is_prolonged = True
            coder.reflected_message = joined([*turn.objections, coder.reflected_message], "\n\n")
        turn.objections = []

    # Shell commands.

    def run_shell_commands(self, original: Method, coder: Any) -> Any:
        try:
            return original(coder)
        finally:
            # Aider offers them again after each reflection, and a block is one.
            coder.shell_commands = []

    def handle_shell_commands(self, original: Method, coder: Any, commands_str: str, group: Any) -> Any:
        lines = [line.strip() for line in commands_str.splitlines()]
        # Each line runs in a shell of its own, so none is the data of another.
        answer = self._judge("shell", {"commands": [line for line in lines if line and not line.startswith("#")]})
        if answer.is_refusal:
            return None
        self._shell_answer = answer
        try:
            return original(coder, commands_str if answer.input is None else joined(answer.input["commands"]), group)
        finally:
            self._shell_answer = Answer()

    def run_cmd(self, original: Method, command: str, *more: Any, **options: Any) -> tuple[int, str]:
        if self._turn.is_halted:  # After an earlier line of the block.
            return 1, ""
        exit_status, output = original(command, *more, **options)
        result = {"output": output, "exit_status": exit_status}
        replacement = self._report("shell", {"commands": [command]}, result).output
        return exit_status, output if replacement is None else replacement

    def confirm_ask(self, original: Method, io: Any, question: str, default: str = "y", *more: Any, **how: Any) -> Any:
        """Aider takes the default at the end of its input. That is no consent to what a hook brought about."""
        # While a block of commands is handled, the first question is whether to run it.
        answer, self._shell_answer = self._shell_answer, Answer()
        if answer.action == "skip_prompt" and not _has_said_never(io, question, how):
            return True
        if answer.action == "ask":
            io.tool_warning(answer.message)
        is_doubtful = answer.action == "ask" or (self._turn.is_prolonged and not _is_attended())
        return original(io, question, "n" if is_doubtful else default, *more, **how)

    # Edits.

    def apply_updates(self, original: Method, coder: Any) -> Any:
        self._use(coder)
        try:
            edited = original(coder)
        finally:
            applied, self._judged = self._judged or [], None
        for edit in applied:
            form = form_of(coder)
            # Aider tells of a failure by asking the model to try again.
            is_done = not coder.reflected_message or coder.abs_root_path(paths_of(edit)[-1]) in self._written
            result = {"output": f"Applied edit to {edit[0]}"} if is_done else {"error": coder.reflected_message}
            self._report(form.tool, form.arguments_of(edit), result)
        return edited

    def prepare_to_edit(self, original: Method, coder: Any, edits: list[Edit]) -> Any:
        allowed = [self._allowed_edit(coder, edit) for edit in edits]
        self._judged = original(coder, [edit for edit in allowed if edit is not None])
        self._written = set()
        return self._judged

    def write_text(self, original: Method, io: Any, filename: Any, *more: Any, **options: Any) -> Any:
        """When an edit does not match its own file, Aider tries it on the others in the chat."""
        if self._judged is not None:
            path = self._coder.abs_root_path(filename)
            if path not in {self._coder.abs_root_path(each) for edit in self._judged for each in paths_of(edit)}:
                raise ValueError(f"An edit matched {path}, not the file that it names. Send it again for one file.")
            self._written.add(path)
        return original(io, filename, *more, **options)

    def _allowed_edit(self, coder: Any, edit: Edit) -> Edit | None:
        form = form_of(coder)
        answer = self._judge(form.tool, form.arguments_of(edit))
        if answer.is_refusal:
            return None
        if answer.input is not None:
            if form.edit_of is None:
                self._object(answer._replace(action="block", message="hookonce: this edit cannot be changed."))
                return None
            edit = form.edit_of(answer.input)
        if answer.action == "ask":
            subject = joined([answer.message, *paths_of(edit)])
            if not coder.io.confirm_ask("Apply this edit?", "n", subject=subject, explicit_yes_required=True):
                self._unread.append(answer.unconfirmed().message)
                return None
        return edit

    # Running the hooks.

    def _use(self, coder: Any) -> None:
        is_first, self._coder = self._coder is None, coder
        if is_first:
            self._send("session_start", {})

    def _judge(self, tool: str, arguments: Json) -> Answer:
        if self._turn.is_halted:
            return Answer("halt")
        can_ask = _is_attended() and self._coder.io.yes is None
        event = {"tool": tool, "input": arguments}
        answer = self._send("before_tool", event, {"canAsk": can_ask}, is_gate=True)
        return self._object(answer.unconfirmed() if answer.action == "ask" and not can_ask else answer)

    def _report(self, tool: str, arguments: Json, result: Json) -> Answer:
        event = {"tool": tool, "input": arguments, "result": result}
        return self._object(self._send("after_tool", event))

    def _object(self, answer: Answer) -> Answer:
        if answer.is_refusal:
            self._turn.objections.append(answer.message or "Blocked by a hook.")
            self._turn.is_halted |= answer.action == "halt"
            if answer.message != answer.notice:
                self._coder.io.tool_warning(answer.message)
        return answer

    def _send(self, name: str, event: Json, facts: Json | None = None, is_gate: bool = False) -> Answer:
        root = os.path.abspath(self._coder.root)
        facts = {"sessionId": self._session_id, "cwd": root, "model": self._coder.main_model.name, **(facts or {})}
        if history := self._coder.io.chat_history_file:
            facts["transcriptPath"] = os.path.abspath(history)
        answer = run_hooks(self._dispatcher, Call("aider", name, event, facts, is_gate))
        if answer.notice:
            self._coder.io.tool_warning(answer.notice)
        if answer.context and not (name == "user_prompt" and answer.is_refusal):
            self._unread.append(answer.context)
        return answer


def _wrap(owner: Any, *stand_ins: Method) -> None:
    for stand_in in stand_ins:
        setattr(owner, stand_in.__name__, _wrapped(getattr(owner, stand_in.__name__), stand_in))


def _wrapped(original: Method, stand_in: Method) -> Method:
    @functools.wraps(original)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        return stand_in(original, *arguments, **options)

    return wrapper


def _is_attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _has_said_never(io: Any, question: str, how: Json) -> bool:
    is_skipping_all = getattr(how.get("group"), "preference", None) == "skip"
    return io.yes is False or is_skipping_all or (question, how.get("subject")) in io.never_prompts


def main(settings: Json, arguments: list[str]) -> int | str | None:
    """`settings` has the `dispatcher` and Aider's `program`. Without the first, this only checks the fit."""
    if problems := misfits():
        version = getattr(sys.modules.get("aider"), "__version__", f"under {sys.executable}")
        return (
            f"hookonce cannot apply hooks to Aider {version}: {'; '.join(problems)}."
            " Update hookonce, or install the version that `hookonce agents` shows."
        )
    if not settings["dispatcher"]:
        return 0
    import aider.main

    sys.argv = [settings["program"], *arguments]
    with Bridge(Dispatcher(*settings["dispatcher"])).attached():
        code: int | None = aider.main.main()
    return code
