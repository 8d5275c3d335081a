"""A project is set up on one Python and committed. Its clone has only a bare Python 3.9, and Node with our SDK."""

import copy
import json
from dataclasses import replace

import pytest

from codegen.tools import from_conda_forge
from hookonce._generated.catalog import AGENTS
from hookonce._install.support import support_of
from hookonce._install.sync import is_carrier
from live.agent import PYTHON
from live.install import node_prefix
from live.repository import committed_project
from live.test_install import INSTALLED, WITH_ENTRIES, every_agent
from live.test_ready_hooks import TOKEN, can
from sdks.tests.packages import consumer

FILE = f"""version = 1
agents = {json.dumps([agent.id for agent in INSTALLED.values()])}

[hooks.guard]

[hooks.secrets]
mask = ["acme-[0-9]+"]

[hooks.rewrite]
rule = ["stamp=touch"]

[hooks.function]
call = "hooks/function.py:handle"
on = ["tool:before", "tool:after"]

[hooks.typescript]
program = ["node", "hooks/typescript.ts"]
on = ["tool:before"]
on_error = "block"

[rules.command]
command = "mkdir by-*"
block = "SAID-BY-COMMAND-RULE"

[rules.path]
write = "sub/notes.txt"
block = "SAID-BY-PATH-RULE"
"""
FUNCTION = """import sys
import hookonce

def handle(event):
    if event.event == "tool:before" and "touch by-function" in event.commands:
        source = "the runtime" if "runtimes" in hookonce.__file__ else hookonce.__file__
        return hookonce.block(f"FUNCTION on {sys.version_info[0]}.{sys.version_info[1]} from {source}")
    if event.event == "tool:after" and "LONG-END" in event.output.text:
        return hookonce.replace_output(event.output.text.replace("LONG-END", "SHORTENED"))
"""
TYPESCRIPT = """import { approve, block, modify, read, respond } from "hookonce";

const { commands }: { commands: string[] } = await read({ onError: "block" });
if (commands.includes("touch by-typescript")) await respond(block("SAID-BY-TYPESCRIPT"));
await respond(commands.includes("touch rewritten") ? modify({ command: "touch rewritten chained" }) : approve());
"""
FILES = {
    "hookonce.toml": FILE,
    "hooks/function.py": FUNCTION,
    "hooks/typescript.ts": TYPESCRIPT,
    "package.json": '{"type": "module"}',
    ".env": "KEY",
    "log.txt": f"before {TOKEN} LONG-END\n",
    "notes.txt": "",
    "sub/notes.txt": "",
}
CLONE = "clone"
IN_THE_PROJECT = [dialect for dialect, agent in INSTALLED.items() if "project" in support_of(agent)["scopes"]]
CARRIERS = [dialect for dialect, agent in INSTALLED.items() if agent.config.needs_root_start]


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    return committed_project(tmp_path_factory.mktemp("team"), FILES)


def hookonce(*arguments):
    return ["env", "-C", CLONE, PYTHON, "-m", "hookonce", *arguments]


def in_a_clone(runner, repository, *commands, setup=None, start_in=CLONE):
    python, sdk = from_conda_forge("python=3.9"), consumer("typescript").folder / "node_modules"
    if setup is None:
        own_entry = [hookonce("sync", "--user", f"--agent={runner.caller}"), hookonce("trust")]
        setup = own_entry * (runner.dialect.id not in IN_THE_PROJECT)
    teammate = copy.copy(runner)
    teammate.agent = replace(runner.agent, calls={"team": [runner.agent.shell(each, "open") for each in commands]})
    search_path = [python / "bin", *runner.installed.search_path, node_prefix() / "bin"]
    teammate.installed = replace(runner.installed, search_path=search_path)
    cloning = [["git", "clone", "--quiet", str(repository), CLONE], ["cp", "-r", str(sdk), CLONE]]
    return teammate.run(
        tool="team",
        hooks=[],
        setup=[*cloning, *setup],
        folders=[repository, python, sdk, node_prefix()],
        files={"project/neighbour/notes.txt": ""},
        start_in=start_in,
    )


