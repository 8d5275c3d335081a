"""The installer leaves the person's files as they were, but for its own entries."""

import errno
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzz import config
from hookonce._generated.catalog import AGENTS
from hookonce._install import changes
from tests.machine import start_cli
from tests.systems import KILLED, needs_symlinks

CLAUDE, GEMINI, CURSOR = ".claude/settings.json", ".gemini/settings.json", ".cursor/hooks.json"
VIBE, HERMES = ".vibe/hooks.toml", "~/.hermes/config.yaml"
AGENT_OF = {CLAUDE: "claude-code", GEMINI: "gemini-cli", CURSOR: "cursor", VIBE: "mistral-vibe", HERMES: "hermes"}
FOREIGN = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "mine"}]}'
AS_PEOPLE_SAVE = [
    (CLAUDE, ""),
    (CLAUDE, "\n"),
    (CLAUDE, "{}"),
    (CLAUDE, "\ufeff"),
    (CLAUDE, '{"hooks": {}}\n'),
    (CLAUDE, '{"hooks": null}\n'),
    (CLAUDE, '{"hooks":{"Stop":[ ],"PreToolUse":[\n]},"a":1.0e3}'),
    (CLAUDE, f'{{\n\t"name": "é \\u00e9",\n\t"hooks": {{\n\t\t"PreToolUse": [\n\t\t\t{FOREIGN}\n\t\t]\n\t}}\n}}'),
    (CLAUDE, '\ufeff{\r\n    "url": "https://example.com/*"\r\n}\r\n'),
    (GEMINI, '// top\n{\n  "a": 1 // why\n  /* more */\n}\n// end'),
    (GEMINI, '{\n  "hooks": { // none yet\n  }\n}\n'),
    (GEMINI, "// only this"),
    (CURSOR, '{"version": 1}'),
    (CURSOR, '{"hooks": {"stop": [{"command": "mine"}]}}'),
    (VIBE, ""),
    (VIBE, "# only this"),
    (VIBE, '\ufeff[[hooks]]\r\nname = "mine"   # why\r\n\r\n[other]\r\nx = 1\r\n\r\n[[hooks]]\r\nname = "too"'),
    (VIBE, "hooks = []\n"),
    (VIBE, 'hooks = [\n  { name = "mine" },  # why\n]\n'),
    (HERMES, ""),
    (HERMES, "# top\nmodel:\n    default: 'x'   # why\nlist:\n- a\n\n# end"),
    (HERMES, "\ufeffplugins:\r\n  enabled:\r\n  - mine  # why\r\n  disabled: []\r\nz: 1\r\n"),
    (HERMES, "plugins:\n  enabled: []\n"),
    (HERMES, "plugins:\n  enabled: [mine]\n"),
    (HERMES, "plugins:\n  enabled:\nz: 1\n"),
    (HERMES, "plugins:\n  enabled:\n    - hookonce\n"),
    (HERMES, '{"model": {"default": "x"}}'),
]


def scope_of(name):
    return ["--user"] if name.startswith("~") else []


@pytest.mark.parametrize(("name", "text"), AS_PEOPLE_SAVE)
@pytest.mark.slow
def test_installing_twice_and_uninstalling_gives_back_the_bytes(machine, name, text):
    path = machine.write(name, text, 0o640)
    before = machine.snapshot()
    machine.install(AGENT_OF[name], *scope_of(name), "--", "true")
    installed = machine.snapshot()
    assert b"hookonce" in path.read_bytes()
    assert installed[path][1] == before[path][1]
    assert is_scattered_in(text.replace("null", "") if name == CLAUDE else text.strip(), path.read_bytes().decode())
    if "\r\n" in text:
        assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")
    assert "unchanged" in machine.install(AGENT_OF[name], *scope_of(name), "--", "true")
    assert machine.snapshot() == installed
    machine.hookonce("uninstall", *scope_of(name), "--", "true")
    assert machine.snapshot() == before


def is_scattered_in(old, new):
    """Whether the new text only adds to the old."""
    letters = iter(new)
    return all(letter in letters for letter in old)


