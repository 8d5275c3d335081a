"""Each reply that runs a command also makes an edit, for which no hook is listed."""

import json

from live.agent import PERSON, Agent, Launch, Setting, installing, recipe_of, started

RECIPE = recipe_of("aider")
FORMATS = {"move": "patch", "whole": "whole", "udiff": "udiff", "architect": "architect"}


def search_replace(path: str, original: str, updated: str) -> str:
    return f"{path}\n```\n<<<<<<< SEARCH\n{original}=======\n{updated}>>>>>>> REPLACE\n```\n"


def launch(setting: Setting) -> Launch:
    config = {
        "edit-format": FORMATS.get(setting.tool, "diff"),
        "editor-edit-format": "editor-diff",
        "file": ["notes.txt"],
        "auto-test": setting.permissions != "consenting",
        # It declines every command. Without it, the end of the input is a yes.
        "yes-always": setting.permissions == "refusing",
    }
    tools = [] if setting.tool in CALLS else ["--tool", "bash"]
    person = [*PERSON, "(Y)es/(N)o"] if setting.permissions == "consenting" else []
    commands = [*installing("aider", setting, *tools), [*person, *RECIPE.command]]
    return started(RECIPE, commands, files={".aider.conf.yml": json.dumps(config)})  # JSON is YAML


EDIT = {"text": search_replace("notes.txt", "BEFORE\n", "AFTER\n")}
MOVE = "*** Begin Patch\n*** Update File: notes.txt\n*** Move to: marker\n@@\n-BEFORE\n+AFTER\n*** End Patch\n"
CALLS = {
    "write": [{"text": search_replace("marker", "", "AFTER\n")}],
    "edit": [EDIT],
    # Its patches cannot add a file: it makes the file first, and then finds that it exists.
    "move": [{"text": MOVE}],
    "whole": [{"text": "notes.txt\n```\nAFTER\n```\n"}],
    "udiff": [{"text": "```diff\n--- notes.txt\n+++ notes.txt\n@@ ... @@\n-BEFORE\n+AFTER\n```\n"}],
    "architect": [{"text": "Change the notes."}, EDIT],
}
AGENTS = [
    Agent(
        dialect="aider-bridge",
        package="pypi:aider-chat",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls=CALLS,
        permissions=("open", "refusing", "consenting"),
        triggers={"ask": "edit"},  # It asks about every command anyway.
        shows_notices=True,
    )
]
