"""hookonce.toml: what it takes, what it refuses, and its schema."""

import json

import jsonschema
import pytest

from codegen import ROOT
from hookonce._project import SetupError, load_hooks
from hookonce._toml import loads

HEAD = 'version = 1\nagents = ["codex", "pi"]\n'
WHOLE = (
    HEAD
    + """
[hooks.guard]
protect = ["release"]
ask = true

[hooks.style]
use = "context"
text = '''
Be brief.
[hooks.not-a-table]
'''

[hooks.licence]
call = "hooks/licence.py:handle"
on = "tool:before"
tools = ["write_file", "mcp:github/*", "native:TodoWrite"]
on_error = "block"

[hooks."lint.js"]
program = ["node", "hooks/lint.js"]
as = "codex"
agents = ["codex"]
timeout = 5
"""
)
SCHEMA = json.loads((ROOT / "docs/generated/hookonce.schema.json").read_bytes())


@pytest.fixture
def load(machine):
    def load(content):
        machine.write("hookonce.toml", content)
        return {hook.name: hook.table for hook in load_hooks(str(machine.project), is_users=False).hooks}

    return load


def test_each_hook_gets_its_defaults_in_the_files_order(load):
    hooks = load(WHOLE)
    assert list(hooks) == ["guard", "style", "licence", "lint.js"]
    options = {"--skip": [], "--allow": [], "--protect": ["release"], "--ask": True, "--unknown": "ask"}
    options |= {"--packs": [], "--block": []}
    assert hooks["guard"] == {
        "use": "guard",
        "options": options,
        "on": ["tool:before"],
        "tools": ["bash", "mcp"],
        "timeout": 30,
        "on_error": "block",
    }
    assert (hooks["style"]["on"], hooks["licence"]["on"], hooks["licence"]["timeout"]) == (
        ["prompt:submit"],
        ["tool:before"],
        60,
    )
    assert (hooks["lint.js"]["on_error"], len(hooks["lint.js"]["on"])) == ("approve", 8)
    jsonschema.validate(loads(WHOLE), SCHEMA)


@pytest.mark.parametrize("saved", ["\ufeff" + WHOLE, WHOLE.replace("\n", "\r\n"), "\n\n" + WHOLE.rstrip()])
def test_a_file_as_people_save_it_reads_as_a_clean_one(load, saved):
    assert load(saved) == load(WHOLE)


MISTAKES = [
    ("[hooks.guard]\nprotects = []", "4: there is no key `protects` for `guard`. Did you mean `protect`?"),
    ("[hooks.gaurd]", "3: `gaurd` is no ready hook, and has no `call`, `program` or `shell`. Did you mean `guard`?"),
    ("[hooks.Guard]", "3: `Guard` is no ready hook, and has no `call`, `program` or `shell`. Did you mean `guard`?"),
    ("[hook.guard]", "3: there is no key `hook`. Did you mean `hooks`?"),
    ('[hooks.a]\ncal = "a.py:f"', "4: there is no key `cal` for `a`. Did you mean `call`?"),
    ('[hooks.a]\nuse = "secret"', "4: `use` does not take `secret`. Did you mean `secrets`?"),
    ('[hooks.guard]\non_error = "Block"', "4: `on_error` does not take `Block`. Did you mean `block`?"),
    (
        '[hooks.guard]\non = [\n"tool:after",\n"tool:befor",\n]',
        "6: `on` does not take `tool:befor`. Did you mean `tool:before`?",
    ),
    ('[hooks.guard]\ntools = ["Bash"]', "4: `Bash` is no tool. It is Claude Code's name. Did you mean `bash`?"),
    ('[hooks.guard]\ntools = ["mcp__a__b"]', "4: `mcp__a__b` is no tool. An MCP tool is written mcp:SERVER/TOOL"),
    ('[hooks.guard]\nagents = ["claude"]', "4: `agents` does not take `claude`. Did you mean `claude-code`?"),
    ('[hooks.guard]\nask = "yes"', "4: `ask` must be true or false"),
    ("[hooks.guard]\ntimeout = 0", "4: `timeout` is in seconds"),
    ("[hooks.guard]\ntimeout = true", "4: `timeout` must be a whole number"),
    ("[hooks.guard]\nvendor = false", "4: there is no key `vendor` for `guard`. It belongs before the first table"),
    ("[hooks]\nguard = true", "4: `guard` must be a table"),
    ("[[hooks]]", "3: `hooks` must be a table"),
    ('[hooks.a]\ncall = "a.py"', "4: `call` takes a file and a function"),
    ('[hooks.a]\ncall = "a.py:f"\nshell = "true"', "5: `a` has both `call` and `shell`"),
    ('[hooks."a b"]\nshell = "true"', "3: `a b` cannot name a hook"),
    ('hooks = { guard = { skipp = "push" } }', "3: there is no key `skipp` for `guard`. Did you mean `skip`?"),
]
BEYOND_THE_SCHEMA = [
    ('[hooks.guard]\nask = true\nskip = ["psuh"]', "5: 'psuh' is no rule; use one of: delete, push"),
    ("[hooks.rewrite]", "3: give `rule` OLD=NEW"),
    ('[hooks.secrets]\nmask = "("', "4: `mask` '(' is no regular expression"),
    ("[hooks.guard]\non = []", "4: `on` is empty"),
    ('[hooks.guard]\nagents = ["amp"]', "4: amp has no entry"),
    ('[hooks.a]\nprogram = "node a.js"', "4: `program` takes a list of words"),
    ("[hooks.a]\nprogram = []", "4: `program` is empty"),
    ("[hooks.guard]\n[hooks.guard]", "4: it is not valid TOML"),
    ("[hooks.a]\nshell = \u201ctrue\u201d", "4: it is not valid TOML: Invalid value. It has a left double quotation"),
    (
        "[hooks.a]\nshell\xa0= 'true'",
        "4: it is not valid TOML: Expected '=' after a key in a key/value pair. It has a no-break",
    ),
    ('[hooks.a]\nshell = "\\u0000"', "4: `shell` does not take `\\x00`"),
]