@pytest.mark.parametrize("scope", [[], ["--user"]])
def test_every_agent_leaves_nothing_behind(machine, scope):
    for empty in (".claude", ".github", "~/.codex", "~/.config"):
        machine.path(empty).mkdir()
    before = machine.snapshot()
    statuses = machine.report("install", *(f"--agent={agent}" for agent in AGENTS), *scope, "--", "true")["agents"]
    skipped = [each["agent"] for each in statuses if each["status"] != "installed"]
    assert skipped == ([] if scope else ["hermes", "kimi-code", "openhands", "junie"])
    untouched = machine.project if scope else machine.home
    assert {path for path in machine.snapshot().keys() - before if untouched in path.parents} == set()
    assert {hook["agent"] for hook in machine.report("list")["hooks"]} == AGENTS.keys() - skipped
    machine.hookonce("uninstall", *scope, "--", "true")
    assert machine.snapshot() == before


@pytest.mark.parametrize("order", ["ab", "ba"])
@pytest.mark.parametrize("name", [CLAUDE, VIBE, HERMES])
def test_two_hooks_go_in_either_order(machine, name, order):
    machine.write(name, "{ }" if name == CLAUDE else "\n")
    before = machine.snapshot()
    for word in "ab":
        machine.install(AGENT_OF[name], *scope_of(name), "--", "true", word)
    machine.hookonce("uninstall", *scope_of(name), "--", "true", order[0])
    assert [hook["command"] for hook in machine.report("list")["hooks"]] == [["true", order[1]]]
    machine.hookonce("uninstall", *scope_of(name), "--", "true", order[1])
    assert machine.snapshot() == before


def test_new_entries_follow_the_files_style(machine):
    path = machine.write(CURSOR, '{\n\t"version": 1 // needed\n}\n')
    machine.install("cursor", "--on", "session:start", "--", "true")
    lines = [line.split(': ". ')[0] for line in path.read_text().splitlines()]
    assert lines == [
        *["{", '\t"version": 1, // needed', '\t"hooks": {', '\t\t"sessionStart": ['],
        *['\t\t\t{"command"', "\t\t]", "\t}", "}"],
    ]


@pytest.mark.parametrize(
    ("name", "old", "new", "left"),
    [
        (GEMINI, '"hooks": {', '"a": 1,\n  "hooks": { // mine', '{\n  "a": 1,\n  "hooks": { // mine\n  }\n}\n'),
        (
            VIBE,
            "timeout = 3600\nstrict = true\n",
            "timeout = 3600\nstrict = true\n\n# mine\n[other]\n",
            "# mine\n[other]\n",
        ),
        (
            HERMES,
            "- hookonce\n",
            "- hookonce\n    # mine\n    - other\n",
            "plugins:\n  enabled:\n    # mine\n    - other\n",
        ),
    ],
)
def test_what_the_person_added_meanwhile_stays(machine, name, old, new, left):
    machine.install(AGENT_OF[name], *scope_of(name), "--on", "tool:before", "--", "true")
    path = machine.write(name, machine.path(name).read_text().replace(old, new))
    machine.hookonce("uninstall", *scope_of(name), "--", "true")
    assert path.read_text() == left


