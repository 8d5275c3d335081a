"""Amp's bridge, installed by `hookonce install`, against a stand-in for Amp's documented API."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import hookonce
from codegen.tools import program
from conformance.corpus import payload, payload_names
from sdks.tests.drivers import environment
from sdks.tests.packages import IS_WINDOWS

STAND_IN = Path(__file__).with_name("amp_stand_in.mjs")
SAID = "SAID-BY-THE-HOOK"
COMMAND = "echo made > marker && echo SECRET"
HOOK = """
import json, sys
from hookonce import approve, read, respond
event = read()
with open(sys.argv[1], "a") as notes:
    print(json.dumps(event.to_dict()), file=notes)
answers = json.loads(sys.argv[2])
respond(answers[event.event] if event.event in answers and not event.stop_hook_active else approve())
"""


class Amp:
    def __init__(self, home):
        self.project = home / "project"
        self.project.mkdir()
        self.notes = home / "notes"
        self.hook = home / "hook.py"
        self.hook.write_text(HOOK)
        self.env = environment(home, {"PATH": os.environ["PATH"] if IS_WINDOWS else "/usr/bin:/bin"})

    def start(self, *command):
        return subprocess.check_output(command, cwd=self.project, env=self.env, text=True, timeout=120)

    def install(self, *arguments):
        self.start(sys.executable, "-m", "hookonce", "install", "--agent", "amp", *arguments)

    def answer(self, answers, *options):
        self.install(*options, "--", sys.executable, str(self.hook), str(self.notes), json.dumps(answers))
        return self

    def run(self, person=None):
        seen = json.loads(self.start(program("node"), STAND_IN, json.dumps({"command": COMMAND, "person": person})))
        notes = self.notes.read_text().splitlines() if self.notes.exists() else []
        return SimpleNamespace(
            **seen,
            made=sorted(path.name for path in self.project.iterdir() if path.is_file() and path.suffix != ".toml"),
            told=[SAID in request for request in seen["requests"]],
            events=[json.loads(note) for note in notes],
        )


@pytest.fixture
def amp(tmp_path):
    return Amp(tmp_path)


def test_a_turn_gives_the_payloads_of_the_corpus(amp):
    run = amp.answer({}).run()
    assert (run.made, run.told, run.shown) == (["marker"], [False, False], [])
    names = ["session:start", "prompt:submit", "tool:before", "tool:after", "turn:stop"]
    assert [event["event"] for event in run.events] == names
    assert {(event["caller"], event["sessionId"], event["cwd"]) for event in run.events} == {
        ("amp", "T-1", str(amp.project))
    }
    assert (run.events[2]["commands"], run.events[4]["reply"]) == ([COMMAND], "done")
    corpus = [payload(name).data for name in payload_names() if name.startswith("amp/")]
    assert {shape(event["raw"]) for event in run.events} == set(map(shape, corpus))


def shape(data):
    return data["hook"], frozenset(data), frozenset(data["event"])


@pytest.mark.parametrize(
    ("event", "answer", "made", "told"),
    [
        ("tool:before", hookonce.block(SAID), [], [False, True]),
        ("tool:before", hookonce.block("No.", context=SAID), [], [False, True]),
        ("tool:before", hookonce.halt("No."), [], [False]),
        ("tool:before", hookonce.modify({"command": "echo made > changed"}), ["changed"], [False, False]),
        ("tool:before", hookonce.context(SAID), ["marker"], [False, True]),
        ("tool:after", hookonce.context(SAID), ["marker"], [False, True]),
        ("tool:after", hookonce.block(SAID), ["marker"], [False, True]),
        ("session:start", hookonce.context(SAID), ["marker"], [True, True]),
        ("prompt:submit", hookonce.context(SAID), ["marker"], [True, True]),
        ("prompt:submit", hookonce.block(SAID), [], []),
        ("turn:stop", hookonce.keep_working(SAID), ["marker"], [False, False, True]),
    ],
)
def test_an_answer_has_its_effect(amp, event, answer, made, told):
    run = amp.answer({event: answer}).run()
    assert (run.made, run.told) == (made, told)
    assert any("SECRET" in request for request in run.requests) == (made == ["marker"])
    assert [each["event"] for each in run.events].count("prompt:submit") == 1


def test_the_output_is_replaced(amp):
    run = amp.answer({"tool:after": hookonce.replace_output(SAID, notice="Masked.")}).run()
    assert (run.told, "SECRET" in run.requests[1], run.shown) == ([False, True], False, ["Masked."])


@pytest.mark.parametrize(("person", "made"), [("yes", ["changed"]), ("no", []), (None, [])])
def test_the_person_decides(amp, person, made):
    run = amp.answer({"tool:before": hookonce.ask(SAID, {"command": "echo made > changed"})}).run(person)
    assert (run.made, run.told) == (made, [False, not made])
    assert ["echo made > changed" in question["message"] for question in run.asked] == [True] * bool(person)


def test_a_halt_outranks_keep_working(amp):
    amp.answer({"turn:stop": hookonce.keep_working(SAID)}).answer({"turn:stop": hookonce.halt("No.")})
    assert amp.run().told == [False, False]


def test_a_cancelled_turn_is_not_kept_working(amp):
    run = amp.answer({"prompt:submit": hookonce.block("No."), "turn:stop": hookonce.keep_working(SAID)}).run()
    assert (run.requests, run.shown[0]) == ([], "No.")


def test_the_projects_hooks_do_not_hide_the_users(amp):
    run = amp.answer({"tool:before": hookonce.block(SAID)}, "--user").answer({}).run()
    assert (run.made, [event["event"] for event in run.events].count("tool:before")) == ([], 2)


@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize(
    ("script", "timeout", "cause"),
    [("raise SystemExit(3)", "60", "exited with 3"), ("import time; time.sleep(60)", "1", "did not answer within 1 s")],
)
def test_a_broken_hook_does_what_on_error_says(amp, on_error, script, timeout, cause):
    amp.install(
        "--on", "tool:before", "--on-error", on_error, "--timeout", timeout, "--", sys.executable, "-Sc", script
    )
    run = amp.run()
    assert (run.made, [cause in text for text in run.shown]) == (["marker"] * (on_error == "approve"), [True])
