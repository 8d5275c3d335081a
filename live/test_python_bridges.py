"""What only the bridges of Aider, Hermes and Continue must get right."""

import copy
import shlex
from dataclasses import replace

import pytest

import hookonce
from hookonce._live.model import PROMPT
from live.agent import PROJECT, PYTHON, call
from live.agents.aider import search_replace
from live.runner import step
from live.scenarios import COMMAND, MARKER, NOTES, README_HOOK

aider = pytest.mark.parametrize("agent", ["aider-bridge"])
hermes = pytest.mark.parametrize("agent", ["hermes-bridge"])
REFUSAL = hookonce.block("SAID-BY-THE-HOOK")
ON_A_TERMINAL = [PYTHON, "-c", "import pty, sys; pty.spawn(sys.argv[1:])"]


def block_of(commands):
    return {"text": f"```bash\n{commands}\n```\n"}


def scripted(runner, *replies, rewrite=lambda command: command):
    """The runner, with these replies for the tool `edit`, and the agent's command line changed."""

    def launch(setting):
        usual = runner.agent.launch(setting)
        return replace(usual, commands=[*usual.commands[:-1], rewrite(usual.commands[-1])])

    changed = copy.copy(runner)
    changed.agent = replace(runner.agent, launch=launch, calls={"edit": list(replies)})
    return changed


def fed(typed, command):
    return ["sh", "-c", f"printf %s {shlex.quote(typed)} | {shlex.join(command)}"]


@aider
@pytest.mark.parametrize(
    ("tool", "paths"), [("whole", [NOTES]), ("udiff", [NOTES]), ("architect", [NOTES]), ("move", [NOTES, MARKER])]
)
def test_an_edit_of_any_format_is_seen_and_blocked(runner, tool, paths):
    seen = runner.watched(tool)
    assert "AFTER" in seen.text_of(paths[-1].removeprefix(f"{PROJECT}/"))
    assert [(each["paths"], each["files"][-1]["newText"]) for each in seen.events("tool:after")] == [(paths, "AFTER\n")]
    assert (len(seen.events("prompt:submit")), len(seen.events("turn:stop"))) == (1, 1)
    run = runner.run(step(REFUSAL, event="tool:before"), tool=tool)
    assert (run.text_of("notes.txt"), run.made("marker")) == ("BEFORE\n", False)
    assert run.model_saw(REFUSAL["message"])


@aider
def test_a_blocked_edit_leaves_nothing_behind_and_the_others_are_made(runner):
    reply = {"text": search_replace("new/secret", "", "x\n") + search_replace("notes.txt", "BEFORE\n", "AFTER\n")}
    run = scripted(runner, reply).run(step(REFUSAL, event="tool:before", tool="write_file"), tool="edit")
    assert (run.made("new"), run.text_of("notes.txt")) == (False, "AFTER\n")


@aider
def test_an_edit_cannot_stray_into_a_file_that_no_hook_saw(runner):
    """The second matches its own file until the first is made. Aider then tries it on the others."""
    edits = search_replace("twin.txt", "BEFORE\n", "ONE\n") + search_replace("twin.txt", "BEFORE\n", "TWO\n")
    twins = scripted(runner, {"text": edits})
    where = {"tool": "edit", "files": {"project/twin.txt": "BEFORE\n"}}
    assert twins.run(hooks=[], **where).text_of("notes.txt") == "TWO\n"
    run = twins.run(**where)
    assert (run.text_of("twin.txt"), run.text_of("notes.txt")) == ("ONE\n", "BEFORE\n")


@aider
def test_each_line_of_a_block_is_a_command(runner):
    run = scripted(runner, block_of("cat <<END\n# why\n  touch marker\nEND")).run(tool="edit")
    assert run.made("marker")
    assert run.events("tool:before")[0]["commands"] == ["cat <<END", "touch marker", "END"]
    assert len(run.events("tool:after")) == 3


@aider
def test_a_hook_takes_none_of_the_persons_answers(runner):
    declining = scripted(runner, block_of(COMMAND), rewrite=lambda command: fed("n\n", command))
    run = declining.run(hooks=["sh -c 'cat > read-by-the-hook'"], tool="edit")
    assert (run.made("read-by-the-hook"), run.made("marker")) == (True, False)


@aider
def test_the_end_of_the_input_is_no_yes_in_a_round_that_a_hook_caused(runner):
    again = step(hookonce.keep_working("Again."), event="turn:stop")
    twice = scripted(runner, block_of(COMMAND), block_of(COMMAND), rewrite=lambda command: fed("n\n", command))
    run = twice.run(again, tool="edit")
    assert (len(run.events("tool:before")), run.made("marker")) == (2, False)


@aider
@pytest.mark.parametrize(("typed", "runs"), [("y\nn\n", True), ("\n", False), ("\x04", False)])
def test_ask_about_a_command_needs_a_typed_yes(runner, typed, runs):
    attended = scripted(runner, block_of("touch marker"), rewrite=lambda command: fed(typed, ON_A_TERMINAL + command))
    run = attended.run(step(hookonce.ask("SURE?"), event="tool:before"), tool="edit")
    assert ("SURE?" in run.output, run.made("marker")) == (True, runs)


@aider
def test_the_chat_loop_is_guarded_after_a_change_of_mode(runner):
    typed = f"/ask A question.\n/chat-mode ask\n/chat-mode diff\n{PROMPT}\n"
    replies = [{"text": "An answer."}, block_of("echo git push --force > marker")]
    chat = scripted(runner, *replies, rewrite=lambda command: fed(typed, command[: command.index("--message")]))
    seen = chat.run(tool="edit")
    assert seen.made("marker")
    assert [event["prompt"] for event in seen.events("prompt:submit")] == ["A question.", PROMPT]
    assert [len(seen.events(name)) for name in ("session:start", "turn:stop", "session:stop")] == [1, 2, 1]
    assert not chat.run(hooks=[README_HOOK], tool="edit").made("marker")


@pytest.mark.parametrize(("agent", "code"), [("aider-bridge", 2), ("continue-bridge", 1)])
def test_the_agents_own_exit_code_comes_through(runner, code):
    run = scripted(runner, rewrite=lambda command: [*command, "--no-such-option"]).run(tool="edit")
    assert (run.exit_code, "applies at" in run.output, run.sent()) == (code, True, [])


@pytest.mark.parametrize("agent", ["continue-bridge"])
def test_continues_file_tools_stay_unguarded_as_the_docs_say(runner):
    run = scripted(runner, call("Write", {"filepath": MARKER, "content": "x"})).run(step(REFUSAL), tool="edit")
    assert (run.made("marker"), run.events()) == (True, [])


@hermes
def test_a_relative_path_follows_the_models_cd(runner):
    run = runner.watched("cd")
    write = run.events("tool:before")[-1]
    assert run.made("sub/a")
    assert (write["paths"], write["projectDir"]) == ([f"{PROJECT}/sub/a"], PROJECT)


@hermes
def test_a_turn_with_an_edit_stops_once(runner):
    assert [event["nativeEvent"] for event in runner.watched("write").events("turn:stop")] == ["pre_verify"]


@hermes
def test_ask_runs_the_call_only_after_a_yes(runner):
    sure = step(hookonce.ask("SURE?"), event="tool:before")
    agreed, unanswered = (runner.run(sure, command=COMMAND, permissions=each) for each in ("consenting", "refusing"))
    assert (agreed.made("asked"), agreed.made("marker"), unanswered.made("marker")) == (True, True, False)
    assert "ask" in unanswered.events("tool:before")[0]["can"]
