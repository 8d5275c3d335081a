"""What `programs` makes of command lines. None of them is run."""

import cProfile

import pytest

from hookonce.shell import Options, Word, programs

PROJECT = "/home/dev/project"


def read(script):
    return programs(script, cwd=PROJECT, env={"HOME": "/home/dev"})


def only(script, name="x"):
    (program,) = [each for each in read(script) if each.name == name]
    return program


@pytest.mark.parametrize(
    "script",
    [
        "a | x 1 |& b",
        "a && x 1 || b; c & d",
        "(a; { x 1; })",
        "((a) | x 1)",
        "! time -p x 1",
        "coproc worker { x 1; }",
        "A=1 B=$(b) C[0]=2 x 1",
        'a "$(x 1)"',
        "a `b \\`x 1\\``",
        "a <(x 1)",
        "a > >(x 1)",
        "a ${v:-$(x 1)}",
        "a \"${v:-'$(x 1)'}\"",
        'a "$\\\n(x 1)"',
        "a $((1 + $(x 1)))",
        "a $( (x 1) )",
        "a $(case b in b) x 1;; esac)",
        "v=(a $(x 1))",
        "[[ -n $(x 1) && a =~ (#|b) ]]",
        "if a; then b; elif x 1; then c; else d; fi",
        "while a; do x 1; done",
        "until x 1\ndo a\ndone",
        "for v in $(x 1); do a; done",
        "for ((i = 0; i < 2; i++)); do x 1; done",
        "case $v in (a|b) c ;& *) x 1 ;; esac",
        'f() { x "$1"; }; f 1',
        "function f { x 1; }",
        "trap 'x 1' EXIT",
        "a <<E\n$(x 1)\nE",
        "a <<-E; b <<'F'\n\ttext\n\tE\n$(x 2)\nF\nx 1",
        "a $(b <<E\ntext\nE); x 1",
        "a <<E\nE\\\n\nx 1",
        "a # x 2\nx 1",
        "a#b; x \\\n 1",
        "'x' \"1\"",
        "\\x $'\\x31'",
        "{x,1}",
        "v='x 1'; $v",
        "$(echo x) 1",
        "$(which x) 1",
        "/usr/bin/x 1",
        "sudo -u root -E A=1 x 1",
        "env -i -u B - A=1 x 1",
        "env -S 'x 1'",
        "timeout -k 2 --signal=KILL 5 nice -n 3 nohup stdbuf -oL x 1",
        "command exec x 1",
        "time -f %e x 1",
        "flock -w 3 lock -c 'x 1'",
        "uv run --with b x 1",
        "echo 1 | xargs -n 1 -P4 x",
        "echo 1 | xargs -I % sh -c 'x %'",
        "parallel x ::: 1",
        "find . -exec a {} + -execdir x 1 \\;",
        "bash -euo pipefail -c 'x $1' name 1",
        "bash +e -lc \"sh -c 'x 1'\"",
        "ssh-agent x 1",
        "unheard-of --flag a -- /bin/bash -o pipefail -lc 'x 1'",
        "git bisect run sh -c 'x 1'",
        "su root -c 'x 1'",
        "ssh -p 22 host -t x 1",
        "watch -n 1 'a | x 1'",
        "git submodule foreach --recursive x 1",
        "eval 'x' '1'",
        "echo 'x 1' | sh",
        "printf '%s\\n' a 'x 1' | sudo bash -s",
        "cat <<E | bash\nx 1\nE",
        "bash <<< 'x 1'",
        "source /dev/stdin <<< 'x 1'",
        "(sudo() { a; }); sudo x 1",
        "BASH.exe -c 'x 1'",
        "pwsh -NoProfile -c 'a | % { x 1 }'",
        "cmd.exe //c 'a & x 1'",
    ],
)
def test_a_command_is_found_wherever_it_is(script):
    assert only(script).argv[1:] == ["1"]
    assert not any(program.unknown for program in read(script))


