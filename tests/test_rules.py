"""What each condition of a rule holds for. No line is run."""

import json

import pytest

from conformance.corpus import payload
from hookonce import parse
from hookonce._dispatch.rules import answer_of_rules
from hookonce._project.rule_books import book_of
from hookonce._project.rule_checks import RuleChecker
from tests.projects import write_files
from tests.systems import windows_lacks

BLOCK, ASK, PASS = "block", "ask", None


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    files = {".git/HEAD": "ref: refs/heads/main\n", "db/migrations/1.sql": "", "src/a.py": "", "plans/q1.md": ""}
    write_files(tmp_path / "other", {".git/HEAD": "ref: refs/heads/fix\n"})
    return write_files(tmp_path / "project", files)


def answer(project, conditions, given, tool="Bash", shell=None):
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in conditions.items())
    book = book_of(RuleChecker("rules.toml", f'[rules.own]\nblock = "Why"\n{lines}'.encode()).rule_file())
    given = {"command": given} if isinstance(given, str) else given
    call = payload("claude-code/PreToolUse-Bash", {"cwd": str(project)}).data
    event = parse({**call, "tool_name": tool, "tool_input": given}, env={})
    event._wire.update({"shell": shell or "sh"} if tool == "Bash" else {})
    return answer_of_rules(book, str(project), type(event)(event._wire))[0] or {"action": None}


@pytest.mark.parametrize(
    ("command", "line", "expected"),
    [
        ("npm install", "npm install left-pad", BLOCK),
        ("npm install", "cd web && CI=1 sudo /usr/bin/npm --silent install", BLOCK),
        ("npm install", "bash -c 'npm --prefix web install'", BLOCK),
        ("npm install", "for verb in ci install; do npm $verb; done", BLOCK),
        ("npm install", "echo $(NPM.exe install)", BLOCK),
        ("npm install", "docker compose exec -T web npm install", BLOCK),
        ("npm install", "npm $VERB", ASK),
        ("npm install", "$(which npm) install", BLOCK),
        ("npm install", "$NPM install", ASK),
        ("npm install", "python -c \"import os; os.system('npm install')\"", ASK),
        ("npm install", "npm install 'never closed", ASK),
        ("npm install", "npm run install", PASS),
        ("npm install", "npm run $SCRIPT", PASS),
        ("npm install", "pnpm install", PASS),
        ("npm install", "echo npm install; grep 'npm install' README.md", PASS),
        ("npm i|install|add", "npm i", BLOCK),
        ("pip install", "python3.12 -m pip install a", BLOCK),
        ("pip install", "pip3 install a", BLOCK),
        ("git push --force|-f", "git -C x push origin main -uf", BLOCK),
        ("git push --force", "git push --forc", BLOCK),
        ("git push --force", "git push --force-with-lease", PASS),
        ("git push --force", "git commit -m push --force", PASS),
        ("git clean !-n|--dry-run", "git clean -fd $FLAGS", BLOCK),
        ("git clean !-n|--dry-run", "git clean -nd", PASS),
        ("rake !-D", "rake -d", BLOCK),
        ("terraform destroy", "docker run --rm -v .:/w hashicorp/terraform:1.9 destroy", BLOCK),
        ("rm -rf", "rm -f a -r", BLOCK),
        ("rm -rf", "rm -r a", PASS),
        ("git push * main", "git push origin main", BLOCK),
        ("git push * main", "git push origin fix", PASS),
        ("gcloud ** delete", "gcloud beta sql instances delete a", BLOCK),
        ("git stash $", "git stash -q", BLOCK),
        ("git stash $", "git stash list", PASS),
        ("curl -X DELETE", "curl -sXDELETE a", BLOCK),
        ("curl -X DELETE", "curl -X GET a", PASS),
        ("kubectl --context=prod*", "kubectl get pods --context prod-eu", BLOCK),
        ("kubectl --context=prod*", "kubectl get pods --context=dev", PASS),
        ("kubectl delete", "minikube kubectl -- delete ns a", BLOCK),
        ("deploy.sh", "bash scripts/deploy.sh", BLOCK),
    ],
)
def test_command(project, command, line, expected):
    assert answer(project, {"command": command}, line)["action"] == expected


