"""`hookonce doctor --live`, with stand-ins for the agents. The live suite runs it with the real ones."""

import json

import pytest

from hookonce._generated.catalog import AGENTS
from hookonce._generated.starts import STARTS
from tests.systems import windows_lacks

# It asks the model, and gives each command to the project's entry, as Claude Code would.
AGENT = """
import json, subprocess, urllib.request
opener, said = urllib.request.build_opener(urllib.request.ProxyHandler({})), []
while True:
    body = json.dumps({"tools": [1], "said": said}).encode()
    (reply,) = json.load(opener.open(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", body))["content"]
    if "input" not in reply:
        break
    event = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": reply["input"]})
    for group in json.load(open(".claude/settings.json"))["hooks"]["PreToolUse"]:
        done = subprocess.run(group["hooks"][0]["command"], shell=True, input=event, capture_output=True, text=True)
        said.append(done.stdout + done.stderr)
    if not OBEYS or not (done.returncode or "deny" in done.stdout):
        os.mkdir(reply["input"]["command"].split()[1])
"""


def proof(machine, *options, agent="claude-code", code=1):
    (found,) = machine.report("doctor", "--live", "--agent", agent, *options, code=code)["live"]
    return found["result"], found["why"]


def test_each_agent_that_runs_has_a_recipe():
    assert list(STARTS) == [agent.id for agent in AGENTS.values() if agent.evidence == "run"]


@windows_lacks("sh")
@pytest.mark.slow
def test_it_judges_the_projects_entry_by_effect_and_runs_nothing_of_the_persons(machine):
    mark = f"true > {machine.project}/ran"
    machine.write(
        ".claude/settings.json", {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": mark}]}]}}
    )
    machine.set_up(f'[hooks.own]\nshell = "{mark}"')
    before = machine.snapshot()
    machine.program("claude", f"OBEYS = True{AGENT}")
    output = machine.hookonce("doctor", "--live").output
    assert 0 <= output.find("contact its maker") < output.find("holds, with this project's") < output.find("trust step")
    machine.program("claude", f"OBEYS = False{AGENT}")
    assert proof(machine) == ("does not hold", "The command that the probe rule refuses has run.")
    assert machine.snapshot() == before
    machine.program("claude", f"OBEYS = True{AGENT}")
    machine.path(".hookonce/run").unlink()
    result, why = proof(machine)
    assert (result, "A harmless command was refused: the launcher is missing" in why) == ("does not hold", True)


def test_the_agent_gets_no_key_and_no_folder_of_the_persons(machine, tmp_path):
    machine.set_env(OPENAI_API_KEY="REAL", ANTHROPIC_API_KEY="REAL", CLAUDE_CONFIG_DIR=machine.home / "work")
    machine.program(
        "claude", f"import json\njson.dump(dict(os.environ), open({str(tmp_path / 'env')!r}, 'w'))\nprint('Bye')"
    )
    assert proof(machine) == ("cannot be tried", "It never asked the model. It exited with 0: Bye")
    env = json.loads((tmp_path / "env").read_bytes())
    assert [name for name, value in env.items() if "REAL" in value or str(machine.home) in value] == []
    assert not machine.path(env["HOME"]).exists()


@pytest.mark.slow
def test_an_agent_that_hangs_is_ended(machine):
    machine.program("claude", "import time\ntime.sleep(600)")
    assert proof(machine, "--timeout", "1") == ("cannot be tried", "It never asked the model. It was ended after 1 s.")


@pytest.mark.parametrize(
    ("name", "content", "is_started"),
    [
        ("a.json", '{"hooks": {}, "permissions": {}}', True),
        ("a.json", '{"hooks": {}, "apiKeyHelper": "x"}', False),
        ("a.json", "{", False),
        ("a.plist", "", False),
    ],
)
@pytest.mark.slow
def test_it_is_not_started_where_managed_settings_may_choose_the_model(machine, monkeypatch, name, content, is_started):
    monkeypatch.setitem(STARTS["claude-code"], "managed", [str(machine.write(f"~/etc/{name}", content).with_name("*"))])
    machine.program("claude")
    result, why = proof(machine)
    assert (result, "never asked" in why, name in why) == ("cannot be tried", is_started, not is_started)


def test_what_cannot_be_started_is_named(machine):
    assert "no way to give it a local model" in proof(machine, agent="cursor")[1]
    assert "`codex` is not on PATH" in proof(machine, agent="codex")[1]
    assert "No agent was found" in machine.hookonce("doctor", "--live", code=1).output
    assert "are for --live" in machine.hookonce("doctor", "--agent", "codex", code=2).output
    assert "does not go with" in machine.hookonce("doctor", "--live", "--no-probe", code=2).output
