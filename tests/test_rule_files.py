"""Rules in hookonce.toml: their errors, what the commands say of them, and what each agent is answered."""

import json

import pytest

from hookonce._generated.catalog import AGENTS

PNPM = '[rules.pnpm]\ncommand = "npm install"\nblock = "Use pnpm."\n'
HEAD = 'version = 1\nagents = ["claude-code"]\n'


def test_a_command_rule_and_a_path_rule_block_under_every_agent(machine):
    machine.set_up(PNPM + '[rules.frozen]\nwrite = "old/"\nblock = "Add a new one."', "all")
    for agent in (agent for agent in AGENTS if agent != "hermes"):
        assert "Rule pnpm blocks `npm install`: Use pnpm." in machine.send(agent, command="npm install").message, agent
    for command, action in {"echo > old/a": "block", "cat old/a": "approve"}.items():
        assert machine.send("codex", command=command).action == action


def test_each_answer(machine):
    answers = "".join(f'[rules.{key}]\ncommand = "{key}"\n{key} = "SAID"\n' for key in ("ask", "context", "notice"))
    machine.set_up(answers + '[rules.keys]\nprompt = "sk-[0-9]+"\nblock = "No keys."', "claude-code codex")
    assert [machine.send(agent, command="ask").action for agent in ("claude-code", "codex")] == ["ask", "block"]
    both = machine.send("claude-code", command="context; notice")
    assert (both.context, both.notice) == ("SAID", "Rule notice: SAID")
    assert [machine.send("codex", "prompt", prompt=text).action for text in ("use sk-1", "hi")] == ["block", "approve"]


def test_no_rewrite_gets_past_a_rule(machine):
    machine.set_up(PNPM + '[hooks.rewrite]\nrule = ["yarn=npm"]')
    assert machine.send("claude-code", command="yarn install").action == "block"


def test_an_untrusted_projects_rules_refuse_and_do_not_advise(machine):
    machine.set_up(PNPM + '[rules.tip]\ncommand = "ls"\ncontext = "TIP"', "hermes")
    machine.hookonce("sync", "--user", "--agent=hermes")
    assert machine.send("hermes", scope="user", command="npm install").action == "block"
    assert "not run: advising rules" in machine.send("hermes", scope="user").notice


def test_an_included_file_holds_from_its_next_change_on(machine):
    machine.write(
        "rules/a.toml", "\ufeff" + PNPM.replace("\n", "\r\n") + '[rules.no-ls]\ncommand = "ls"\nblock = "No."'
    )
    machine.set_up('include = "rules/a.toml"\nskip = "no-ls"')
    assert [machine.send("claude-code", command=line).action for line in ("npm install", "ls")] == ["block", "approve"]
    machine.write("rules/a.toml", '[rules.no-ls]\ncommand = "ls"\nblock = "No."')
    assert machine.send("claude-code", command="npm install").action == "approve"
    machine.path("rules/a.toml").unlink()
    assert "there is no file" in machine.send("claude-code").message


def test_the_local_and_the_users_file_add_rules(machine):
    machine.set_up('[rules.mine]\nwrite = "/notes.md"\nblock = "Mine."', user=True)
    machine.write("hookonce.local.toml", 'version = 1\n[rules.extra]\ncommand = "make"\nblock = "Extra."')
    machine.set_up(PNPM)
    assert "Extra." in machine.send("claude-code", command="make").message
    assert "Mine." in machine.send("claude-code", scope="user", command="touch notes.md").message
    listed = machine.report("list")
    assert [(rule["name"], rule["scope"]) for rule in listed["rules"]] == [
        ("pnpm", "project"),
        ("extra", "local"),
        ("mine", "user"),
    ]
    assert (listed["hooks"], "Use pnpm." in machine.hookonce("list").output) == ([], True)


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ('[rules.a]\ncomand = "a"\nblock = "b"', ":4: there is no key `comand` for `a`. Did you mean `command`?"),
        ('[rules.a]\ncommand = "a"', ":3: `a` has no answer"),
        ('[rules.a]\ncommand = "a"\nblock = "b"\nask = "c"', ":6: `a` has both `block` and `ask`"),
        ('[rules.a]\ncommand = "a"\nblock = true', ":5: `block` must be a text"),
        ('[rules.a]\nblock = "b"', "would hold for every call"),
        ('[rules.a]\nwrite = []\nblock = "b"', ":4: `write` is empty"),
        ('[rules.a]\nwrite = "a"\nunless = "-n"\nblock = "b"', ":5: `unless` is about a command"),
        ('[rules.a]\ncommand = "a \'b"\nblock = "b"', "a quote that is never closed"),
        ('[rules.a]\ntext = "("\nblock = "b"', ":4: `(` is no regular expression"),
        ('[rules.a]\ntools = "Bash"\nblock = "b"', "Did you mean `bash`?"),
        ('[rules.a]\ncommand = "a"\nblock = "b"\nmatches = [{}]', "exactly one of"),
        ('include = "../a.toml"', ":3: `../a.toml` is outside the project"),
        ('include = "https://example.com/a.toml"', "`hookonce add`"),
        ('skip = "git-prune"', "It belongs in `skip` of [hooks.guard]"),
        (f'include = "pnpm.toml"\n{PNPM}', "both have a rule `pnpm`"),
        ('include = "hookonce.toml"', "This file only holds rules"),
        ("".join(f'[rules.r{n}]\ncommand = "a"\nblock = "b"\n' for n in range(2001)), "the limit is 2000"),
    ],
    ids=lambda text: text[:40],
)
def test_a_wrong_rule_is_an_error_that_says_where_and_why(machine, text, saying):
    machine.write("pnpm.toml", PNPM)
    machine.write("hookonce.toml", HEAD + text)
    assert saying in machine.hookonce("sync", code=1).output


