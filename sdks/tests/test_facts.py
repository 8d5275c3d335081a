"""Each SDK gets the programs and files that the dispatcher has read, and knows when it has not."""

import json

import pytest

from sdks.tests.packages import LANGUAGES, consumer
from tests.machine import Machine
from tests.test_hook_process import GATE

pytestmark = pytest.mark.parametrize("sdk", LANGUAGES)
LINES = {
    'echo "npm publish" é': None,
    "npm --tag x publish": "NO-PUBLISHING",
    "cd web && sudo bash -c 'npm publish'": "NO-PUBLISHING",
    "sed -i s/a/b/ uv.lock": "NO-WRITING",
    "cat uv.lock": None,
    "echo " + "long " * 30_000: "NOT-KNOWN",
}


def test_under_the_dispatcher_a_guard_needs_no_parser(sdk, tmp_path, monkeypatch):
    program = json.dumps(consumer(sdk).command("publishing"))
    machine = Machine(tmp_path.resolve(), monkeypatch, tmp_path / "state")
    machine.set_up(f'[hooks.publishing]\nprogram = {program}\non = ["tool:before"]', "codex")
    said = [machine.send("codex", command=line).message for line in LINES]
    assert said == list(LINES.values())


def test_by_itself_it_does_not_know(run):
    assert "NOT-KNOWN" in run(GATE.stdin, "publishing").stdout
