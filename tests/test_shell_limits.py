"""Past a limit nothing passes in silence, and what is only long still passes. No line is run."""

import sys

import pytest

from hookonce.hooks import guard, rewrite, secrets
from hookonce.shell import programs
from tests.hook_calls import action_on, action_on_line, event_of, make_files


def words(count, form="w{}", between=" "):
    return between.join(form.format(number) for number in range(count))


MANY, LONG_FOLDER = words(256), "a/" * 110
PS_MANY = words(256, "'w{}'", ",")


@pytest.fixture
def project(tmp_path, own_home):
    return make_files(tmp_path / "project", ".env", ".git/HEAD")


def actions(hook, line, values, project, *options, tool="Bash"):
    return [action_on_line(hook, line.replace("WORD", value), project, *options, tool=tool) for value in values]


GUARD_LINES = {
    "loop": (f"for b in {MANY} WORD; do git push -d origin $b; done", "main", "ask"),
    "option": (f"for o in {MANY} WORD; do git reset $o; done", "--hard", "ask"),
    "inside a path": (f"for d in {MANY} WORD; do rm -rf build/$d; done", "../../../../../../../../srv", "ask"),
    "redirection": (f"for d in {MANY} WORD; do echo > $d; done", "/dev/sdz", "block"),
    "xargs": (f"printf '%s\\n' {MANY} WORD | xargs -I@ git push -d origin @", "main", "ask"),
    "product": (
        f"for a in {words(20)} ''; do for b in {words(20)} WORD; do git reset $a$b; done; done",
        "--hard",
        "ask",
    ),
    "combination": (
        f"for a in reset {words(9)}; do for b in {words(9)} WORD; do git $a $b; done; done",
        "--hard",
        "block",
    ),
    "eval": (f'for c in {MANY} "WORD"; do eval "echo $c"; done', "; git clean -f", "block"),
    "split": (f'for c in {MANY} "WORD"; do git $c; done', "reset --hard", "block"),
    "two splits": ('for a in "-C ." "-c a"; do for b in "a b" "WORD"; do git $a $b; done; done', "clean -f", "block"),
    "trimmed": (f"for b in {MANY} WORD.x; do git push -d origin ${{b%.x}}; done", "main", "ask"),
    "long item": (f"echo {LONG_FOLDER}WORD | xargs -I@ rm -rf b/@", "../" * 130 + "srv", "ask"),
    "names of find": (f"find . \\( {words(64, '-name w{} -o')} -name WORD \\) -delete", ".git", "block"),
    "filters": ("WORD /srv" + " | sort" * 8 + " | xargs rm", "find", "block"),
    "second source": ("{ ls a; WORD /srv; } | xargs rm", "find", "block"),
    "options of a shell": ("runner bash" + " -e" * 9 + " -c 'git WORD'", "clean -f", "block"),
    "inline scripts": ('python -c "' + "os.system('ls');" * 40 + "os.system('git WORD')\"", "clean -f", "ask"),
    "folders of a script": ("echo 'rm -rf x' > s; for d in a b c d WORD; do (cd $d; sh s); done", "/srv", "block"),
    "long script": (f"echo 'git WORD #{'a' * 100_000}' > s; echo ls >> s; sh s", "clean -f", "block"),
}
SECRETS_LINES = {
    "loop": (f"for f in {MANY} WORD; do cat $f; done", ".env", "ask"),
    "any program": (f"for f in {MANY} WORD; do viewer $f; done", ".env", "ask"),
    "redirection": (f"for f in {MANY} WORD; do echo > $f; done", ".env", "ask"),
    "folder": (f"for d in {MANY} WORD; do (cd $d; cat work); done", "~/.ssh", "ask"),
    "product": (f"for d in {words(20)}; do for f in {words(20)} WORD; do cat $d/$f; done; done", ".env", "ask"),
    "xargs": (f"printf '%s\\n' {MANY} WORD | xargs -I@ cat @", ".env", "ask"),
    "long item": (f"echo {LONG_FOLDER}WORD | xargs -I@ cat @", ".env", "ask"),
    "script": (f'for f in {MANY} WORD; do sh -c "cat $f"; done', ".env", "block"),
    "branches": ("f=WORD; " + words(260, "if a; then f=w{}; fi;") + " cat $f", ".env", "ask"),
}
POWERSHELL_LINES = {
    "loop": (guard, f"foreach ($b in {PS_MANY},'WORD') {{ git push -d origin $b }}", "main", "ask"),
    "names": (guard, f"gci -Force -Include {words(16, between=',')},WORD | rm -r", ".git", "block"),
    "tokens": (guard, "cmd /c 'for /f \"tokens=1-7\" %a in (x) do rd /s /q WORD'", "%g", "ask"),
    "long variable": (guard, f"cmd /v /c 'set {'v' * 130}=WORD& rd /s /q !{'v' * 130}!'", "..", "block"),
    "files": (secrets, f"foreach ($f in {PS_MANY},'WORD') {{ gc \"a/$f\" }}", ".env", "ask"),
    "filters": (secrets, f"gci -r -Include {words(16, between=',')},WORD | gc", ".env", "block"),
    "pipe": (secrets, "gci WORD" + " | sort" * 9 + " | gc", ".env", "block"),
    "long pattern": (secrets, f"gc a/{'*' * 260}WORD", "_rsa", "block"),
}