@pytest.mark.parametrize(
    "script",
    [
        "a x",
        "a 'b; x'",
        'a "\\$(x)"',
        "a <<'E'\n$(x)\nE",
        "a <<E\nx\nE",
        "a # ; x",
        "command -v x",
        "bash -n -c x",
        "bash x",
        "echo sh -c x",
        "docker exec a sh -c x",
        "case x in x) a;; esac",
        "for x in x; do a; done",
        "((x))",
    ],
)
def test_text_is_no_command(script):
    assert [program.name for program in read(script) if program.name == "x" or program.unknown] == []


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("$TOOL a", "name comes from $TOOL"),
        ("/bin/r? a", "name comes from /bin/r?"),
        ('eval "$(a)"', "name comes from $(a)"),
        ('bash -c "$LINE"', "name comes from $LINE"),
        ("a | xargs -I{} {} b", "name comes from {}"),
        ("a | sudo bash", "pipe"),
        ("a > >(sh)", "pipe"),
        ("bash < <(a)", "pipe"),
        (". <(a)", "output of <(a)"),
        ("f() { f; }; f", "nested too deeply"),
        ("(" * 60 + "a" + " )" * 60, "nested too deeply"),
        ("eval " * 60 + "a", "nested too deeply"),
        ("a " + "{1,2}" * 40, "too much"),
        ("v=ab; " + "v=$v$v; " * 60, "too much"),
        *[(text, "syntax error") for text in ["a '", 'a "', "a `", "a $(", "a ${", "a |", "a &&", "(a", "a)", "fi"]],
        *[(text, "syntax error") for text in ["if a; then b", "{ a }", "a >", "; a", "a;;", "[[ a", "sh -c 'a ('"]],
    ],
)
def test_it_says_what_it_cannot_know(script, reason):
    assert any(reason in (program.unknown or "") for program in read(script))


def test_the_lines_before_a_syntax_error_still_count():
    assert [program.argv for program in read("x 1\na (")] == [["x", "1"], []]


@pytest.mark.parametrize(
    ("script", "values"),
    [
        ("x ~/a", ["/home/dev/a"]),
        ("x '~'/a", ["~/a"]),
        ("x of=~/a", ["of=/home/dev/a"]),
        ('x "$(cd .. && pwd)"', ["/home/dev"]),
        ("v=a; (v=b); v=c b; v=d | b; x $v", ["a"]),
        ("v=a/; x ${v%/}", ["a"]),
        ("v=; x ${v:-b}", ["b"]),
        ("for v in a b; do x $v/c; done", ["a/c", "b/c"]),
        ("if a; then v=a; else v=b; fi; x $v", ["a", "b"]),
        ("v=a; [ -d b ] && v=b; x $v", ["a", "b"]),
        ("v=a; b || v=b; x $v", ["a", "b"]),
        ("v=a; case $1 in b) v=b;; esac; x $v", ["a", "b"]),
        ("v=a; f() { local v=b; }; f; x $v", ["a"]),
        ("export v=a; sh -c 'x $v'", ["a"]),
        ("v=a sh -c 'x $v'", ["a"]),
        ("trap 'x $v' EXIT; v=a", ["a"]),
        ("set -- a b; shift; x $1", ["b"]),
    ],
)
def test_what_the_text_tells_is_filled_in(script, values):
    word = only(script).argv[1]
    assert sorted(word.values()) == values
    assert all(value.is_known for value in word.values())


@pytest.mark.parametrize(
    "script",
    [
        "x $v",
        "x ~other",
        "v=a; sh -c 'x $v'",
        "v=a; read v; x $v",
        "v=a; unset v; x $v",
        "v=a; printf -v v b; x $v",
        "v=a; v[0]=b; x $v",
        "v=1; ((v++)); x $v",
        "v=a; x ${v/a/b}",
        "v=a:b; IFS=:; x $v",
        "v=a; while b; do x $v; v=c; done",
        "v=a; w=a; while b; do x $v; v=$w; w=c; done",
        "if a; then v=b; fi; x $v",
        "x $(test -d a && echo b)",
        "f() { x $2; }; f $v b",
        'sh -c "x $v"',
    ],
)
def test_what_only_a_run_tells_is_a_gap(script):
    assert not all(value.is_known for value in only(script).argv[1].values())


