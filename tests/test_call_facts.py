"""`programs` and `touched`, in the event of a function or a program."""

import json

import jsonschema
import pytest

from codegen import ROOT
from conformance.corpus import payload
from hookonce import parse
from hookonce._core.facts import FACTS_VARIABLE
from hookonce._dispatch.facts import facts_of, facts_variable

WRITING = "import json\ndef keep(event):\n    json.dump(event, open('event.json', 'w'))\n"
HOOKS = {
    'call = "hook.py:handle"': "def handle(event):\n    keep(event.to_dict())",
    'program = ["hook.py"]': "import hookonce\nhookonce.run(lambda event: keep(event.to_dict()), 'block')",
    'program = ["hook.py"]\nas = "event"': "import sys\nkeep(json.load(sys.stdin))",
}


def shell_event(command, env=None):
    return parse(payload("codex/PreToolUse-Bash", {"tool_input": {"command": command}}).data, env=env)


@pytest.mark.parametrize("table", HOOKS, ids=["function", "sdk", "event"])
def test_each_kind_of_hook_gets_them(machine, table):
    machine.write("hook.py", WRITING + HOOKS[table])
    machine.set_up(f"[hooks.rewrite]\nrule = ['yarn=npm']\n[hooks.own]\n{table}", "claude-code")
    machine.send("claude-code", command="cd web && yarn $VERB > log")
    event = machine.json("event.json")
    jsonschema.validate(event, json.loads((ROOT / "schema.json").read_bytes()))
    assert [(each["argv"], each["isCertain"]) for each in event["programs"]] == [
        (["cd", "web"], True),
        (["npm", "$VERB"], False),
    ]
    assert [machine.path(x["path"]) for x in event["touched"] if x["access"] == "write"] == [machine.path("web/log")]
    machine.send("claude-code", "prompt", prompt="Hello")
    assert machine.json("event.json")["programs"] == []


def test_they_are_for_one_call_alone():
    wire = shell_event("NPM.exe publish")._wire
    env = facts_variable(wire, facts_of(wire))
    (program,) = shell_event("NPM.exe publish", env).programs
    assert (program.name, program.argv, program.is_certain, program.unknown) == (
        "npm",
        ["NPM.exe", "publish"],
        True,
        None,
    )
    for other in (shell_event("ls", env), shell_event("ls"), shell_event("ls", {FACTS_VARIABLE: "[1"})):
        assert (other.programs, other.touched) == (None, None)


def test_what_cannot_be_read_is_a_program_too():
    assert [bool(each.get("unknown")) for each in facts_of(shell_event('"$TOOL" x')._wire)["programs"]] == [True]


def test_past_a_limit_they_are_absent_and_not_cut():
    assert facts_of(shell_event("; ".join(f"touch {number}" for number in range(6000)))._wire) == {}