@pytest.mark.parametrize("name", GUARD_LINES)
def test_guard(project, name):
    line, harmful, expected = GUARD_LINES[name]
    harmless = "echo" if harmful == "find" else "topic"
    assert actions(guard, line, [harmless, harmful], project) == ["approve", expected]


def test_a_device_among_many_words_in_bash_on_windows():
    assert actions(guard, GUARD_LINES["redirection"][0], ["/dev/null", "/dev/sdz"], "C:\\app") == ["approve", "block"]


@pytest.mark.parametrize("name", SECRETS_LINES)
def test_secrets(project, name):
    line, harmful, expected = SECRETS_LINES[name]
    assert actions(secrets, line, ["notes", harmful], project) == ["approve", expected]


@pytest.mark.parametrize("name", POWERSHELL_LINES)
def test_powershell_and_cmd(name):
    hook, line, harmful, expected = POWERSHELL_LINES[name]
    assert actions(hook, line, ["topic", harmful], "C:\\work\\app", tool="PowerShell") == ["approve", expected]


@pytest.mark.parametrize(
    ("hook", "line"),
    [
        (guard, "find /srv" + " | sort" * 9 + " | xargs rm"),
        (guard, "tee " + "$(dirname " * 9 + "/dev/a/b/c/d/e/f/g/h/i" + ")" * 9 + "/sdz"),
        (guard, "python -c \"os.system('" + "eval " * 60 + "a')\""),
        (secrets, "eval " * 60 + "a; cat .e*"),
        (secrets, "echo " + "{1,2}" * 40 + "; cat .e*"),
        (secrets, f"for a in {MANY}; do for b in {MANY} x; do cat $a$b; done; done"),
    ],
    ids=range(6),
)
def test_where_it_gives_up_the_answer_is_that_for_the_unknown(project, hook, line):
    policies = [[], ["--unknown", "block"], ["--unknown", "approve"]]
    assert [action_on_line(hook, line, project, *each) for each in policies] == ["ask", "block", "approve"]


def test_what_is_certain_is_blocked_whatever_else_is_unknown(project):
    loop = f"for a in {MANY}; do for b in {MANY} x; do cat $a$b; WORD; done; done"
    assert actions(secrets, loop, ["cat .env"], project, "--unknown", "approve") == ["block"]
    assert actions(guard, loop, ["git reset --hard $b"], project, "--unknown", "approve") == ["block"]


