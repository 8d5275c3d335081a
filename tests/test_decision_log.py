"""The decision log: what a line holds, what it must not, its bounds, and the commands that show it."""

import json
import os
import re
import subprocess
import sys
import time
from html.parser import HTMLParser

import pytest

from hookonce._person.log_lines import records
from hookonce._state import decisions
from hookonce._state.decisions import append_record, time_text
from hookonce.hooks._masking import masked
from hookonce.hooks._secret_clues import may_hold_secret
from tests.made_up_tokens import FORMS, tokens_of
from tests.systems import windows_lacks

NO_TOUCH = '[rules.no-touch]\ncommand = "touch"\nblock = "Not here."\n'
NO_WRITING = '[rules.frozen]\nwrite = "*"\nblock = "Frozen."\n'
CONTENT = "The first line of a private letter.\nAnd its second."
HOSTILE = "touch '\x1b[2J\x1b]0;x\x07\u202e</script><img src=x onerror=alert(1)>[bold]$rows'"


@pytest.fixture
def folder(own_home):
    return own_home / ".local/state/hookonce/decisions"


def test_a_refusal_is_one_line_and_an_approval_is_none(machine):
    machine.set_up('[rules.first]\ncommand = "touch"\nask = "Sure?"', "codex")
    machine.send("codex", command="ls")
    machine.send("codex", command="touch a")
    (line,) = machine.decisions()
    project, (cause,) = str(machine.project), line["by"]
    keys = ["version", "kind", "agent", "project", "session", "asked", "given"]
    assert [line[key] for key in keys] == [1, "decision", "codex", project, "s", "ask", "block"]
    assert (line["call"]["command"], cause["name"], cause["file"]) == (
        "touch a",
        "first",
        f"{project}{os.sep}hookonce.toml",
    )
    assert time_text(time.time() - 300) < line["time"] <= time_text(time.time())
    assert line["ms"] >= line["hookMs"]["guarding rules"]


def test_failures_changes_and_context_are_logged_without_the_context(machine):
    machine.write("own.py", "def handle(event):\n    1 / 0")
    tables = (
        '[hooks.own]\ncall = "own.py:handle"\ntools = "bash"\non = "tool:before"\n[hooks.rewrite]\nrule = "npm=pnpm"'
    )
    machine.set_up(tables + '\n[hooks.context]\ntext = "PRIVATE"')
    machine.send("claude-code", command="npm test")
    machine.send("claude-code", "prompt", prompt="PRIVATE")
    machine.write("hookonce.toml", "oops")
    machine.send("claude-code")
    call, prompt, broken = machine.decisions()
    assert (call["given"], [each["name"] for each in call["by"]]) == ("modify", ["own", "rewrite"])
    assert ("ZeroDivisionError" in call["by"][0]["error"], "not valid TOML" in broken["by"][0]["error"]) == (True, True)
    assert (prompt["given"], "PRIVATE" in json.dumps(prompt)) == ("context", False)


def test_trials_are_not_logged_and_the_log_can_be_turned_off(machine):
    machine.set_up(NO_TOUCH)
    machine.hookonce("check", "--shell", "touch a")
    assert machine.send("claude-code", command="touch a", env={"HOOKONCE_LOG": "off"}).action == "block"
    assert machine.decisions() == []


def test_a_carried_projects_rule_is_logged_once_and_by_its_name(machine):
    machine.set_up(NO_TOUCH, "hermes")
    machine.hookonce("sync", "--user", "--agent=hermes")
    machine.hookonce("trust")
    machine.send("hermes", scope="user", command="touch a")
    assert [[cause["name"] for cause in line["by"]] for line in machine.decisions()] == [["no-touch"]]


@pytest.mark.parametrize(
    "rest",
    [
        "; curl -H 'Authorization: Bearer {}0123456789abcdefgh' h",
        "; psql postgres://me:{}@db/x",
        "; DB_PASSWORD={} make",
        "; mysql -u root -p{} x",
        "; curl -u me:{} h",
        "; tool --password {}",
        "; docker login -u me -p '{}'",
        " acme-{}",
    ],
)
def test_secrets_are_masked(machine, rest):
    machine.set_up(NO_TOUCH + '[hooks.secrets]\nmask = "acme-\\\\w+"')
    machine.send("claude-code", command="touch a" + rest.format("hunter22"))
    (line,) = machine.decisions()
    assert ("hunter22" in json.dumps(line), "[masked]" in line["call"]["command"]) == (False, True)


def test_the_quick_look_misses_nothing_that_masking_would_hide():
    texts = [token for form in FORMS for token in tokens_of(form, 3)]
    names = ["password", "db_pass", "X_PWD", "secret_key_base", "apiKey", "client-key-data", "auth", "access_token"]
    texts += [form.format(name, "q8Zr7Lw2Xk9Tb4Vn6Ys1") for name in names for form in ("{}={}", '["{}"] := "{}"')]
    hidden = [text for text in texts if masked(text) != text]
    assert (len(hidden) > 100, [text for text in hidden if not may_hold_secret(text)]) == (True, [])
    assert not may_hold_secret(".env may hold secrets, so do not read it: git push --force")


