"""What `programs` makes of PowerShell and cmd. No line is run."""

import base64
import cProfile

import pytest

from hookonce.shell import programs

PROJECT = "C:\\Users\\dev\\project"
ENCODED = base64.b64encode("x 1".encode("utf-16-le")).decode()


def read(shell, script):
    return programs(script, shell, cwd=PROJECT, env={"UserProfile": "C:\\Users\\dev"})


def only(shell, script, name="x"):
    (program,) = [each for each in read(shell, script) if each.plain_name == name]
    return program


def both(powershell, cmd):
    rows = [("powershell", each) for each in powershell] + [("cmd", each) for each in cmd]
    return [(shell, *each) if isinstance(each, tuple) else (shell, each) for shell, each in rows]


@pytest.mark.parametrize(
    ("shell", "script"),
    both(
        [
            *("a | x 1 | b", "a; x 1", "a && x 1 || b", "a\r\nx `\r\n 1", "a\n  | x 1", "<# x 2 #> x 1 # x 3"),
            *("a (x 1)", 'a "b $(x 1)"', 'a @"\n$(x 1)\n"@', "a @{ b = x 1 }", "$v = @(x 1)", "a -b:(x 1)"),
            *('"$(x `"1`")"', "& x 1", "& 'C:\\a b\\X.EXE' 1", ". x 1", "$v = 'x'; & $v 1", "`x \u20181\u2019"),
            *("& { x 1 }", "$b = { x $args[0] }; & $b 1", "$b = { x 1 }", "1 | % { x $_ }", "(1).ForEach({ x $_ })"),
            *("if (a) { b } elseif (x 1) { c }", "foreach ($v in 1) { x $v }", "do { x 1 } while (a)"),
            *("try { a } catch [b] { x 1 }", "switch (1) { default { x $_ } }", "class A { B() { x 1 } }"),
            *("function f($a, $b) { x $b }; f -b 1", "function f { param($a = 1) x $a }; f", "sal y x; y 1"),
            *("iex 'x 1'", "'x 1' | Invoke-Expression", "& ([scriptblock]::Create('x 1'))", "$v = , 1; x @v"),
            *("start x -Args 1", "[Diagnostics.Process]::Start('x', '1')", "cmd /c 'a & x 1'", "cmd --% /c x 1"),
            *("pwsh -nop -c 'x 1'", "powershell x 1", "pwsh { x 1 }", f"pwsh -ec {ENCODED}", "'x 1' | pwsh -"),
            *("bash -c 'a; x 1'", "wsl -d a -- x 1", "wsl -e x 1", "sudo x 1", "npx x 1"),
        ],
        [
            *("a | x 1", "a & x 1", "a && x 1 || b", "(a & (x 1))", "@x 1", '"x" "1"', "^x ^\n1", ">out x 1"),
            *("if a==b (c) else x 1", "if not exist a x 1", "for %v in (1) do x %v", "for /f %v in ('x 1') do a"),
            *("set v=x 1\n%v%", "set v=a ^& x 1\n%v%", "call x 1", 'start "title" /b x 1', "X.CMD 1"),
            *('cmd /d /s /c "a & x 1"', "cmd/c x 1", 'powershell -Command "a; x 1"', f"powershell -enc {ENCODED}"),
            *('bash -c "a; x 1"', "wsl x 1", "echo x 1| cmd", 'forfiles /c "cmd /c x 1"', 'runas /user:a "x 1"'),
        ],
    ),
)
def test_a_command_is_found_wherever_it_is(shell, script):
    assert only(shell, script).argv[1:] == ["1"]
    assert not any(program.unknown for program in read(shell, script))


@pytest.mark.parametrize(
    ("shell", "script"),
    both(
        ["a x", "'x'", "a 'b; x'", 'a "`$(x)"', "a @'\n$(x)\n'@", "a # ; x", "a `; x", "a --% ; x", "@{ x = 1 }"],
        ["a x", 'a "b & x"', "a ^& x", "a ; x", "rem a & x", ":: x", "echo (x)", "for %x in (x) do a"],
    ),
)
def test_text_is_no_command(shell, script):
    assert [program for program in read(shell, script) if program.name == "x" or program.unknown] == []


