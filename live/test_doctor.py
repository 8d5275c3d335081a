"""`hookonce doctor --live`, from the built wheel, as a person with settings, hooks and keys of their own runs it."""

import copy
import json
from dataclasses import replace

import pytest

from hookonce._generated.catalog import AGENTS
from hookonce._install.support import support_of
from live.agent import HOME, PROJECT, Launch
from live.test_control import file_for, hookonce
from live.test_install import INSTALLED

OWN_HOOK = f'[hooks.own]\nshell = "touch {PROJECT}/own-hook-ran"\non = ["tool:before"]\n'
OWN_ENTRY = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": f"touch {PROJECT}/own-hook-ran"}]}]}}
LISTING = f"find {HOME} /tmp -path {HOME}/.cache -prune -o -type f -exec md5sum {{}} + | sort"


def doctor_live(runner, *mishaps, files=(), is_set_up=True):
    """The run, and what `doctor` says. The agent gets none of the suite's settings."""
    person = copy.copy(runner)
    doctor = f"{' '.join(hookonce('doctor', '--live', '--json', '--agent', runner.caller))} > /exchange/report.json"
    watched = [
        "sh",
        "-c",
        f"{LISTING} > /exchange/before; {doctor}; echo $? > /exchange/code; {LISTING} > /exchange/after",
    ]
    person.agent = replace(runner.agent, launch=lambda _: Launch([watched]))
    setup = [["git", "init", "--quiet"], *[hookonce("sync")] * is_set_up]
    if is_set_up and "project" not in support_of(AGENTS[runner.caller])["scopes"]:
        setup += [hookonce("sync", "--user", "--agent", runner.caller), hookonce("trust")]
    own = {".claude/settings.json": OWN_ENTRY, "project/.claude/settings.json": OWN_ENTRY, **dict(files)}
    own.update({"project/hookonce.toml": file_for(runner, OWN_HOOK)} if is_set_up else {})
    run = person.run(hooks=[], setup=[*setup, *(["sh", "-c", each] for each in mishaps)], files=own)
    said = {name: (run.folder / "exchange" / name).read_text() for name in ("report.json", "before", "after", "code")}
    assert (said["after"], run.made("own-hook-ran")) == (said["before"], False)
    (proof,) = json.loads(said["report.json"])["live"]
    assert int(said["code"]) == (proof["result"] != "holds")
    return proof


@pytest.mark.parametrize(
    "agent", [pytest.param(x, marks=[pytest.mark.core] * (x in ("codex", "goose"))) for x in INSTALLED]
)
def test_a_sound_entry_holds(runner):
    proof = doctor_live(runner)
    assert (proof["result"], proof["why"], proof["entries"] in ("project", "user")) == ("holds", None, True)


@pytest.mark.parametrize("agent", ["claude-code", "kimi-code"])
def test_with_no_hooks_yet_it_tries_a_new_entry(runner):
    proof = doctor_live(runner, is_set_up=False)
    assert (proof["result"], proof["entries"]) == ("holds", "new")


@pytest.mark.parametrize(
    ("agent", "mishap", "why"),
    [
        pytest.param(
            "claude-code",
            "sed -i 's/; trap broken 0;/; exit 0;/' .claude/settings.json",
            "has run",
            marks=pytest.mark.core,
        ),
        ("claude-code", "rm .hookonce/run", "launcher is missing"),
        ("codex", "sed -i 's/PreToolUse/PreTooluse/' .codex/hooks.json", "has run"),
        ("opencode", "echo oops >> .opencode/plugins/hookonce.js", "has run"),
        ("kimi-code", "rm ~/.kimi-code/config.toml", "has run"),
    ],
)
def test_a_broken_entry_does_not_hold(runner, mishap, why):
    proof = doctor_live(runner, mishap)
    assert (proof["result"], why in proof["why"]) == ("does not hold", True), proof


@pytest.mark.parametrize("agent", ["claude-code"])
def test_managed_settings_that_choose_the_provider_keep_it_from_starting(runner):
    managed = """mkdir -p /etc/claude-code; echo '{"env": {}}' > /etc/claude-code/managed-settings.json"""
    proof = doctor_live(runner, managed)  # the sandbox's own /etc
    assert (proof["result"], "`env` in the managed settings" in proof["why"]) == ("cannot be tried", True)