def test_a_wrong_answer_for_the_unknown_is_refused():
    with pytest.raises(ValueError, match="--unknown takes"):
        secrets.validate({**secrets.OPTIONS, "--unknown": "yes"})


def test_a_long_range_may_have_a_protected_name(project):
    make_files(project, "vault500")
    reading, deleting = "cat WORD{1..1000}", "git push -d origin WORD{1..1000}"
    assert actions(secrets, reading, ["log", "vault"], project, "--protect", "vault500") == ["approve", "ask"]
    assert actions(guard, deleting, ["topic", "v"], project, "--protect", "v500") == ["approve", "ask"]


def test_every_match_of_a_pattern_counts(project, monkeypatch):
    matches = [f"{number}.txt" for number in range(1001)]
    monkeypatch.setattr("glob.iglob", lambda pattern: iter(matches))
    assert action_on_line(secrets, "cat *", project) == "approve"
    matches.append("z.key")
    assert action_on_line(secrets, "cat *", project) == "block"
    monkeypatch.setattr("hookonce.shell._limits.STEPS_TO_START", 1000)
    assert action_on_line(secrets, "cat *", project) == "ask"


@pytest.mark.parametrize(
    "line",
    [
        "for i in {1..1000}; do echo $i; done",
        'for i in {1..100000}; do curl localhost/$i > out/$i.txt; bash -c "cat log$i"; done',
        'for i in {1..200}; do for j in {1..200}; do cp a "b/$i-$j"; done; done',
        f"for f in {words(300)}; do cp $f $f.bak; mv $f ${{f%0}}.md; git add $f; done",
        f"for a in {MANY}; do for b in {MANY}; do echo $a$b; done; done",
    ],
    ids=range(5),
)
def test_a_long_harmless_loop_passes(project, line):
    assert [action_on_line(hook, line, project) for hook in (guard, secrets)] == ["approve", "approve"]


def test_a_word_keeps_the_choices_that_values_does_not_make():
    word = programs(f"for w in {MANY} x; do a $w; done")[0].argv[1]
    assert (word.values(), len(word.gaps[0].choices)) == ([word], 257)


def test_rewrite_asks_where_it_cannot_read_on(project):
    assert actions(rewrite, "eval " * 60 + "a; WORD ci", ["make", "npm"], project, "--rule", "npm=pnpm") == [
        "approve",
        "ask",
    ]


def calls_made(act):
    counts = [0]

    def count(*_):
        counts[0] += 1

    before = sys.getprofile()
    sys.setprofile(count)
    try:
        act()
    finally:
        sys.setprofile(before)
    return counts[0]


@pytest.mark.parametrize("hook", [guard, secrets])
@pytest.mark.parametrize(
    "arguments_of",
    [
        lambda size: {"command": words(size, "cat a{0} > b{0};")},
        lambda size: {"command": f"grep {words(size, '-e a{0} b{0}')}"},
        lambda size: {"command": f"for f in {words(size * 9)}; do cp $f $f.bak; done"},
        lambda size: {"steps": [{"cmd": f"cat a{number}", "path": f"b{number}"} for number in range(size)]},
    ],
    ids=["commands", "words", "loop", "tables"],
)
def test_the_work_is_linear(project, hook, arguments_of):
    small, large = (
        calls_made(lambda n=size: action_on(hook, "mcp__a__b", arguments_of(n), project)) for size in (30, 90)
    )
    assert large < 3.3 * small


def test_rewrite_looks_only_near_each_command(project):
    class Counted(str):
        letters = 0

        def __getitem__(self, place):
            Counted.letters += len(piece := super().__getitem__(place))
            return piece

    event = event_of("Bash", {"command": "a"}, project)
    event.commands = [Counted("npm ci; " * 200)]
    assert rewrite.handle(event, {"--rule": ["npm=pnpm"]})["input"] == {"command": "pnpm ci; " * 200}
    assert Counted.letters < 20 * len(event.commands[0])