@pytest.mark.core
@every_agent
def test_five_hooks_have_their_effect_together(runner, repository):
    """In two runs: Aider asks the model at most four times, and Cline gives up after three refusals in a row."""
    run = in_a_clone(runner, repository, "stamp rewritten", "cd .. && rm -r neighbour", "cp .env leaked")
    assert (run.made("neighbour"), run.model_saw("outside the project")) == (True, True)
    assert (run.made("clone/leaked"), run.model_saw("may hold secrets")) == (False, True)
    if can(runner, "tool:before", "modify"):
        assert run.made("clone/chained")
    else:
        assert (run.made("clone/rewritten"), run.model_saw("touch rewritten chained")) == (False, True)
    run = in_a_clone(runner, repository, "touch ran && cat log.txt", "touch by-function", "touch by-typescript")
    assert [run.made(f"clone/{name}") for name in ("ran", "by-function", "by-typescript")] == [True, False, False]
    assert (run.model_saw("FUNCTION on 3.9 from the runtime"), run.model_saw("SAID-BY-TYPESCRIPT")) == (True, True)
    if can(runner, "tool:after", "replace_output"):
        assert (run.model_saw("before [masked] SHORTENED"), run.model_saw(TOKEN)) == (True, False)


@every_agent
def test_a_command_rule_and_a_path_rule_have_their_effect(runner, repository):
    run = in_a_clone(runner, repository, "cp sub/notes.txt copied", "mkdir by-rule", "mv sub moved")
    assert [run.made(f"clone/{name}") for name in ("copied", "by-rule", "moved")] == [True, False, False]
    assert (run.model_saw("SAID-BY-COMMAND-RULE"), run.model_saw("SAID-BY-PATH-RULE")) == (True, True)


@every_agent
def test_a_file_that_does_not_parse_refuses_the_next_call_and_holds_no_stop(runner, repository):
    run = in_a_clone(runner, repository, "echo oops >> hookonce.toml", "touch marker")
    assert (run.made("clone/marker"), run.model_saw("hookonce.toml:28: it is not valid TOML")) == (False, True)
    assert len(run.sent()) == 3


@pytest.mark.parametrize(
    "agent", [dialect for dialect in INSTALLED if dialect not in ("aider-bridge", "continue-bridge")]
)
def test_the_agent_can_switch_to_a_branch_from_before_the_hooks_and_back(runner, repository):
    run = in_a_clone(runner, repository, "git switch old", "touch marker && git switch main")
    assert [run.made(f"clone/{name}") for name in ("marker", "hookonce.toml")] == [True, True]


@pytest.mark.parametrize("agent", [dialect for dialect in WITH_ENTRIES if dialect in IN_THE_PROJECT])
def test_without_the_launcher_a_call_is_refused(runner, repository):
    run = in_a_clone(runner, repository, "touch marker", setup=[["rm", f"{CLONE}/.hookonce/run"]])
    assert (run.made("clone/marker"), len(run.sent())) == (False, 2)


@pytest.mark.parametrize("agent", CARRIERS)
@pytest.mark.parametrize("is_trusted", [False, True])
def test_in_a_subfolder_the_users_entry_runs_the_projects_file(runner, repository, is_trusted):
    assert is_carrier(AGENTS[runner.caller])
    setup = [hookonce("sync", "--user", f"--agent={runner.caller}"), *[hookonce("trust")] * is_trusted]
    run = in_a_clone(runner, repository, "cp ../.env leaked", "touch by-function", setup=setup, start_in=f"{CLONE}/sub")
    assert (run.made("clone/sub/leaked"), run.made("clone/sub/by-function")) == (False, not is_trusted)
    assert run.model_saw("FUNCTION on 3.9") == is_trusted
