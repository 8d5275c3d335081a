"""The answers that a hook can give, and `render`, which puts one into the agent's own form."""

from __future__ import annotations

from hookonce._core.answer import answer_problem
from hookonce._core.render import render_answer
from hookonce._core.values import present
from hookonce._json_text import as_json_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookonce._generated.types import Answer, ResponseFields
    from hookonce._json_text import Json, Object
    from hookonce._sdk.event import HookEvent
else:
    ResponseFields = object


class AnswerError(ValueError):
    """The answer is malformed, or was made for another event. The message says how."""


class Response(ResponseFields):
    """An answer in the agent's own form: `stdout`, `stderr`, `exit_code`, what was `applied`, and `warnings`."""

    def __init__(self, wire: Object) -> None:
        self.stdout = wire["stdout"]
        self.stderr = wire["stderr"]
        self.exit_code = wire["exitCode"]
        self.applied = wire["applied"]
        self.warnings = wire["warnings"]

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Response) else NotImplemented

    def __repr__(self) -> str:
        return f"Response({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def render(event: HookEvent, answer: Answer) -> Response:
    """Put an answer into the form that the event's agent obeys, without touching the process.

    Where the agent cannot take the answer, `applied` names the fallback and `warnings` says why.
    Raises AnswerError for a wrong answer, such as `modify` at a stop.
    """
    return Response(rendered(event, as_data(answer)))


def rendered(event: HookEvent, answer: Json) -> Object:
    result = render_answer(event._wire, answer)
    if "error" in result:
        raise AnswerError(result["error"])
    response: Object = result["ok"]
    return response


def as_data(answer: object) -> Json:
    try:
        return as_json_value(answer)
    except (ValueError, RecursionError) as error:
        raise AnswerError(f"the answer is not plain data: {error}") from None


def _answer(action: str, **fields: object) -> Answer:
    answer: Answer = as_data({"action": action, **present(fields)})
    problem = answer_problem(answer)
    if problem is not None:
        raise AnswerError(problem)
    return answer


def approve(*, context: str | None = None, notice: str | None = None) -> Answer:
    """No objection. The agent's own permission prompt still applies.

    With any answer, `context` is text for the model, and `notice` is text for the person.
    """
    return _answer("approve", context=context, notice=notice)


def block(message: str, *, context: str | None = None, notice: str | None = None) -> Answer:
    """Refuse, and tell the model why.

    After a tool, the model gets the message beside the output and goes on. At a stop this is
    `keep_working`. Where the agent cannot refuse, the person gets a notice.
    """
    return _answer("block", message=message, context=context, notice=notice)


def modify(input: dict[str, Any], *, context: str | None = None, notice: str | None = None) -> Answer:
    """Run the tool with these arguments changed, such as `{"command": "ls"}`. The others stay as they were.

    Use the keys of `event.input`. The agent's permission prompt still applies. For "tool:before" and
    "permission:request". Where the agent cannot, the call is blocked and the model is told which to make.
    """
    return _answer("modify", input=input, context=context, notice=notice)


def context(text: str, *, notice: str | None = None) -> Answer:
    """Add text to the model's context. Where the agent cannot, this is `approve`."""
    return _answer("context", context=text, notice=notice)


def ask(
    message: str,
    input: dict[str, Any] | None = None,
    *,
    context: str | None = None,
    notice: str | None = None,
) -> Answer:
    """Let the person decide, about the call as it is or with `input` changed as in `modify`.

    For "tool:before" and "permission:request". Where the agent cannot ask safely, the call is blocked.
    """
    return _answer("ask", message=message, input=input, context=context, notice=notice)


def skip_prompt(*, context: str | None = None, notice: str | None = None) -> Answer:
    """Run the tool without asking the person. This is the only answer that grants a permission.

    For "tool:before" and "permission:request". Where the agent cannot, this is `approve`.
    """
    return _answer("skip_prompt", context=context, notice=notice)


def replace_output(text: str, *, context: str | None = None, notice: str | None = None) -> Answer:
    """Show the model this text in place of the tool's result.

    For "tool:after". Where the agent cannot, the model sees the original and the person gets a notice:
    `event.can("replace_output")` tells beforehand.
    """
    return _answer("replace_output", output=text, context=context, notice=notice)


def keep_working(message: str, *, context: str | None = None, notice: str | None = None) -> Answer:
    """Go on with this instruction instead of stopping. Check `event.stop_hook_active`, or it may never end.

    For "turn:stop" and "agent:stop". After the person aborted, or where the agent cannot, they get a notice.
    """
    return _answer("keep_working", message=message, context=context, notice=notice)


def halt(message: str, *, context: str | None = None, notice: str | None = None) -> Answer:
    """Refuse, and end the turn. Where the agent cannot, this is `block`, or at a stop `approve`."""
    return _answer("halt", message=message, context=context, notice=notice)


def native(stdout: str, stderr: str = "", exit_code: int = 0) -> Answer:
    """The agent's own answer, sent as it is, for what no portable one covers. Check `event.caller` first."""
    return _answer("native", stdout=stdout, stderr=stderr, exitCode=exit_code)