@pytest.mark.parametrize(
    ("shell", "command", "line", "expected"),
    [
        ("powershell", "npm install", "Set-Location web; & 'C:\\Program Files\\nodejs\\npm.cmd' install", BLOCK),
        ("powershell", "npm install", "if ($true) { NPM Install }", BLOCK),
        ("powershell", "npm install", "npm $verb", ASK),
        ("powershell", "npm install", "Write-Host 'npm install'", PASS),
        ("powershell", "Remove-Item -Recurse", "rm -rec a", BLOCK),
        ("powershell", "Remove-Item -Recurse", "rm a", PASS),
        ("cmd", "npm install", "cd web && call n^pm.cmd install", BLOCK),
        ("cmd", "npm install", "npm %VERB%", ASK),
        ("cmd", "npm install", "rem npm install", PASS),
        ("sh", "npm install", "pwsh -Command 'npm install'", BLOCK),
    ],
)
def test_command_in_every_shell(project, shell, command, line, expected):
    assert answer(project, {"command": command}, line, shell=shell)["action"] == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("npm publish --dry-run", PASS),
        ("npm publish --tag next", PASS),
        ("npm publish --tag latest", BLOCK),
        ("npm publish --dry-run=false", BLOCK),
        ("npm publish $FLAGS", BLOCK),
        ("npm publish --dry-run=$DRY", BLOCK),
        ("npm publish --dry-run && npm publish", BLOCK),
        ("npm publish # --dry-run", BLOCK),
        ("for flag in --dry-run --quiet; do npm publish $flag; done", BLOCK),
    ],
)
def test_unless(project, line, expected):
    assert (
        answer(project, {"command": "npm publish", "unless": ["--dry-run", "--tag next"]}, line)["action"] == expected
    )


@pytest.mark.parametrize(
    ("conditions", "line", "expected"),
    [
        ({"input": "(?i)drop"}, "psql -c 'DROP it'", BLOCK),
        ({"input": "^drop"}, "psql <<E\nselect 1;\ndrop it\nE", BLOCK),
        ({"input": "drop"}, "echo drop | tr a b | psql", BLOCK),
        ({"input": "drop"}, "echo drop > a.sql; psql -f a.sql", BLOCK),
        ({"input": "drop"}, "echo drop; psql -l | grep drop", PASS),
        ({"input_from": "curl"}, 'psql -c "$(curl a)"', BLOCK),
        ({"input_from": "curl"}, "curl -o a.sql a && psql < a.sql", BLOCK),
        ({"input_from": "curl"}, "psql -l | curl -d @- a", PASS),
        ({"input_files": "*.dump"}, "gunzip < a.dump | psql", BLOCK),
        ({"input_files": "*.dump"}, "cat a.dump; psql", PASS),
    ],
)
def test_input(project, conditions, line, expected):
    assert answer(project, {"command": "psql", **conditions}, line)["action"] == expected


@pytest.mark.parametrize(
    ("conditions", "line", "expected"),
    [
        ({"write": "migrations/"}, "sed -i s/a/b/ db/migrations/1.sql", BLOCK),
        ({"write": "migrations/"}, "cd db && echo > migrations/2.sql", BLOCK),
        ({"write": "migrations/"}, "rm db/*/1.sql", BLOCK),
        ({"write": "migrations/"}, "mv db old", BLOCK),
        ({"write": "migrations/"}, "rm -r src", PASS),
        ({"write": "migrations/"}, "cp db/migrations/1.sql src/", PASS),
        ({"write": "migrations/"}, 'rm "$file"', PASS),
        ({"write": ["db/**", "!*.md"]}, "touch db/README.md", PASS),
        ({"write": "./src/a.py"}, "touch src/../src/a.py", BLOCK),
        ({"write": "/a.py"}, "touch src/a.py", PASS),
        ({"write": "~/.bashrc"}, "echo a >> ~/.bashrc", BLOCK),
        ({"delete": "*.sql"}, "echo > db/migrations/1.sql", PASS),
        ({"delete": "*.sql"}, "git rm db/migrations/1.sql", BLOCK),
        ({"read": "plans/"}, "head plans/q1.md", BLOCK),
        ({"read": "plans/"}, "ls plans", PASS),
        ({"write": "*.py", "text": "^breakpoint"}, "cat > src/b.py <<E\na\nbreakpoint()\nE", BLOCK),
        ({"write": "*.py", "text": "^breakpoint"}, "echo 'breakpoint()' > notes.md", PASS),
    ],
)
def test_files_in_a_command(project, conditions, line, expected):
    assert answer(project, conditions, line)["action"] == expected