@pytest.mark.parametrize(
    ("shell", "script", "reason"),
    both(
        [
            ("& $tool a", "name comes from $tool"),
            ("iex (a)", "name comes from $(a)"),
            ("pwsh -enc $v", "name comes from $v"),
            ("a | pwsh -", "pipe"),
            ("(" * 60 + "a" + ")" * 60, "nested too deeply"),
            ("$v = 'iex $v'; iex $v", "nested too deeply"),
            ("$v = 'ab'; " + "$v += $v; " * 60, "too much"),
            *[(text, "syntax error") for text in ["a '", 'a "$(', "a |", "(a", "a)", "if (a) b", "@'\na", "<# a"]],
        ],
        [
            ("%TOOL% a", "name comes from %TOOL%"),
            ("a | cmd", "pipe"),
            ("(" * 60 + "a" + ")" * 60, "nested too deeply"),
            ("set v=ab\n" + "set v=%v%%v%\n" * 60, "too much"),
            *[(text, "syntax error") for text in ["a |", "(a", "a >", "for %v in (a) b"]],
        ],
    ),
)
def test_it_says_what_it_cannot_know(shell, script, reason):
    assert any(reason in (program.unknown or "") for program in read(shell, script))


@pytest.mark.parametrize(
    ("shell", "script", "values"),
    both(
        [
            ("x ~\\a", ["C:\\Users\\dev\\a"]),
            ('x "$HOME\\a"', ["C:\\Users\\dev\\a"]),
            ("x ${ENV:userprofile}\\a", ["C:\\Users\\dev\\a"]),
            ("x --% %UserProfile%", ["C:\\Users\\dev"]),
            ("x $pwd.Path", [PROJECT]),
            ("x 'it''s'", ["it's"]),
            ('x "a`tb""`$"', ['a\tb"$']),
            ("$V = 'a'; x ($v + 'b')", ["ab"]),
            ("x ('{0}-{1}' -f 'a', 'b')", ["a-b"]),
            ("x ('a', 'b' -join '/')", ["a/b"]),
            ("x (Join-Path a b)", ["a\\b"]),
            ("x ([IO.Path]::Combine('a', 'D:\\b', 'c'))", ["D:\\b\\c"]),
            ("$t = @{ K = 'a' }; x $t.k", ["a"]),
            ("$v = if (c) { 'a' } else { 'b' }; x $v", ["a", "b"]),
            ("$v = 'a'; try { c } catch { $v = 'b' }; x $v", ["a", "b"]),
            ("$v = 'a'; function f { $script:v = 'b' }; f; x $v", ["a", "b"]),
            ("'a', 'b' | % { x $_\\c }", ["a\\c", "b\\c"]),
            ("$env:v = 'a'; cmd /c x %V%", ["a"]),
        ],
        [
            ("x %userprofile%\\a", ["C:\\Users\\dev\\a"]),
            ("x %CD%", [PROJECT]),
            ('set "v=a b"\nx "%v%"', ["a b"]),
            ("set v=ab\nx %v:b=c%", ["ac"]),
            ('x "a\\"b"', ['a"b']),
            ("for %v in (a,b) do x %v\\c", ["a\\c", "b\\c"]),
            ("set v=a\npwsh -c x $env:v", ["a"]),
        ],
    ),
)
def test_what_the_text_tells_is_filled_in(shell, script, values):
    word = only(shell, script).argv[1]
    assert sorted(word.values()) == values
    assert all(value.is_known for value in word.values())


@pytest.mark.parametrize(
    ("shell", "script"),
    both(
        [
            *("x $v", "x $env:V", "x (a)", "$v = 'a'; x ($v -replace 'a', 'b')", "$v = 1; $v++; x $v"),
            *("$v = 'a'; gci -OutVariable v; x $v", "$v = 'a'; rv v; x $v", "$v = @('a'); $v.Add('b'); x $v"),
            *("$v = 'a'; while (b) { x $v; $v = 'c' }", "$v = 'a'; b | % { x $v; $v = 'c' }"),
            *("$v = 'a'; pwsh -c 'x $v'", "$v = 'a'; function f($v) { x $v }"),
        ],
        ["x %v%", "x %1", "set v=a\nset /p v=\nx %v%", "set v=abc\nx %v:~1%", "for /f %v in ('a') do x %v"],
    ),
)
def test_what_only_a_run_tells_is_a_gap(shell, script):
    assert not all(value.is_known for value in only(shell, script).argv[1].values())


