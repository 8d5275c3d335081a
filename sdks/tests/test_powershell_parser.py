"""`programs` against PowerShell's own parser, which only parses: no line is run."""

import json
import os
from pathlib import Path
from random import Random

import pytest

from codegen.tools import from_conda_forge, run_tool
from hookonce.shell import programs
from tests.shell_lines import labelled

ROUNDS = int(os.environ.get("SHELL_ROUNDS", "2000"))
# fmt: off
WORDS = [
    "a", "-b ", "--c", "c.d", "é", "=", "%", "a#", "\\", "..\\e", "1", "a>b", "[f]", "*", "+", "a@", "?", "-", ":",
    "''", "'a b'", "'$v'", "'\"'", "'it''s'", '""', '"a  b"', '"\'"', '"`$v"', '"a""b"', '"#;|&"', "'\n'", '"`t`""',
    "` ", "`'", "`;", "``", "`u{41}", "\u2018a b\u2019", "\u201cq\u201d", "@'\na 'b'\n'@", '@"\r\n"c"`n\r\n"@',
]
SHAPES = [
    "A; B", "A\nB", "A\r\nB", "S && S", "S || S", "S | S", "S |\n S", "S\n| S", "S &", "(S)", "$(A)", "@(A)", "& { A }",
    ". { A }", "$v = S", "$v += (S)", "[int]$v = S", "$a, $b = S", "S # p no\nB", "<# p no #> A", "S `\n a", "S 2>&1",
    "S > out", "S *>> out", 'p "a $(A) b"', "p a$(A)", "p (S).x", "p -n:(S)", "p a, (S)", "p @{ k = S }", "p { A }",
    'p @"\n$(S)\n"@', "if (S) { A } elseif (S) { B }\nelse { S }", "while (S) { A }", "do { A } until (S)",
    "for ($i = S; S; $i++) { A }", ":out foreach ($i in S) { A }", "switch -regex (S) { a { A } { S } { B } }",
    "try { A } catch [IO.IOException], [x] { B } finally { S }", "function f($a = (S)) { A }", "trap { A }",
    "function f { [CmdletBinding()] param([ValidateScript({ S })][string[]]$a) process { A } }", "return S",
    "(S) ? (S) : (S)", "$v ?? (S)", "-not (S) -and !(S)", "[Math]::Max((S), 1kb)", "$v.Where{ A }", "$v[(S)].a(1)",
    "1..2 | % { A }", "class C { [int]$a = (S); [void] M($b) { A } }", "[pscustomobject]@{ a = 1; 'b' = S }",
]
SOUP = [
    *WORDS, " ", " ", " ", " ", "\n", "\r", ";", " p ", " p ", " q ", "$v", "${v}", "$", "'", '"', "`", "$(", "(",
    ")", "{", "}", "@(", "@{", "@", ",", "#", "<#", "#>", "|", "&&", "&", ".", " . ", "::", "[", "]", "[int]", ">",
    "2>", " --% ", " -- ", " -eq ", "if (1) {", "else {", "return ", "!", "\u2013", "\u00a0", "(p)", "{p}", "$v=",
    "1e", "0x",
]
# fmt: on


def generated(chance, depth=3):
    def simple():
        words = ["".join(chance.choices(WORDS, k=chance.choice([1, 1, 2]))) for _ in range(chance.randint(0, 3))]
        return " ".join([chance.choice(["p", "q.exe", ".\\p", "& 'p q'", "p`q", "Get-P", "7p"]), *words])

    if depth == 0:
        return simple()
    fill = {"S": simple, "A": lambda: generated(chance, depth - 1), "B": lambda: generated(chance, depth - 1)}
    shape = chance.choice(SHAPES)
    is_slot = [letter in fill and not shape[index + 1 : index + 2].isalpha() for index, letter in enumerate(shape)]
    return "".join(fill[letter]() if slot else letter for letter, slot in zip(shape, is_slot))


def module_functions():
    files = [file.read_bytes() for file in sorted(from_conda_forge("powershell").rglob("*.psm1"))]
    texts = [data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8-sig", "replace") for data in files]
    return ["function " + each for text in texts for each in text.partition("# SIG #")[0].split("\nfunction ")[1:]]


@pytest.fixture
def compare(tmp_path):
    """Gives how many of the scripts are valid, and the scripts for each kind of disagreement."""

    def compare(scripts):
        (tmp_path / "in.json").write_text(json.dumps(scripts))
        reader = Path(__file__).with_name("powershell_commands.ps1")
        env = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        run_tool(
            "pwsh", "-NoProfile", "-File", reader, tmp_path / "in.json", tmp_path / "out.json", cwd=tmp_path, env=env
        )
        results = json.loads((tmp_path / "out.json").read_text("utf-8"))
        valid = [(script, commands) for script, commands in zip(scripts, results) if commands is not None]
        faults = {}
        for script, commands in valid:
            faults.setdefault(disagreement(script, commands), []).append(script)
        faults.pop(None, None)
        return len(valid), faults

    return compare


def disagreement(script, commands):
    found = programs(script, "powershell")
    for reason in [each.unknown for each in found if each.unknown and not each.argv]:
        return "unread" if "syntax error" in reason else "limit"
    ours = {each.argv[0].span[0]: each for each in found if each.argv and each.argv[0].span}
    # A block is followed in place of being listed, and a wrapper's program is an argument to PowerShell.
    theirs = [[(each["Item1"], each["Item2"]) for each in elements] for elements in commands]
    named = {elements[0][0]: [value for _, value in elements] for elements in theirs if elements[0][1]}
    # A block for another PowerShell is read again as text, which has no spans.
    if len(set(named) - set(ours)) > sum(each.span is None for each in found):
        return "missed"
    if not set(ours) <= {start for elements in theirs for start, _ in elements}:
        return "invented"
    for start in set(named) & set(ours):
        words = [value[1:] for value in named[start]]
        is_changed = any(word.startswith(("~", "cd")) or word == "--%" or "\0" in word for word in words)
        # `d:` changes the drive. To PowerShell a stray `>` is a command's whole name, and no command has it.
        is_changed |= words[0][1:] == ":" or words[0].lstrip("123456*").startswith(">")
        if all(named[start]) and not is_changed and ours[start].argv[1:] != words[1:]:
            return "words"
    return None


def test_the_labelled_lines(compare):
    lines = [
        line["command"] for line in labelled("windows_tuning", "windows_held_out") if line["shell"] == "powershell"
    ]
    valid, faults = compare(lines)
    assert (faults, valid > 0.95 * len(lines)) == ({}, True)


def test_the_functions_of_its_own_modules(compare):
    """Real code, by other authors. Each function goes alone, as following calls among them would reach the limits."""
    valid, faults = compare(module_functions())
    assert len(faults.pop("limit", [])) < valid / 50
    assert (faults, valid > 100) == ({}, True)


def test_generated_scripts(compare):
    valid, faults = compare([generated(Random(seed)) for seed in range(ROUNDS)])
    assert (faults, valid > ROUNDS / 3) == ({}, True)


def test_in_any_jumble_no_command_is_missed(compare):
    chances = map(Random, range(ROUNDS * 10))
    valid, faults = compare(["".join(each.choices(SOUP, k=each.randint(2, 8))) for each in chances])
    assert (faults.get("missed"), valid > ROUNDS) == (None, True)
    assert sum(map(len, faults.values())) < valid / 50