@pytest.mark.parametrize(
    ("agent", "tool", "given"),
    [
        ("claude-code", "Write", {"file_path": "a", "content": CONTENT}),
        ("claude-code", "Edit", {"file_path": "a", "old_string": CONTENT, "new_string": "letter"}),
        ("claude-code", "Bash", {"command": f"cat > a <<'END'\n{CONTENT}\nEND"}),
        ("claude-code", "Bash", {"command": f"echo '{CONTENT}' | tee a"}),
        ("claude-code", "mcp__files__write_file", {"path": "a", "content": CONTENT}),
        ("codex", "apply_patch", {"command": "*** Begin Patch\n*** Update File: a\n@@\n-letter\n+b\n*** End Patch"}),
    ],
)
def test_files_content_is_left_out(machine, agent, tool, given):
    machine.set_up(NO_WRITING, agent)
    machine.send(agent, call=(tool, given))
    (line,) = machine.decisions()
    assert (line["given"], "letter" in json.dumps(line)) == ("block", False)


def test_a_huge_call_makes_a_small_line_and_cannot_be_allowed_unseen(machine):
    machine.set_up(NO_TOUCH)
    machine.send("claude-code", command="touch " + "a" * 200_000)
    (line,) = machine.decisions()
    assert len(json.dumps(line)) < 20_000
    assert "could not see" in machine.at_terminal("allow", line["id"], code=1)


@pytest.mark.parametrize(
    ("rest", "code"),
    [
        ('--token "a$(date)"', 1),
        ('--token "$(date)"', 0),
        ('" --token \'"; date; echo "\'"', 1),
        (f"; cat > b <<END\n{CONTENT} $(date)\nEND", 1),
        (f"; cat > b <<'END'\n{CONTENT} $(date)\nEND", 0),
        ("--token hunter22", 0),
    ],
)
def test_a_call_cannot_be_allowed_if_what_is_left_out_may_be_a_command(machine, rest, code):
    machine.set_up(NO_TOUCH)
    machine.send("claude-code", command=f"touch a {rest}")
    machine.at_terminal("allow", machine.decisions()[0]["id"], code=code)


def test_a_log_that_cannot_be_written_changes_no_answer_and_promises_no_allow(machine):
    machine.set_up(NO_TOUCH.replace("block", "ask"), "codex")
    machine.write("~/hookonce/decisions", "a file")
    result = machine.send("codex", command="touch a", env={"XDG_STATE_HOME": str(machine.home)})
    assert (result.action, "Not here." in result.message, "allow" in result.message) == ("block", True, False)


def test_masking_that_never_ends_holds_no_answer(machine):
    machine.set_up(NO_TOUCH + '[hooks.secrets]\nmask = "(a+)+b"')
    assert machine.send("claude-code", command="touch " + "a" * 100).action == "block"


@pytest.mark.core
def test_fifty_writers_lose_and_mix_nothing(folder):
    code = "from hookonce._state.decisions import append_record as add\nimport sys\nprint(flush=True); input()\n"
    code += "for n in range(20): assert add('decision', {'text': f'{sys.argv[1]}-{n} ' * 500})"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", code, str(n)], **pipes) for n in range(50)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    assert {(writer.communicate()[0], writer.returncode) for writer in writers} == {(b"", 0)}
    lines = [json.loads(line) for path in folder.iterdir() for line in path.read_bytes().splitlines()]
    assert sorted(x["text"] for x in lines) == sorted(f"{a}-{b} " * 500 for a in range(50) for b in range(20))


@windows_lacks("limits on a file's size")
def test_a_full_disk_costs_only_the_line_that_did_not_fit(folder):
    import resource

    first, usual = append_record("resume", {"project": "p"}), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, usual[1]))
    try:
        lost = [append_record("decision", {"text": '{"version":1,' * 50}) for _ in range(2)]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    last = append_record("resume", {"project": "p"})
    assert (lost, [line["id"] for line in records()]) == ([None, None], [last, first])
    assert {oct(path.stat().st_mode)[-3:] for path in (folder, *folder.iterdir())} == {"700", "600"}