def test_a_gap_leads_to_the_programs_that_fill_it():
    gap, rest = only('v=$(a | sudo b 2>/dev/null); bash -c "x $v/c"').argv[1].parts
    (source,) = gap.sources
    assert (source.argv, source.wrapper.name, rest) == (["b"], "sudo", "/c")
    assert [program.name for program in source.stdin.gaps[0].sources] == ["a"]


@pytest.mark.parametrize(
    ("script", "folder"),
    [
        ("cd a/b && cd ../c; x", f"{PROJECT}/a/c"),
        ("cd; x", "/home/dev"),
        ("(cd /a); cd /b | c; x", PROJECT),
        ("cd /a; cd /b; cd -; x", "/a"),
        ("pushd /a; pushd /b; popd; x", "/a"),
        ("cd /a || exit 1; x", "/a"),
        ("env -C /a x", "/a"),
        ("PWD=/a; x", PROJECT),
        ("for v in a b; do cd $v; c; cd ..; done; x", PROJECT),
        ("for v in a b; do x; cd ..; done", "$PWD"),
        ('cd "$v"; cd a; x', "$v/a"),
        ("ssh host x", "~remote"),
    ],
)
def test_the_folder_follows_cd(script, folder):
    assert only(script).folder == folder


def test_the_folder_is_relative_without_cwd_and_has_slashes_on_windows():
    assert programs("cd a; x")[1].folder == "a"
    assert programs("cd ../b; x", cwd="C:\\work\\a")[1].folder == "C:/work/b"


def test_redirections_include_those_around_the_command():
    redirects = only("{ sudo x <in 2>&1 3<<<text &>>'a b'; } >out").redirects
    assert [(each.descriptor, each.operator, each.target, each.access) for each in redirects] == [
        ("", ">", "out", "write"),
        ("", "<", "in", "read"),
        ("2", ">&", "1", None),
        ("3", "<<<", "text", None),
        ("", "&>>", "a b", "write"),
    ]


@pytest.mark.parametrize("script", ["> file", "v=$(< file)", "[[ a ]] > file"])
def test_a_redirection_needs_no_command(script):
    assert [(each.argv, each.redirects[0].target, each.unknown) for each in read(script)] == [([], "file", None)]


def test_spans_point_into_the_script():
    script = "é && A=1 sudo 'x' 1 >out # c\nb `c  2` $(d); sh -c e"
    texts = [each.span and script[slice(*each.span)] for each in read(script)]
    assert texts == ["é", "A=1 sudo 'x' 1 >out", "'x' 1", "c  2", "d", "b `c  2` $(d)", "sh -c e", None]
    assert script[slice(*only(script).argv[0].span)] == "'x'"


def test_options_are_read_the_usual_way():
    options = only("x -fr a --rec -ofile --name b --size=$v -- -z").options("-o --name")
    assert options.given == {"-f": "", "-r": "", "--rec": "", "-o": "file", "--name": "b", "--size": "$v"}
    assert options.operands == ["a", "-z"]
    assert (options.has("--recursive"), options.has("-R --force")) == (True, False)
    assert not options.value("--size").is_known
    assert Options([Word("a"), Word("-b")], in_front=True).operands == ["a", "-b"]


@pytest.mark.parametrize(
    "unit",
    [
        "a b; ",
        "a | ",
        "v=$v.; ",
        "v=$(a $v); ",
        "cd a; ",
        "a <<E ",
        "{a",
        "((a '(') ); ",
        "a || v=$v.; ",
        "f() { f; f; }; ",
    ],
)
def test_the_work_grows_no_faster_than_the_text(unit, monkeypatch):
    monkeypatch.setattr("hookonce.shell._limits.STEPS_TO_START", 0)

    def calls(script):
        profile = cProfile.Profile()
        profile.runcall(programs, script)
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(unit * 400 + "a") < 4.5 * calls(unit * 100 + "a")