def test_a_changed_entry_keeps_its_place_among_the_others(machine):
    machine.install("codex", "--on", "tool:before", "--", "true")
    hooks = machine.json(".codex/hooks.json")
    hooks["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 5
    hooks["hooks"]["PreToolUse"].append(json.loads(FOREIGN))
    machine.write(".codex/hooks.json", hooks)
    assert "updated" in machine.install("codex", "--on", "tool:before", "--", "true")
    ours, foreign = machine.json(".codex/hooks.json")["hooks"]["PreToolUse"]
    assert (ours["hooks"][0]["timeout"], foreign) == (3600, json.loads(FOREIGN))
    assert "need approving again" in machine.hookonce("uninstall", "--", "true").output


def test_a_handler_that_the_person_put_into_our_group_stays(machine):
    machine.install("claude-code", "--on", "tool:before", "--", "true")
    settings = machine.json(CLAUDE)
    settings["hooks"]["PreToolUse"][0]["hooks"].append({"type": "command", "command": "mine"})
    settings["hooks"]["PreToolUse"][0]["matcher"] = "Bash"
    machine.write(CLAUDE, settings)
    machine.install("claude-code", "--on", "tool:before", "--tool", "grep", "--", "true")
    mine = {"matcher": "Bash", "hooks": [{"type": "command", "command": "mine"}]}
    first, ours = machine.json(CLAUDE)["hooks"]["PreToolUse"]
    assert (first, list(ours)) == (mine, ["hooks"])
    machine.hookonce("uninstall", "--", "true")
    assert machine.json(CLAUDE) == {"hooks": {"PreToolUse": [mine]}}


def test_droid_gets_each_event_in_the_file_that_it_reads_it_from(machine):
    machine.write(".factory/settings.json", f'{{"hooks": {{"PreToolUse": [{FOREIGN}]}}}}')
    machine.install("droid", "--on", "tool:before", "--on", "turn:stop", "--", "true")
    assert list(machine.json(".factory/hooks.json")) == ["SessionStart", "Stop"]
    assert len(machine.json(".factory/settings.json")["hooks"]["PreToolUse"]) == 2


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (GEMINI, '{\n  "a": 1\n  "b": 2\n}', "settings.json:3: "),
        (GEMINI, '{\n  "a": NaN\n}', "settings.json:2: NaN"),
        (GEMINI, "{\n/* open\n}", "settings.json:2: "),
        (GEMINI, '{\n"a": 1,\n}', "settings.json:2: Gemini CLI takes no trailing commas"),
        (GEMINI, "[]", "settings.json:1: "),
        (GEMINI, "null", "settings.json:1: "),
        (GEMINI, '{"hooks": []}', "`hooks` should be a table"),
        (GEMINI, '{"hooks": {"BeforeTool": {}}}', "`hooks.BeforeTool` should be a list"),
        (GEMINI, '{"hooks": {},\n"hooks": {}}', "settings.json:2: "),
        (GEMINI, b'{\n"a": "\xe9"}', "settings.json:2: it is not UTF-8"),
        pytest.param(GEMINI, '{"a":' + "[" * 100_000, "nested too deeply", id="deep"),
        (CLAUDE, "{\n// why\n}", "settings.json:2: Claude Code takes no comments"),
        (VIBE, "a = 1\n[[hooks]\n", "hooks.toml:2: "),
        (HERMES, "a: &a [*a]", "nested too deeply"),
        (HERMES, "a: 1\nb: [\nc: }\n", "config.yaml:3: "),
        (HERMES, "plugins:\n  enabled: all\n", "`plugins.enabled` should be a list"),
        (HERMES, "a: &list [x]\nplugins:\n  enabled: *list\n", "cannot edit this file safely"),
    ],
)
def test_a_config_that_does_not_parse_is_refused_and_no_file_changes(machine, name, content, said):
    machine.write(name, content)
    before = machine.snapshot()
    assert said in machine.install(f"codex pi {AGENT_OF[name]}", *scope_of(name), "--", "true", code=1)
    assert machine.snapshot() == before


def test_uninstalling_is_not_stopped_by_another_agents_broken_file(machine):
    machine.install("codex", "--", "true")
    machine.write(GEMINI, "{")
    assert "settings.json:1" in machine.report("list", code=1)["errors"][0]
    machine.hookonce("uninstall", "--", "true")
    assert not machine.path(".codex").exists()


def test_a_dry_run_shows_the_entries_and_changes_nothing(machine):
    before = machine.snapshot()
    assert '+    "PreToolUse": [' in machine.install("claude-code", "--dry-run", "--", "true")
    assert machine.snapshot() == before


@needs_symlinks
def test_a_symlink_stays_and_its_target_is_edited(machine):
    target = machine.write("~/dotfiles/claude.json", "{}\n")
    machine.path("~/.claude").mkdir()
    machine.path("~/.claude/settings.json").symlink_to(target)
    before = machine.snapshot()
    machine.install("claude-code", "--user", "--", "true")
    assert machine.path("~/.claude/settings.json").is_symlink()
    assert "hookonce" in target.read_text()
    machine.hookonce("uninstall", "--user", "--", "true")
    assert machine.snapshot() == before


