"""starter.py and hooks.js start the dispatcher alike: each case runs against both."""

import json
import subprocess

import pytest

from codegen import ROOT
from conformance.corpus import agrees
from hookonce._bridges import hermes_plugin
from hookonce._bridges.starter import Call
from tests.systems import LAUNCHER, NODE, either, saying

JS_DRIVER = "console.log(JSON.stringify(await runHooks(JSON.parse(process.argv[2]))));"
USERS = "~/.config/hookonce"


@pytest.fixture(params=["starter.py", "hooks.js"])
def start(request, machine, monkeypatch):
    """Sends one of Hermes's events, and gives what the answer says."""
    if request.param == "hooks.js" and not NODE:
        pytest.skip("needs Node")
    machine.set_home(machine.home / "中&!^(a)")
    machine.set_up("[hooks.guard]", "hermes", user=True)
    source = (ROOT / "src/hookonce/_bridges/hooks.js").read_text("utf-8")
    driver = machine.write(
        "~/driver.mjs", source.replace("<<folder>>", USERS).replace("<<launcher>>", "run") + JS_DRIVER
    )
    monkeypatch.setattr(hermes_plugin, "FOLDER", str(machine.path(USERS)))

    def run(command="ls", is_gate=True, cwd=machine.project):
        hook, facts = "pre_tool_call" if is_gate else "pre_llm_call", {"cwd": str(cwd)}
        event = {"tool_name": "terminal", "args": {"command": command}} if is_gate else {"user_message": "Hello"}
        if request.param == "starter.py":
            answer = hermes_plugin._consult(Call("hermes", hook, event, facts, is_gate))._asdict()
        else:
            call = {"agent": "hermes", "hook": hook, "event": event, "facts": facts, "isGate": is_gate}
            answer = json.loads(
                subprocess.check_output([NODE, driver, json.dumps(call)], input=b"THE AGENT'S OWN INPUT")
            )
        return {key: value for key, value in answer.items() if value not in (None, "", "approve", 1)}

    return run


@pytest.mark.core
def test_the_dispatchers_answer_comes_back(start, machine):
    assert start("echo é中") == {}
    assert agrees(
        start("git push --force", cwd=machine.home / "gone"), {"action": "block", "message": "*--force-with-lease*"}
    )


@pytest.mark.core
def test_no_variable_is_expanded_in_the_launchers_path(start, machine, monkeypatch):
    machine.set_home(machine.home / "%PATH%$PATH")
    monkeypatch.setattr(hermes_plugin, "FOLDER", str(machine.path(USERS)))
    machine.write(f"{USERS}/{LAUNCHER}", either("", "@") + saying({"action": "block", "message": "No."}))
    assert start() == {"action": "block", "message": "No."}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (LAUNCHER, None, f"*{LAUNCHER} is missing. Run: hookonce sync*"),
        (LAUNCHER, "", "the hooks gave no answer"),
        (LAUNCHER, either("echo '{\"hookonce'", '@echo {"hookonce'), "*"),
        ("hookonce.pyz", "junk", "found no Python 3.9 or later that can run *"),
        ("hookonce.toml", "=", "*hookonce.toml:1: it is not valid TOML*"),
    ],
)
@pytest.mark.slow
def test_a_broken_set_up_closes_the_gates_and_no_more(start, machine, name, content, cause):
    machine.path(f"{USERS}/{name}").unlink()
    if content is not None:
        machine.write(f"{USERS}/{name}", content)
    told = f"hookonce: {cause}"
    assert agrees(start(), {"action": "block", "message": told, "notice": told})
    assert list(start(is_gate=False)) == ["notice"]


def test_with_neither_file_nor_launcher_there_are_no_hooks(start, machine):
    for name in (LAUNCHER, "hookonce.toml"):
        machine.path(f"{USERS}/{name}").unlink()
    assert start("git push --force") == {}