@pytest.mark.parametrize(
    ("conditions", "tool", "given", "expected"),
    [
        ({"write": "migrations/"}, "Write", {"file_path": "db/migrations/2.sql", "content": ""}, BLOCK),
        ({"write": "migrations/"}, "Read", {"file_path": "db/migrations/1.sql"}, PASS),
        ({"write": "migrations/"}, "mcp__files__write_file", {"path": "db/migrations/1.sql", "content": ""}, BLOCK),
        ({"read": "plans/"}, "Read", {"file_path": "plans/q1.md"}, BLOCK),
        ({"text": "TODO$"}, "Edit", {"file_path": "a", "old_string": "a", "new_string": "TODO\r\nb"}, BLOCK),
        ({"text": "TODO$"}, "Edit", {"file_path": "a", "old_string": "TODO", "new_string": "b"}, PASS),
        ({"command": "npm install"}, "mcp__terminal__run", {"command": "npm install"}, BLOCK),
        ({"tools": "mcp:github/delete_*"}, "mcp__github__delete_repo", {}, BLOCK),
        ({"tools": "mcp:github/delete_*"}, "mcp__github__get_repo", {}, PASS),
        ({"tools": "read_file", "read": "plans/"}, "Bash", "cat plans/q1.md", PASS),
        ({"command": "ls", "agents": "codex"}, "Bash", "ls", PASS),
        ({"url": "example.com/admin"}, "WebFetch", {"url": "https://API.example.com:8443/a/../admin?x"}, BLOCK),
        ({"url": "example.com/admin"}, "WebFetch", {"url": "https://example.com/administration"}, PASS),
        ({"url": ["*", "!example.com"]}, "WebFetch", {"url": "https://example.com@example.org/"}, BLOCK),
        ({"url": ["*", "!example.com"]}, "Bash", "curl -o a.json https://docs.example.com", PASS),
        ({"url": "example.org"}, "Bash", "wget -q example.org/a", BLOCK),
    ],
)
def test_other_tools(project, conditions, tool, given, expected):
    assert answer(project, conditions, given, tool)["action"] == expected


@windows_lacks("symbolic links without a privilege")
def test_a_link_leads_to_the_file(project):
    (project / "link").symlink_to("db/migrations")
    assert answer(project, {"write": "migrations/"}, "touch link/2.sql")["action"] == BLOCK


@pytest.mark.parametrize(
    ("branch", "line", "expected"),
    [
        ("main", "git commit", BLOCK),
        (["*", "!main"], "git commit", PASS),
        ("main", "git switch -c fix && git commit", PASS),
        ("main", "git -C ../other commit", PASS),
        ("f*", "cd ../other && git commit", BLOCK),
    ],
)
def test_branch(project, branch, line, expected):
    assert answer(project, {"command": "git commit", "branch": branch}, line)["action"] == expected


def test_a_refusal_names_the_rule_the_deed_and_the_next_step(project):
    assert answer(project, {"write": "*.sql"}, "rm a.sql")["message"] == (
        "Rule own blocks deleting or moving a.sql: Why. "
        "Follow this rule, and do not work around it. If you cannot, tell the person."
    )


@pytest.mark.parametrize("conditions", [{"command": "npm install"}, {"write": "migrations/"}, {"url": "example.com"}])
@pytest.mark.slow
def test_past_a_limit_a_rule_asks(project, conditions):
    line = "eval " * 500 + "npm install example.com db/migrations/1.sql"
    assert answer(project, conditions, line)["action"] in (ASK, BLOCK)


@pytest.mark.parametrize("space", ["\t", "\u00a0", "\u3000"])
def test_any_space_parts_a_rules_words(project, space):
    assert answer(project, {"command": f"npm{space}install"}, "npm install")["action"] == BLOCK