@needs_symlinks
@pytest.mark.parametrize(("link", "target"), [(".claude", "~/elsewhere"), (CLAUDE, "~/elsewhere/settings.json")])
def test_a_symlink_out_of_the_project_is_not_written_through(machine, link, target):
    machine.write("~/elsewhere/settings.json", "{}")
    machine.path(link).parent.mkdir(exist_ok=True)
    machine.path(link).symlink_to(machine.path(target))
    before = machine.snapshot()
    assert "outside the project" in machine.install("codex claude-code", "--", "true", code=1)
    assert machine.snapshot() == before


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_write_that_fails_undoes_the_others(machine, monkeypatch, step):
    machine.write(CLAUDE, '{"a": 1}')
    before, real, calls = machine.snapshot(), getattr(os, step), []

    def fourth_fails(*arguments):
        calls.append(arguments)
        if len(calls) == 4:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(os, step, fourth_fails)
    assert "No space left" in machine.install("claude-code codex", "--", "true", code=1)
    assert machine.snapshot() == before


def test_what_the_agent_saves_meanwhile_is_not_overwritten(machine, monkeypatch):
    commit = changes.Changes.commit
    monkeypatch.setattr(changes.Changes, "commit", lambda self: (machine.write(CLAUDE, '{"a": 1}'), commit(self)))
    assert "changed by another program" in machine.install("claude-code", "--", "true", code=1)
    assert [path.name for path in machine.path(".claude").rglob("*.*")] == ["settings.json"]
    assert machine.json(CLAUDE) == {"a": 1}


def test_a_kill_in_mid_write_corrupts_nothing_and_the_next_run_finishes(machine):
    machine.write(CLAUDE, '{"a": 1}')
    before = machine.snapshot()
    dying = """
import os
real, calls = os.replace, []
os.replace = lambda *given: os.kill(os.getpid(), 9) if calls else (calls.append(1), real(*given))
"""
    process = start_cli("install", "--agent=claude-code", "--", "true", before=dying)
    process.communicate()
    assert (process.returncode, machine.json(CLAUDE)) == (KILLED, {"a": 1})
    machine.install("claude-code", "--", "true")
    machine.hookonce("uninstall", "--", "true")
    assert machine.snapshot() == before


@pytest.mark.core
@pytest.mark.slow
def test_installers_at_once_lose_nothing(machine):
    # The pause between reading and writing is long enough for the others to read too, were there no lock.
    slow = "import os, time\nreal = os.fsync\nos.fsync = lambda file: (time.sleep(0.2), real(file))"
    processes = [start_cli("install", "--agent=claude-code", "--", "true", word, before=slow) for word in "abc"]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [(b"", 0)] * 3
    assert sorted(hook["command"][1] for hook in machine.report("list")["hooks"]) == ["a", "b", "c"]


GAPS = st.sampled_from(["", "", " ", "\n", "\r\n\t", ' // a, ] "\n', "/* } */"])


def bracketed(brackets, members):
    return st.tuples(members, GAPS).map(lambda drawn: brackets[0] + ",".join(drawn[0]) + drawn[1] + brackets[1])


def table(members):
    """Any of the members, each a key and a strategy for its value."""
    spaced = [st.tuples(GAPS, st.just(f'"{key}":'), GAPS, value, GAPS).map("".join) for key, value in members.items()]
    return bracketed("{}", st.lists(st.one_of(spaced), unique_by=lambda text: text.split('":')[0][-1], max_size=3))


GROUPS = bracketed("[]", st.lists(st.tuples(GAPS, st.just(FOREIGN), GAPS).map("".join), max_size=2))
SETTINGS = table({"a//": st.just('"/*"'), "hooks": table({"BeforeTool": GROUPS, "AfterAgent": GROUPS})})


@settings(max_examples=30)
@given(st.tuples(GAPS, SETTINGS, GAPS).map("".join))
def test_any_layout_of_json_survives(text):
    config.round_trip("gemini-cli", "~/.gemini/settings.json", text.encode())
