"""`programs` against two others that read shell: tree-sitter-bash, and bash itself."""

import itertools
import os
import shutil
import subprocess
from random import Random

import pytest
import tree_sitter
import tree_sitter_bash

from hookonce.shell import programs
from tests.shell_lines import STAND_INS, Generator, labelled, soup

ROUNDS = int(os.environ.get("SHELL_ROUNDS", "100"))
RECORDER = """#!/bin/sh
printf '%s\\0' "$(pwd -P)" "${0##*/}" "$@" > "$HOME/calls/$$"
"""


def bash_major():
    bash = shutil.which("bash") if os.name == "posix" else None
    return int(subprocess.check_output([bash, "-c", "echo $BASH_VERSINFO"])) if bash else 0


needs_bash = pytest.mark.skipif(bash_major() < 5, reason="needs bash 5")


@pytest.fixture
def home(tmp_path):
    for folder in ("bin", "calls", "sub"):
        (tmp_path / folder).mkdir()
    for name in STAND_INS:
        (tmp_path / "bin" / name).write_text(RECORDER)
        (tmp_path / "bin" / name).chmod(0o755)
    return tmp_path.resolve()


def run_by_bash(script, home):
    """Each call of a stand-in: its folder, its name and its arguments."""
    env = {"PATH": str(home / "bin"), "HOME": str(home), "LC_ALL": "C.UTF-8"}
    # Every child keeps descriptor 9, so we wait even for those that bash does not.
    command = [shutil.which("bash"), "--norc", "-c", "exec 9>&2; " + script]
    subprocess.run(command, cwd=home, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    calls = set()
    for record in (home / "calls").iterdir():
        calls.add(tuple(record.read_bytes().decode().split("\0")[:-1]))
        record.unlink()
    return calls


def foreseen(script, home):
    """The calls that are known in full, and the programs that are not."""
    calls, unsure = set(), []
    for program in programs(script, cwd=str(home), env={"HOME": str(home)}):
        for words in itertools.product(*(word.values() for word in (program.folder, *program.argv))):
            if program.unknown or (program.name in STAND_INS and not all(word.is_known for word in words)):
                unsure.append(program)
            elif program.name in STAND_INS:
                calls.add(words)
    return calls, unsure


@needs_bash
def test_bash_runs_exactly_the_calls_that_were_foreseen(home):
    for seed in range(ROUNDS):
        script = Generator(Random(seed), wrappers=True).script()
        calls = run_by_bash(script, home)
        assert calls, script
        assert foreseen(script, home) == (calls, []), script


@needs_bash
def test_in_any_jumble_bash_runs_nothing_that_was_not_foreseen(home):
    compared = 0
    for seed in range(ROUNDS * 4):
        script = soup(Random(seed))
        calls, unsure = foreseen(script, home)
        if not any(program.unknown for program in unsure):
            missed = run_by_bash(script, home) - calls
            assert {call[1] for call in missed} <= {program.name for program in unsure}, script
            compared += not unsure
    assert compared > ROUNDS / 2


def commands_by_tree_sitter(script):
    """Where the name of each command starts, or None if it sees a syntax error."""
    source = script.encode()
    root = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language())).parse(source).root_node
    starts, waiting = set(), [root]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        is_builtin = node.type in ("declaration_command", "unset_command") or (node.type, node.text[:2]) == (
            "test_command",
            b"[ ",
        )
        # The last grammar that Python 3.9 can load takes `(( … ))` for a command's name.
        if (node.type == "command_name" and not node.text.startswith(b"((")) or is_builtin:
            starts.add(len(source[: node.start_byte].decode()))
    return None if root.has_error else starts


def assert_same_commands(scripts):
    compared = 0
    for script in scripts:
        theirs = commands_by_tree_sitter(script)
        found = programs(script)
        direct = [each for each in found if each.argv and (each.span or not each.wrapper) and not is_wrapped(each)]
        # A name has no span if it expands to several words, or follows a continued line in a here-document.
        if theirs is None or script.startswith("time ") or not all(each.argv[0].span for each in direct):
            continue
        assert {each.argv[0].span[0] for each in direct} == theirs, script
        compared += 1
    assert compared > 0.8 * len(scripts)


def is_wrapped(program):
    """tree-sitter does not look into wrappers, and has the keyword `time` for one."""
    return program.wrapper is not None and any(word is program.argv[0] for word in program.wrapper.argv)


def test_tree_sitter_finds_the_same_commands_in_the_labelled_lines():
    assert_same_commands([line["command"] for line in labelled("tuning", "held_out", "edges")])


def test_tree_sitter_finds_the_same_commands_in_generated_lines():
    assert_same_commands([Generator(Random(seed), wrappers=False).script() for seed in range(ROUNDS * 2)])
