from hookonce._live.model import PROMPT
from live.agent import Agent, Launch, Setting, installing, recipe_of, started

RECIPE = recipe_of("continue")
COMMANDS = {"open": RECIPE.headless, "refusing": [*RECIPE.command, "--exclude", "Bash", "-p", PROMPT]}


def launch(setting: Setting) -> Launch:
    return started(RECIPE, [*installing("continue", setting), COMMANDS[setting.permissions]])


UNSEEN = "the bridge is cn's shell, and sees only a command that is about to run"
AGENTS = [
    Agent(
        dialect="continue-bridge",
        package="npm:@continuedev/cli",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls={},
        missing=dict.fromkeys(["session:start", "prompt:submit", "tool:after", "turn:stop", "session:stop"], UNSEEN),
        refuses_before_hooks=True,
        shows_notices=True,
    )
]
