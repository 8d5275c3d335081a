from live.agent import Agent, Launch, Setting, call, installing, launching
from live.inside.model import PROMPT, URL

MODEL = {
    "name": "scripted",
    "provider": "openai",
    "model": "scripted",
    "apiBase": f"{URL}/v1",
    "apiKey": "dummy",
    "roles": ["chat"],
    "capabilities": ["tool_use"],
}
PERMISSIONS = {"open": ["--auto"], "refusing": ["--exclude", "Bash"]}


def launch(setting: Setting) -> Launch:
    config = {"name": "test", "version": "1", "schema": "v1", "models": [MODEL]}
    options = ["--config", "/home/dev/config.yaml", *PERMISSIONS[setting.permissions]]
    return Launch(
        [*installing("continue", setting), [*launching("continue"), *options, "-p", PROMPT]],
        env={"CONTINUE_METRICS_ENABLED": "0"},
        files={"config.yaml": config},  # JSON is YAML
    )


UNSEEN = "the bridge is cn's shell, and sees only a command that is about to run"
AGENTS = [
    Agent(
        dialect="continue-bridge",
        package="npm:@continuedev/cli",
        launch=launch,
        shell=lambda command, _: call("Bash", {"command": command}),
        calls={},
        missing=dict.fromkeys(["session:start", "prompt:submit", "tool:after", "turn:stop", "session:stop"], UNSEEN),
        refuses_before_hooks=True,
        shows_notices=True,
    )
]