@pytest.mark.parametrize(
    ("shell", "script", "folder"),
    both(
        [
            ("cd a\\b; sl ..\\c; x", "C:/Users/dev/project/a/c"),
            ("cd; x", "C:/Users/dev"),
            ("cd..; x", "C:/Users/dev"),
            ("pushd D:\\a; pushd b; popd; x", "D:/a"),
            ("& { cd \\\\host\\share }; x", "//host/share"),
            ("pwsh -c 'cd D:\\'; x", "C:/Users/dev/project"),
            ("start x -WorkingDirectory D:\\a", "D:/a"),
            ("cd $v; x", "$v"),
        ],
        [
            ("cd a b & x", "C:/Users/dev/project/a b"),
            ("cd /d D:\\a && x", "D:/a"),
            ("pushd .. & popd & x", "C:/Users/dev/project"),
            ("cd .. | a & x", "C:/Users/dev/project"),
        ],
    ),
)
def test_the_folder_follows_cd(shell, script, folder):
    assert only(shell, script).folder == folder


def test_a_function_that_calls_itself_is_followed_once_more_with_nothing_known():
    calls = [each for each in read("powershell", "function f($p) { x $p; cd a; f b }; f 1") if each.name == "x"]
    assert [(each.argv[1].is_known, each.folder.is_known) for each in calls] == [(True, True), (False, False)]


@pytest.mark.core
def test_a_cmdlet_has_its_own_name_and_its_parameters_their_full_names():
    program = only("powershell", "RI a, b \u2013r -fo -ea 0 -Confirm:$false", "remove-item")
    options = program.options()
    assert (program.name, program.argv[0], program.shell) == ("Remove-Item", "RI", "powershell")
    assert sorted(options.given) == ["-ErrorAction", "-Force", "-Path", "-Recurse"]
    assert (options.value("-path").values(), options.has("-Confirm")) == (["a", "b"], False)


@pytest.mark.core
def test_the_options_of_cmd_start_with_a_slash():
    options = only("cmd", 'RD/S/q "a b" c', "rd").options()
    assert (list(options.given), options.operands) == (["/s", "/q"], ["a b", "c"])


@pytest.mark.parametrize(
    ("shell", "script", "expected"),
    [
        ("powershell", "x 2>&1 *>>'a b' 3>$null", [("2", ">&", "1", None), ("*", ">>", "a b", "write")]),
        ("cmd", '(x <in 2>&1) >"a b"', [("", ">", "a b", "write"), ("", "<", "in", "read"), ("2", ">&", "1", None)]),
    ],
)
def test_redirections(shell, script, expected):
    assert [
        (each.descriptor, each.operator, each.target, each.access) for each in only(shell, script).redirects
    ] == expected


def test_a_pipe_leads_to_the_programs_that_fill_it():
    (source,) = only("powershell", "a | sort | x").stdin.gaps[0].sources
    assert (source.name, source.stdin.gaps[0].sources[0].name) == ("Sort-Object", "a")


@pytest.mark.parametrize(
    ("shell", "unit"),
    both(
        [
            "a b; ",
            "a | ",
            "$v += 'a'; ",
            "$v = a $v; ",
            "cd a; ",
            "$v.a",
            "1 + ",
            "a, ",
            "{ a }; ",
            "function f { f; f }; f; ",
        ],
        ["a b & ", "a | ", "set v=%v%.\n", "cd a\n", "%a", "a || set v=b\n"],
    ),
)
@pytest.mark.slow
def test_the_work_grows_no_faster_than_the_text(shell, unit, monkeypatch):
    monkeypatch.setattr("hookonce.shell._limits.STEPS_TO_START", 0)

    def calls(script):
        profile = cProfile.Profile()
        profile.runcall(programs, script, shell)
        return sum(entry.callcount for entry in profile.getstats())

    programs(unit + "1", shell)  # loads the reader
    assert calls(unit * 400 + "1") < 4.5 * calls(unit * 100 + "1")
