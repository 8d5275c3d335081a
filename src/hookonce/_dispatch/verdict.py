"""What an agent would do with a hook's stdout, stderr and exit code. What the hook meant plays no part.

An output is read by the dialect's `reading` rules, and then by its answer templates, backwards.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from hookonce._core.call import common_input, find_call
from hookonce._core.dialect import STOPS, event_entry, load_dialect
from hookonce._core.offers import offered_templates
from hookonce._core.output import result_text
from hookonce._core.rewrite import differences
from hookonce._core.values import first_text, first_value, matches
from hookonce._dispatch.output_keys import DECISIONS, REASONS, REFUSING_WORDS
from hookonce._generated.readings import BRIDGED, READINGS
from hookonce._json_text import from_json

Object = dict[str, Any]
# Where an output holds several answers, the first of these is the one that shows.
STRONGEST_FIRST = ["halt", "keep_working", "block", "ask", "replace_output", "modify", "skip_prompt", "context"]
# The first of each pair is sometimes sent exactly as the second, and then does no more than it.
SENT_AS = [("halt", "block"), ("block", "context"), ("block", "keep_working")]
MOST_OBJECTS_TRIED = 200
# A bridge leaves the reading to the dispatcher: a refusal stands whatever the exit code, or the text before it.
BRIDGE_RULES: list[Object] = [
    *(
        {"when": {f"{fact}.action": ["block", "halt"]}, "means": "answer", "text": [fact]}
        for fact in ("json", "lastJson")
    ),
    *(
        {"when": {f"{fact}.{path}": REFUSING_WORDS}, "means": "block", "text": [f"{fact}.{each}" for each in REASONS]}
        for fact in ("json", "lastJson")
        for path in DECISIONS
    ),
    {"when": {"exit": ["2"]}, "means": "block", "text": ["stderr"]},
    {"when": {"failed": True}, "means": "approve"},
    {"when": {"lastJson": True}, "means": "answer", "text": ["lastJson"]},
]
NO_EFFECT = "This output has no effect there."
BRIDGE_DECIDES = "The dispatcher may take this for a failed hook, and then `on_error` decides."
ALSO_GRANTS = "This output also skips the permission prompt."


@dataclass(frozen=True)
class Verdict:
    action: str
    """One of the portable actions, or `unknown`."""
    form: str
    """The part of the output that decides, in a few words."""
    same: tuple[str, ...] = ()
    """Other actions that this agent is sent in the very same form."""
    texts: Object = field(default_factory=dict)
    """`message`, `context`, `notice`, `output`, and the changed `input` under the common keys."""
    remark: str | None = None


def judge(event: Object, stdout: str, stderr: str, exit_code: int) -> Verdict:
    reader = _Reader(event, stdout, stderr, exit_code)
    rules = READINGS.get(event["dialect"], BRIDGE_RULES if event["dialect"] in BRIDGED else [])
    rule = next((rule for rule in rules if reader.meets(rule)), None)
    if rule is None or rule["means"] == "answer":
        verdict = reader.by_templates(first_value(reader.facts, rule["text"] if rule else ["json"]))
    else:
        verdict = reader.by_rule(rule)
    is_odd = exit_code != 0 or ("stdout" in reader.facts and "json" not in reader.facts)
    if is_odd and not rules and verdict.action == "approve":
        return Verdict("unknown", verdict.form, remark="It is not known how it reads a failure or stray text.")
    return verdict


class _Reader:
    def __init__(self, event: Object, stdout: str, stderr: str, exit_code: int) -> None:
        self.event = event
        self.dialect = load_dialect(event["dialect"])
        entry = event_entry(event["raw"], self.dialect, event.get("nativeEvent"))
        self.call = find_call(event["raw"], self.dialect, entry)
        self.offered = offered_templates(event, self.dialect, entry, self.call)
        facts = {
            "event": event["event"],
            "nativeEvent": event.get("nativeEvent"),
            "exit": str(exit_code),
            "failed": exit_code != 0 or None,
            "stdout": stdout.strip() or None,
            "stderr": stderr.strip() or None,
            "json": from_json(stdout),
            "stderrJson": from_json(stderr),
            "lastJson": _last_object(stdout, is_own_line=event["dialect"] in BRIDGED),
        }
        self.facts: Object = {name: value for name, value in facts.items() if value is not None}

    def meets(self, rule: Object) -> bool:
        keys = {key for path, _ in _leaves(self.facts.get("json")) for key in path[:2]}
        has_odd_key = "known_keys" not in rule or not keys <= set(rule["known_keys"])
        return has_odd_key and matches(self.facts, rule["when"])

    def by_rule(self, rule: Object) -> Verdict:
        action = rule["means"]
        if action == "approve":
            return self.no_effect()
        name = {"context": "context", "replace_output": "output"}.get(action, "message")
        tested = [path.split(".")[1:] for path in rule["when"] if path.startswith("json.")]
        form = self.outward_form()
        if tested and "failed" not in self.facts:
            form = _pair(tested[0][-1], first_value(self.facts["json"], [".".join(tested[0])]))
        texts = {name: first_text(self.facts, rule["text"], {})}
        if action == "block" and self.event["event"] in STOPS:
            return Verdict("keep_working", form, ("block",), texts)
        return Verdict(action, form, (), texts)

    def by_templates(self, answer: Any) -> Verdict:
        found = {action: self.captured(template, answer) for action, template in self.offered.items()}
        present = {action: values for action, values in found.items() if values is not None}
        beside: Object = {name: present[name].get(name) for name in ("context", "notice") if name in present}
        for action in STRONGEST_FIRST:
            if action in present and not any(self.is_sent_as(action, weaker) for weaker in ("block", "context")):
                template = self.offered[action]
                if template.get("alone") or "stdout" not in template:
                    beside.pop("context", None)
                same = tuple(other for other, _ in SENT_AS if self.is_sent_as(other, action))
                texts = {**beside, **self.texts(action, present[action])}
                grants = action == "modify" and "skip_prompt" in present
                return Verdict(action, self.form_of(template, action), same, texts, ALSO_GRANTS if grants else None)
        harmless = [self.offered[slot] for slot in ("approve", "notice") if slot in present]
        known = {path for template in harmless for path, _ in _leaves(template["stdout"])}
        if harmless and "failed" not in self.facts and all(path in known for path, _ in _leaves(answer)):
            return Verdict("approve", self.form_of(harmless[0], "approve"), (), beside)
        return self.no_effect()

    def is_sent_as(self, action: str, other: str) -> bool:
        is_offered = (action, other) in SENT_AS and action in self.offered and other in self.offered
        return is_offered and _outline(self.offered[action]) == _outline(self.offered[other])

    def captured(self, template: Object, answer: Any) -> Object | None:
        """The value of each `$name`, if the output has this template's form."""
        if "stdout" not in template:
            is_match = "exit" in template and str(template["exit"]) == self.facts["exit"]
            return {template.get("stderr", "").lstrip("$"): self.facts.get("stderr")} if is_match else None
        values: Object = {}
        is_told_by_a_constant = template["stdout"] == {} and answer == {}
        for path, wanted in _leaves(template["stdout"]):
            actual = _at(answer, path)
            if wanted == "$event":
                if actual != self.event.get("nativeEvent"):
                    return None
            elif isinstance(wanted, str) and "$" in wanted:
                name = wanted.rpartition("$")[2]
                if isinstance(actual, str) or (actual is not None and name in ("input", "output", "result")):
                    values.setdefault(name, actual)
            elif type(actual) is not type(wanted) or (actual != wanted and wanted != ""):
                return None
            else:
                is_told_by_a_constant = True
        needs = {name for name in ("context", "output", "result") if f'"${name}"' in json.dumps(template["stdout"])}
        needs |= {"input"} if template is self.offered.get("modify") else set()
        return values if (values or is_told_by_a_constant) and needs <= values.keys() else None

    def texts(self, action: str, values: Object) -> Object:
        if action == "replace_output":
            shown = next((values[name] for name in ("output", "result", "message") if name in values), "")
            return {"output": result_text(shown, self.dialect["output"]["text"])}
        texts: Object = {name: values[name] for name in ("message", "context") if name in values}
        if "input" in values and self.call is not None:
            texts["input"] = differences(self.event["input"], common_input({**self.call, "arguments": values["input"]}))
        return texts

    def form_of(self, template: Object, action: str) -> str:
        """The key that carries the change, or else the word that decides."""
        leaves = [(path, value) for path, value in _leaves(template.get("stdout")) if value != "$event"]
        slots = [(path, value) for path, value in leaves if isinstance(value, str) and value.startswith("$")]
        words = [(path, value) for path, value in leaves if isinstance(value, str) and value.isidentifier()]
        switches = [(path, value) for path, value in leaves if isinstance(value, bool)]
        carriers = [slot for slot in slots if action in ("modify", "replace_output") and slot[1] != "$message"]
        for path, value in carriers + words + switches + slots:
            # A slot's own key may be a mere `text`, deep in the tool's result.
            return _pair(path[:2][-1] if (path, value) in slots else path[-1], value)
        return self.outward_form()

    def outward_form(self) -> str:
        if "failed" in self.facts:
            return f"exit {self.facts['exit']}"
        if "json" in self.facts:
            return "{}" if self.facts["json"] == {} else "other JSON"
        return "text" if "stdout" in self.facts else "nothing"

    def no_effect(self) -> Verdict:
        form = self.outward_form()
        if form in ("nothing", "{}") or form == f"exit {self.offered['approve'].get('exit')}":
            return Verdict("approve", form)
        return Verdict("approve", form, remark=BRIDGE_DECIDES if self.event["dialect"] in BRIDGED else NO_EFFECT)


def _outline(template: Object) -> str:
    return json.dumps([template.get("stdout"), template.get("exit")]).replace("$message", "$context")


def _leaves(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, key))
    elif path:
        yield path, value


def _at(value: Any, path: tuple[Any, ...]) -> Any:
    for key in path:
        is_there = key in value if isinstance(value, dict) else isinstance(value, list) and key in range(len(value))
        value = value[key] if is_there else None
    return value


def _pair(key: str, value: object) -> str:
    is_word = isinstance(value, bool) or (isinstance(value, str) and re.fullmatch(r"[a-z_]{1,16}", value))
    return f"{key}: {str(value).lower() if is_word else '…'}"


def _last_object(stdout: str, is_own_line: bool) -> Any:
    if from_json(stdout) is not None:
        return None
    starts = [found.start() for found in re.finditer("(?m)^{" if is_own_line else "{", stdout)]
    objects = (from_json(stdout[start:]) for start in starts[-MOST_OBJECTS_TRIED:])
    return next((each for each in objects if each is not None), None)
