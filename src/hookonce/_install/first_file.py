"""The hookonce.toml that a scope starts with."""

from __future__ import annotations

import json

from hookonce._install.places import Scope
from hookonce._project.keys import VERSION

PLACES = {"project": "in this project", "user": "in all your projects", "managed": "for everyone on this machine"}
FIRST_FILE = """\
# The hooks that coding agents run {where}. After a change, run: hookonce sync{flag}
version = {version}
agents = {agents}

[hooks.guard]  # stops shell commands that destroy work or the machine
packs = ["all"]  # and asks before those that destroy branches, databases, clusters and the like

[hooks.secrets]  # keeps key and .env files from the agent, and masks secrets in output

[hooks.lock]  # makes the agent ask before it changes these hooks

# A rule takes no code:
#
# [rules.pnpm]
# command = "npm install"
# block = "This project uses pnpm."
#
# A hook of your own is a Python function, or any program:
#
# [hooks.licence]
# call = "hooks/licence.py:handle"
# on = ["tool:before"]
# on_error = "block"
"""


def first_file(scope: Scope, agents: list[str]) -> bytes:
    text = FIRST_FILE.format(where=PLACES[scope.name], flag=scope.flag, version=VERSION, agents=json.dumps(agents))
    return text.encode()
