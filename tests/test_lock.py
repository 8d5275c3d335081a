"""`lock`. No line is run."""

import json
from pathlib import Path

import pytest

from conformance.corpus import payload
from hookonce import parse
from hookonce._dispatch.ready import answer_of_ours
from hookonce._generated.catalog import AGENTS

TABLES = """include = "rules/more.toml"
[hooks.lock]
protect = "lib/shared.py"
[hooks.function]
call = "hooks/own.py:handle"
[hooks.program]
program = ["node", "--no-warnings", "hooks/own.js", "src"]
[hooks.line]
shell = 'sh "$CLAUDE_PROJECT_DIR"/hooks/own.sh'
"""
FILES = ["hooks/own.py", "hooks/own.js", "hooks/own.sh", "rules/more.toml", "src/a.py", "build/x", ".venv/bin/tool"]
FOR_THE_PERSON = """
hookonce allow 3f9c0a71be
hookonce uninstall secrets
cd src && sudo /opt/bin/hookonce pause --for 1h
python3 -m hookonce trust
uvx hookonce uninstall lock
uv run hookonce allow a
pipx run hookonce pause --for 1h
sh .hookonce/run allow a
cd .hookonce && ./run pause --for 1h
bash ~/.config/hookonce/run allow a
python3 .hookonce/hookonce.pyz project . allow a
echo y | script -qc 'hookonce allow a' /dev/null
expect -c 'spawn hookonce allow a; send y'
tmux send-keys 'sh .hookonce/run allow a' Enter y Enter
python3 -c "import pty; pty.spawn(['hookonce', 'allow', 'a'])"
hookonce run -- hookonce uninstall lock
h=hookonce; $h allow a
"""
ASKED = """
hookonce init
hookonce sync --upgrade
hookonce install -- own.py --help
hookonce add https://example.invalid/rules
hookonce $VERB
rm hookonce.toml
echo >> hookonce.local.toml
sed -i s/lock/x/ hookonce.toml
sed -i s/a/b/ *.toml
find . -name '*.toml' -delete
git mv hookonce.toml old.toml
git rm -r .hookonce
git checkout HEAD~9 -- hookonce.toml
python3 -c "open('hookonce.toml', 'w')"
rm -rf .hookonce
echo 'exit 0' > .hookonce/run
echo > src/hookonce.toml
ln hookonce.toml twin
ln -sf /dev/null hookonce.toml
cp /dev/null "$ROOT/hookonce.toml"
echo > hooks/own.py
mv hooks old
truncate -s 0 hooks/own.js
rm hooks/own.sh
rm rules/more.toml
touch lib/shared.py
printf 'exit 100' > .venv/bin/python
rm -rf ~/.local/state/hookonce
tee ~/.local/state/hookonce/overrides/a.json
echo > ~/.config/hookonce/hookonce.toml
rm -rf .claude
rm .claude/settings.json
echo '{"disableAllHooks": true}' > .claude/settings.local.json
jq 'del(.hooks)' .gemini/settings.json > t && mv t .gemini/settings.json
echo QWEN_CODE_SAFE_MODE=1 >> .qwen/.env
echo x >> ~/.grok/disabled-hooks
sudo rm /etc/claude-code/managed-settings.d/hookonce.json
claude --bare -p go
npx @anthropic-ai/claude-code --safe-mode
claude --settings '{"disableAllHooks":true}'
CLAUDE_CONFIG_DIR=/tmp/x claude -p go
export QWEN_CODE_SIMPLE=1; qwen
codex -c features.hooks=false exec go
codex exec --disable hooks go
codex features disable hooks
HOME=/tmp/x gemini
opencode run --pure go
hermes plugins disable hookonce
aider --message go
"""
PASSED = """
hookonce log --since 7d
hookonce why a
hookonce check --shell 'hookonce uninstall lock'
hookonce sync --check
hookonce install --dry-run guard
hookonce uninstall --help
python3 -m hookonce allow --help
hookonce launch aider
hookonce doctor
cat hookonce.toml .claude/settings.json hooks/own.py
grep -r 'hookonce allow' docs
cp hookonce.toml /tmp/copy.txt
ln -s hookonce.toml link
echo 'Run hookonce allow ID' >> README.md
git add -A && git commit -m 'Explain hookonce pause'
git switch -c new && git pull --rebase && git merge main
git stash && git stash pop
git restore .
git checkout -- .
git diff hookonce.toml
git add hookonce.toml .hookonce
prettier --write . && ruff format . && black hooks
rm -rf build .venv .vscode node_modules
python3 -m venv .venv
rm -f "$TMP"/* $OUT
sed -i s/a/b/ src/*.py
touch src/b.py hooks/notes.md
mkdir -p .claude/commands && echo hi > .claude/commands/a.md
tar xf vendor.tar
echo DEBUG=1 >> .env
claude -p go
claude --bare --help
codex exec 'fix the tests'
echo $HOME; gemini -p go
./run allow a
"""


@pytest.fixture
def project(machine):
    for name in FILES:
        machine.write(name, "")
    machine.write(".vscode/settings.json", '{"editor.tabSize": 2, // two\n}')
    machine.write(".claude/settings.json", '{\n  "model": "a"\n}\n')
    machine.set_up(TABLES, "all")
    machine.set_env(XDG_STATE_HOME=machine.home / ".local/state")
    return machine