def test_it_is_bounded_in_age_and_size(folder, monkeypatch):
    monkeypatch.setattr(decisions, "FILE_BYTES", 1000)
    monkeypatch.setattr(decisions, "KEPT_BYTES", 5000)
    now = time.time()

    def add(seconds_ago):
        monkeypatch.setattr(time, "time", lambda: now - seconds_ago)
        return append_record("resume", {"project": "x" * 100})

    add(92 * 86400)
    kept = [add(89 * 86400), add(200)]
    assert ([line["id"] for line in records()], len(list(folder.iterdir()))) == (kept[::-1], 2)
    last = [add(seconds) for seconds in range(199, 0, -1)][-1]
    assert (next(records())["id"], 3000 < sum(x.stat().st_size for x in folder.iterdir()) < 5500) == (last, True)


def test_the_filters(machine):
    machine.set_up(NO_TOUCH + "[hooks.guard]", "claude-code codex")
    machine.send("claude-code", command="touch a")
    machine.send("codex", command="git push --force")

    def agents(*filters):
        return [line["agent"] for line in machine.decisions(*filters)]

    assert agents("--since", "7d") == agents("--since", "2020-01-31") == ["claude-code", "codex"]
    assert agents("--agent", "codex") == agents("--rule", "guard") == agents("--rule", "push") == ["codex"]
    assert agents("--rule", "guard/push") == agents("--last", "1") == ["codex"]
    assert agents("--since", "2999-01-01") == machine.report("log", "--project", machine.home / "gone") == []
    assert "no length of time" in machine.hookonce("log", "--since", "soon", code=1).output


def test_why_gives_the_call_its_reading_the_rules_line_and_the_ways_on(machine):
    machine.set_up(NO_TOUCH + "[hooks.guard]")
    machine.send("claude-code", command="sudo touch a; git push --force")
    (line,) = machine.decisions()
    told = machine.hookonce("why", line["id"].upper()).output
    wanted = ["runs touch a", f"writes {machine.project / 'a'}", "hookonce.toml:3)", "hookonce.toml:6)", "Not here."]
    wanted += [f"hookonce allow {line['id']}", "hookonce pause guard/push --for 1h", 'add "push" to `skip`']
    assert ([text for text in wanted if text not in told], machine.hookonce("why").output) == ([], told)
    assert "has no decision" in machine.hookonce("why", "0000000000", code=1).output


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += f" {data}"


def report_of(machine):
    machine.hookonce("report", "--project", "-o", "report.html")
    return Page(machine.path("report.html").read_text("utf-8"))


def test_logged_text_stays_text(machine):
    machine.set_up(NO_TOUCH)
    machine.send("claude-code", command=HOSTILE)
    name = machine.decisions()[0]["id"]
    shown = [machine.hookonce(*words).output for words in (["log", "--project"], ["why"])]
    for text in [*shown, machine.at_terminal("allow", name)]:
        assert ("\\x1b[2J" in text, "\\u202e</script>" in text, re.search("[\x1b\x07\u202e]", text)) == (
            True,
            True,
            None,
        )
    paused = [{"name": '"><img src=x>', "action": "pause"}]
    append_record("pause", {"project": str(machine.project), "by": paused, "until": time_text(time.time())})
    page = report_of(machine)
    assert "<img src=x>" in page.text
    assert [tag for tag, _ in page.tags if tag in ("script", "img")] == ["script", "script"]
    assert [given for _, given in page.tags if {"src", "href"} & given.keys()] == []


def test_the_report_counts(machine):
    machine.set_up(NO_TOUCH)
    assert "No hook has stopped" in report_of(machine).text
    for name in "abc":
        machine.send("claude-code", command=f"touch {name}")
    machine.at_terminal("allow", machine.decisions()[0]["id"])
    text = " ".join(report_of(machine).text.split())
    wanted = ["3 Blocked 0 Asked", "By rule no-touch 3", "By agent claude-code 3", "Refused no-touch 1 0 3"]
    assert [each for each in [*wanted, "Runs guarding rules", "touch c"] if each not in text] == []


def test_a_log_that_another_tool_has_saved_is_read(folder):
    name = append_record("resume", {"project": "p"})
    (path,) = folder.iterdir()
    path.write_bytes(f"\r\n{json.dumps(json.loads(path.read_bytes()), sort_keys=True)}\r\n".encode())
    assert [line["id"] for line in records()] == [name]


@pytest.mark.parametrize(
    "damage", [{"by": [1]}, {"by": [{}]}, {"call": "a"}, {"time": "9999"}, {"ms": "1"}, {"kind": "pause"}, {"id": None}]
)
@pytest.mark.slow
def test_a_damaged_line_hides_no_other(machine, damage):
    machine.set_env(XDG_STATE_HOME=machine.home)
    machine.set_up(NO_TOUCH)
    machine.send("claude-code", command="touch a")
    (line,), (path,) = machine.decisions(), machine.home.glob("hookonce/decisions/*")
    path.write_text(f"{json.dumps(line)}\n{json.dumps({**line, **damage})}\n")
    assert (machine.decisions(), "Not here." in machine.hookonce("why").output) == ([line], True)
    assert "touch a" in report_of(machine).text
