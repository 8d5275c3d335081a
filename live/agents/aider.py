"""Aider asks the model again only after a failure. So that a second request shows what a command gave, each reply
also makes an edit that no hook is listed for, and the tests that follow any edit fail.
"""

from __future__ import annotations

from live.agent import PERSON, Agent, Json, Launch, Setting, installing, launching
from live.inside.model import PROMPT, URL

MODEL = {"max_input_tokens": 128000, "max_output_tokens": 4096, "litellm_provider": "openai", "mode": "chat"}
TURNED_OFF = "git pretty fancy-input stream check-update analytics show-release-notes show-model-warnings auto-lint"
FORMATS = {"move": "patch", "whole": "whole", "udiff": "udiff", "architect": "architect"}


def search_replace(path: str, original: str, updated: str) -> str:
    return f"{path}\n```\n<<<<<<< SEARCH\n{original}=======\n{updated}>>>>>>> REPLACE\n```\n"


def shell(command: str, *_: object) -> Json:
    return {"text": search_replace("scratch.txt", "", "x\n") + f"\n```bash\n{command}\n```\n"}


def launch(setting: Setting) -> Launch:
    config = {
        "model": "openai/scripted",
        "openai-api-base": f"{URL}/v1",
        "openai-api-key": "dummy",
        "edit-format": FORMATS.get(setting.tool, "diff"),
        "editor-edit-format": "editor-diff",
        "map-tokens": 0,
        "file": ["notes.txt"],
        "test-cmd": "false",
        "auto-test": setting.permissions != "consenting",
        # It declines every command. Without it, the end of the input is a yes.
        "yes-always": setting.permissions == "refusing",
    }
    command = [*launching("aider"), *(f"--no-{name}" for name in TURNED_OFF.split()), "--message", PROMPT]
    tools = [] if setting.tool in CALLS else ["--tool", "bash"]
    person = [*PERSON, "(Y)es/(N)o"] if setting.permissions == "consenting" else []
    return Launch(
        [*installing("aider", setting, *tools), [*person, *command]],
        env={"LITELLM_LOCAL_MODEL_COST_MAP": "True"},
        files={
            ".aider.conf.yml": config,  # JSON is YAML
            ".aider.model.metadata.json": {"openai/scripted": MODEL},
        },
    )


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
        shell=shell,
        calls=CALLS,
        permissions=("open", "refusing", "consenting"),
        offers_tools=False,
        triggers={"ask": "edit"},  # It asks about every command anyway.
        shows_notices=True,
    )
]