@pytest.mark.parametrize(("text", "said"), MISTAKES + BEYOND_THE_SCHEMA)
def test_a_mistake_is_named_with_its_file_its_line_and_the_nearest_right_name(load, text, said):
    with pytest.raises(SetupError) as raised:
        load(HEAD + text)
    assert f"hookonce.toml:{said}" in str(raised.value)
    if (text, said) in MISTAKES:
        assert not jsonschema.Draft7Validator(SCHEMA).is_valid(loads(HEAD + text))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        pytest.param("", ":1: it has no version", id="empty"),
        pytest.param("version = 1", ":1: it names no agents", id="no agents"),
        pytest.param("version = 2\nrules = 1", ":1: version 2 needs a later hookonce", id="later"),
        pytest.param(HEAD.encode("utf-16"), ":1: it is not UTF-8", id="UTF-16"),
        pytest.param(HEAD + "#" * 2**20, " is too large: the limit is 1 MiB", id="large"),
        pytest.param(HEAD + "a = " + "[" * 100_000, ": a value is nested too deeply", id="deep"),
        pytest.param(
            HEAD + "".join(f'hooks.h{n}.shell = "true"\n' for n in range(101)),
            ":3: it has too many hooks: the limit is 100",
            id="many",
        ),
    ],
)
def test_a_file_that_cannot_be_used_says_why(load, content, said):
    with pytest.raises(SetupError) as raised:
        load(content)
    assert f"hookonce.toml{said}" in str(raised.value)


def test_the_cache_follows_the_bytes_and_may_be_damaged_or_impossible(load, machine, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(machine.home))
    assert [load(HEAD + f"[hooks.guard]\ntimeout = {n}")["guard"]["timeout"] for n in (1, 2, 2)] == [1, 2, 2]
    (cached,) = machine.path("~/hookonce/parsed").iterdir()
    cached.write_bytes(cached.read_bytes()[:-9])
    assert load(HEAD + "[hooks.guard]\ntimeout = 2")["guard"]["timeout"] == 2
    monkeypatch.setenv("XDG_STATE_HOME", str(machine.write("~/a-file", "")))
    assert list(load(WHOLE)) == ["guard", "style", "licence", "lint.js"]


def test_init_takes_a_project_from_nothing_to_guarded(machine, check_hook):
    assert "--agent" in machine.hookonce("init", code=1).output
    assert "hookonce init" in machine.hookonce("sync", code=1).output
    for name in ("claude", "codex"):
        machine.program(name)
    machine.hookonce("init")
    jsonschema.validate(loads(machine.path("hookonce.toml").read_text()), json.loads(machine.hookonce("schema").output))
    assert "exists already" in machine.hookonce("init", code=1).output
    assert [result.agent for result in check_hook().read(".env").expect("block")] == ["claude-code", "codex"]
    machine.cd(machine.write("sub/file", "").parent)
    report = machine.report("check", "--shell", "git reset --hard", "--expect", "block")
    assert [result["decidedBy"] for result in report["results"]] == [["guard"], ["guard"]]
    assert "not among the `agents`" in machine.hookonce("check", "--agent", "pi", code=1).output


@pytest.mark.slow
def test_check_takes_an_edit_and_an_mcp_call(machine):
    seen = "f'{e.mcp_tool} {e.input}' if e.tool == 'mcp' else f'{e.paths[0]} {e.files[0].new_text.strip()}'"
    machine.write("say.py", f"import hookonce\ndef handle(e):\n    return hookonce.block({seen})")
    machine.set_up('[hooks.say]\ncall = "say.py:handle"', "all")

    def told(*event):
        report = machine.report("check", *event, "--expect", "block")
        return {result["message"].strip() for result in report["results"]}, report["absent"]

    assert told("--edit", "a.py", "--old", "x", "--content", "y") == ({f"{machine.path('a.py')} y"}, ["continue"])
    assert told("--mcp", "db/query", "--input", '{"sql": "é"}') == ({"query {'sql': 'é'}"}, ["continue", "aider"])
    assert "--input takes a JSON object" in machine.hookonce("check", "--mcp", "a/b", "--input", "1", code=2).output
    assert "SERVER/TOOL" in machine.hookonce("check", "--mcp", "a", code=1).output


def test_check_says_when_an_agent_would_not_ask_the_file(machine):
    machine.set_up("[hooks.guard]", "codex gemini-cli")
    assert machine.report("check")["notes"] == []
    machine.path(".codex/hooks.json").unlink()
    assert (
        ".codex/hooks.json has no entry for PreToolUse, SessionStart. Run: hookonce sync"
        in machine.report("check")["notes"][0]
    )
    assert "Agents may not do this yet" in machine.hookonce("check").output
    assert machine.report("check", "--agent", "gemini-cli")["notes"] == []


def test_doctor_does_not_take_a_broken_file_for_an_empty_one(machine):
    machine.set_up("[hooks.guard]", "codex")
    machine.program("codex")
    machine.write("hookonce.toml", "oops")
    said = machine.hookonce("doctor", code=1).output
    assert ("hookonce.toml:1" in said, "unknown" in said, "no hooks" in said) == (True, True, False)