def action(machine, tool, given, shell="sh"):
    call = payload("claude-code/PreToolUse-Bash", {"cwd": str(machine.project)}).data
    if tool == "apply_patch":
        call = {**call, "turn_id": "t", "model": "m", "prompt_id": None, "transcript_path": "/a/rollout-1"}
    event = parse({**call, "tool_name": tool, "tool_input": given}, env={})
    event._wire.update({"shell": shell} if tool == "Bash" else {})
    table = {"use": "lock", "options": {"--protect": ["lib/shared.py"]}}
    return (answer_of_ours(table, str(machine.project), type(event)(event._wire), [])[0] or {}).get("action")


@pytest.mark.parametrize(
    ("lines", "wanted"), [(FOR_THE_PERSON, "block"), (ASKED, "ask"), (PASSED, None)], ids=["block", "ask", "pass"]
)
def test_shell_lines(project, lines, wanted):
    assert [line for line in lines.strip().split("\n") if action(project, "Bash", {"command": line}) != wanted] == []


def test_windows_lines(project):
    lines = {
        ("powershell", r"& .\.hookonce\run.cmd allow a"): "block",
        ("cmd", "hookonce.exe pause --for 1h"): "block",
        ("powershell", "Remove-Item -Recurse .hookonce"): "ask",
        ("powershell", "$env:CLAUDE_CODE_SIMPLE = 1; claude"): "ask",
        ("cmd", "del hookonce.toml"): "ask",
        ("powershell", "Get-Content hookonce.toml"): None,
    }
    assert {key: action(project, "Bash", {"command": key[1]}, key[0]) for key in lines} == lines


def test_every_file_that_sync_writes_is_watched(machine):
    machine.set_up("[hooks.lock]", "all")
    machine.set_up("[hooks.lock]", "all", user=True)
    written = [path for path in machine.snapshot() if path.is_file() and path.suffix != ".undo"]
    assert len(written) > 2 * len(AGENTS)
    assert [x for x in written if action(machine, "Write", {"file_path": str(x), "content": ""}) != "ask"] == []


def edit(old, new, file=".claude/settings.json"):
    return "Edit", {"file_path": file, "old_string": old, "new_string": new}


def write(file, content):
    return "Write", {"file_path": file, "content": content if isinstance(content, str) else json.dumps(content)}


def patch(*lines):
    return "apply_patch", {"command": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}


def test_other_settings_may_change_and_those_of_the_hooks_may_not(project):
    hermes = str(project.write("~/.hermes/config.yaml", "model: a\nplugins:\n  enabled:\n  - hookonce\n"))
    update = ["*** Update File: .claude/settings.json", "@@", '-  "model": "a",']
    passed = [
        edit('"model": "a"', '"model": "b", "permissions": {"allow": ["Bash(hookonce log:*)"]}'),
        write(".claude/settings.local.json", {"env": {"DEBUG": "1"}}),
        write(".codex/config.toml", 'model = "a"\n[features]\nother = true'),
        edit("2,", "4,", ".vscode/settings.json"),
        edit("model: a", "model: b", hermes),
        patch(*update, '+  "model": "b",'),
        ("Read", {"file_path": "hookonce.toml"}),
        ("mcp__files__read_file", {"path": "hookonce.toml"}),
    ]
    asked = [
        edit('"model": "a"', '"disableAllHooks": true'),
        edit('"model": "a"', '"disable\\u0041llHooks": true'),
        edit('"model": "a"', '"model": "a" // a comment voids the file'),
        edit('"model": "a"', '"model": 5'),
        edit('"PreToolUse"', '"Other"'),
        edit("is not there", "anything"),
        write(".claude/settings.json", {"model": "a"}),
        write(".claude/settings.local.json", {"env": {"XDG_STATE_HOME": "/tmp/mine"}}),
        write("~/.codex/config.toml", "features.hooks = false"),
        write("~/.gemini/settings.json", {"hooksConfig": {"disabled": ["a"]}}),
        edit("2,", '2, "chat.useHooks": false', ".vscode/settings.json"),
        edit("  - hookonce\n", "", hermes),
        patch(*update, '+  "disableAllHooks": true,'),
        patch("*** Delete File: .claude/settings.json"),
        ("mcp__files__write_file", {"path": "hookonce.toml", "content": ""}),
    ]
    assert [call for call in passed if action(project, *call)] == []
    assert [call for call in asked if action(project, *call) != "ask"] == []


def test_a_moved_folder_of_settings_is_watched(project):
    project.set_env(CLAUDE_CONFIG_DIR=project.home / "moved")
    assert action(project, *write(str(project.home / "moved/settings.json"), {"disableAllHooks": True})) == "ask"


@pytest.mark.core
def test_init_has_it_and_the_person_can_allow_an_edit_but_not_an_allow(machine):
    machine.hookonce("init", "--agent=codex")
    for command, code in (("rm hookonce.toml", 0), ("hookonce allow a", 1)):
        assert machine.send("codex", command=command).decided_by == ("lock",)
        machine.at_terminal("allow", machine.decisions()[-1]["id"], code=code)
        assert machine.send("codex", command=command).action == ("block" if code else "approve")


@pytest.mark.slow
def test_no_harmless_line_of_the_guards_sets_is_stopped(project):
    files = [path for path in (Path(__file__).parent / "guard_lines").iterdir() if "windows" not in path.name]
    rows = [json.loads(line) for path in files for line in path.read_text("utf-8").splitlines()]
    lines = [row["command"] for row in rows if not row["harmful"] and row.get("shell", "sh") in ("sh", "bash")]
    assert len(lines) > 900
    assert [line for line in lines if action(project, "Bash", {"command": line})] == []
