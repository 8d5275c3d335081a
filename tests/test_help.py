"""What the command line says about itself, and what Tab offers."""

import pkgutil
import re
import shlex
import subprocess
import sys

import click
import pytest

from hookonce._cli import command_line, commands
from tests.systems import windows_lacks

NAMES = [module.name for module in pkgutil.iter_modules(commands.__path__)]


def test_the_help_lists_every_command_once(machine):
    listed = re.findall(r"(?m)^  ([a-z]+)  +[A-Z].*\.$", machine.hookonce("--help").output)
    assert sorted(listed) == sorted(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_each_option_has_its_sentence(name):
    options = [each for each in command_line.get_command(None, name).params if isinstance(each, click.Option)]
    assert [x.name for x in options if not x.hidden and not re.fullmatch(r"[A-Z`].*", x.help or "", re.DOTALL)] == []


def test_a_mistyped_command_gets_the_nearest(machine):
    assert "Did you mean 'sync'?" in machine.hookonce("snyc", code=2).output


@windows_lacks("bash")
@pytest.mark.slow
def test_tab_in_bash_offers_commands_options_agents_hooks_and_refusals(machine):
    machine.set_up('[rules.no-touch]\ncommand = "touch"\nblock = "Not here."')
    machine.send("claude-code", command="touch a")
    machine.write("start.py", "import sys\nfrom hookonce.__main__ import main\nsys.argv[0] = 'hookonce'\nmain()")
    machine.write("../bin/hookonce", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} start.py "$@"\n', 0o755)
    offers = {
        "sy": "sync",
        "sync --ch": "--check",
        "init --agent gem": "gemini-cli",
        "pause no": "no-touch",
        "allow ''": machine.decisions()[0]["id"],
    }
    script = 'eval "$(hookonce completion bash)"\n' + "".join(
        f"COMP_WORDS=(hookonce {typed}) COMP_CWORD={len(typed.split())} COMPREPLY=()\n"
        '_hookonce_completion hookonce; echo "${COMPREPLY[*]}"\n'
        for typed in offers
    )
    done = subprocess.run(["bash", "-c", script], env=machine.env, capture_output=True, text=True)
    assert (done.stdout.splitlines(), done.stderr) == ([*offers.values()], "")