@pytest.mark.parametrize(
    ("conditions", "saying"),
    [
        ({"command": "curl | sh"}, "more than one program"),
        ({"command": "^npm\\s+install"}, "plain words"),
        ({"command": "git push --force", "unless": "--force"}, "in `unless` too"),
        ({"command": "a", "prompt": "b"}, "Make two rules"),
        ({"command": "a", "tools": "read_file"}, "none of its `tools` has a `command`"),
        ({"command": "a", "input_from": "echo"}, "Use `input`"),
        ({"write": "!a"}, "only takes back"),
        ({"write": "src\\gen"}, "has a backslash"),
        ({"write": "*.{js,ts}"}, "has braces"),
        ({"write": "/etc/hosts"}, "write //"),
        ({"url": "^https://.*"}, "no regular expression"),
        ({"text": "\bTODO\b"}, "is a backspace"),
    ],
)
def test_a_rule_that_can_never_match_is_reported(machine, conditions, saying):
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in conditions.items())
    assert saying in machine.set_up(f'[rules.a]\nblock = "b"\n{lines}')
    assert saying in machine.hookonce("sync", "--check", code=1).output
    assert saying in machine.hookonce("test", code=1).output


def test_doctor_finds_a_sound_rule_well_and_a_dead_one_broken(machine):
    machine.set_up(PNPM)
    machine.hookonce("doctor")
    machine.set_up(PNPM + 'tools = "read_file"')
    assert "pnpm cannot work as written" in machine.hookonce("doctor", code=1).output


def test_sync_says_what_an_agent_cannot_honour(machine):
    said = machine.set_up('[rules.deploy]\ncommand = "deploy"\nask = "Sure?"', "claude-code codex")
    assert "  Codex: deploy: It cannot ask, so it blocks until you run `hookonce allow`." in said
    assert "  Codex: deploy: It cannot ask" in machine.hookonce("sync").output  # also with nothing to write


def test_test_runs_the_examples_and_no_command(machine):
    examples = 'matches = ["touch made; npm install", "npm i"]\npasses = ["npm test", { cmd = "npm.cmd install" }]\n'
    machine.write("hookonce.toml", HEAD + PNPM + examples + '[rules.bare]\nwrite = "a"\nblock = "b"')
    report = machine.report("test", code=1)
    assert [(each["example"], each["shouldMatch"]) for each in report["failures"]] == [
        ("npm i", True),
        ('{"cmd": "npm.cmd install"}', False),
    ]
    assert (report["examples"], report["untried"], machine.path("made").exists()) == (4, ["bare"], False)
    assert "pnpm should match: npm i" in machine.hookonce("test", code=1).output


def test_check_names_the_rule_that_decided(machine):
    machine.set_up(PNPM)
    assert "pnpm" in machine.hookonce("check", "--shell", "npm install", "--expect", "block").output


def test_install_and_uninstall_leave_rules_alone(machine):
    machine.set_up(PNPM)
    before = machine.snapshot()
    machine.install("claude-code", "guard")
    machine.hookonce("uninstall", "guard")
    assert machine.snapshot() == before
