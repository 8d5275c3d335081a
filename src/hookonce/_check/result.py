"""What came of one hook under one agent."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hookonce import HookEvent
from hookonce._check.process import Output
from hookonce._core.dialect import load_dialect
from hookonce._dispatch.verdict import Verdict, judge
from hookonce._generated.readings import BRIDGED

USUAL_EXIT_CODES = (0, 2)
BECOME_NOTICES = ("block", "halt", "keep_working", "replace_output")
HELD_OPEN = (
    "A process that the hook left running holds its stdout or stderr open. Many agents wait for that until they "
    "time out, and then run the call. As a hook in hookonce.toml, it cannot."
)


@dataclass(frozen=True)
class Result:
    """What one agent would do with the hook's answer."""

    agent: str
    event: HookEvent
    action: str
    """As the agent reads the hook's output: "approve", "block", "modify", …, or "unknown"."""
    form: str
    """The part of that output that decides, such as "decision: deny" or "exit 2"."""
    asked: str | None
    """What a hookonce hook answered, where that became another action."""
    message: str | None
    input: dict[str, Any] | None
    """The arguments that change, under the common keys."""
    context: str | None
    output: str | None
    """What the model sees in place of the tool's result."""
    notice: str | None
    error: str | None
    """How the hook failed, if it did. `action` is then what the agent does about that."""
    warnings: list[str]
    stdout: str
    stderr: str
    exit_code: int | None
    seconds: float
    same_as: tuple[str, ...]
    """Other actions that this agent is sent in the very same form."""
    decided_by: tuple[str, ...] = ()
    """For a whole file, the hooks whose answer this is."""

    def does(self, *actions: str) -> bool:
        """Whether the agent would do one of these, and not because the hook failed."""
        return self.error is None and not {self.action, *self.same_as}.isdisjoint(actions)

    def __str__(self) -> str:
        said = self.message or self.output or self.context or self.input
        parts = [f"{self.agent} would {self.action}", f"in place of {self.asked}" if self.asked else ""]
        parts += [f"({self.form})", f"with {said!r}" if said else ""]
        notes = [f"The hook failed: {self.error}"] if self.error else []
        return "\n    ".join([" ".join(filter(None, parts)), *notes, *self.warnings])


def result_of(event: HookEvent, output: Output) -> Result:
    if output.exit_code is None:
        verdict = Verdict("approve", "nothing in time")
    else:
        verdict = judge(event.to_dict(), output.stdout, output.stderr, output.exit_code)
    response = output.trace.get("response", {})
    answered = output.trace.get("answer")
    asked = answered.get("action") if isinstance(answered, dict) else None
    # The trace may choose between answers that look the same, and no more.
    equals = (verdict.action, *verdict.same)
    action = next(each for each in (asked, response.get("applied"), verdict.action) if each in equals)
    texts = {name: verdict.texts.get(name) for name in ("message", "input", "context", "output", "notice")}
    if action == "block" and verdict.action == "context":
        texts.update(message=texts["context"], context=None)
    has_fallen_back = asked not in (None, action, "native") and (asked, action) != ("approve", "context")
    return Result(
        agent=event.caller,
        event=event,
        action=action,
        form=verdict.form,
        asked=asked if has_fallen_back else None,
        error=_error(output),
        warnings=_warnings(event, verdict, output, has_fallen_back),
        stdout=output.stdout,
        stderr=output.stderr,
        exit_code=output.exit_code,
        seconds=output.seconds,
        same_as=tuple(each for each in equals if each != action and asked is None),
        decided_by=_deciders(response.get("hooks", []), asked),
        **texts,
    )


def _deciders(reports: list[dict[str, Any]], asked: str | None) -> tuple[str, ...]:
    same = {"keep_working": ("keep_working", "block"), "native": ("context", "skip_prompt")}.get(asked or "", (asked,))
    return tuple(
        dict.fromkeys(
            each["name"] for each in reports if each["name"] and each["action"] in same and asked != "approve"
        )
    )


def _error(output: Output) -> str | None:
    if output.exit_code is None:
        return (
            f"it {output.fault}"
            if "printed" in str(output.fault)
            else f"it was still running after {output.seconds:.0f} s"
        )
    if errors := [report["error"] for report in output.trace.get("response", {}).get("hooks", []) if report["error"]]:
        return "\n".join(dict.fromkeys(errors))
    if "error" in output.trace:
        return str(output.trace["error"])
    last_line = output.stderr.strip().rpartition("\n")[2]
    # Python exits 2 for a missing script, which many agents take for a block.
    if output.exit_code in USUAL_EXIT_CODES and ": can't open file " not in last_line:
        return None
    if output.trace.get("response", {}).get("exitCode") == output.exit_code:
        return None
    return f"it exited with {output.exit_code}" + (f": {last_line}" if last_line else "")


def _warnings(event: HookEvent, verdict: Verdict, output: Output, has_fallen_back: bool) -> list[str]:
    answer = output.trace.get("answer")
    notice = answer.get("notice") if isinstance(answer, dict) else None
    error = output.trace.get("error") or (_error(output) if "hooks" in output.trace.get("response", {}) else None)
    fallback = f"{load_dialect(event.dialect)['name']} cannot "
    told = output.trace.get("response", {}).get("warnings", [])
    warnings = [
        warning
        for warning in told
        if not (has_fallen_back and warning.startswith(fallback))
        and warning not in (notice or "")
        and not (error and warning.startswith("hookonce: "))
    ]
    is_lost = has_fallen_back and isinstance(answer, dict) and answer.get("action") in BECOME_NOTICES
    if (notice or error or is_lost) and verdict.action == "approve" and not verdict.texts.get("notice"):
        warnings.append("The person is not told: the notice only goes to stderr.")
    if output.is_held_open and event.dialect not in BRIDGED:
        warnings.append(HELD_OPEN)
    if verdict.remark and _error(output) is None:
        warnings.append(verdict.remark)
    return warnings
