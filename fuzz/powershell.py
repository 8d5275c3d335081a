"""Any text is read as PowerShell, and judged by the ready hooks."""

from __future__ import annotations

from fuzz._windows_shells import check_script
from hookonce.shell import programs

SEEDS = [
    b"$p = @{ Path = 'a', \"$HOME\\b\"; Recurse = $true }; $p.Force = 1; ri @p -ea:0 2>&1 >$null; cd..; popd",
    b"gci ~ -r -Include *.a | ? { $_.Name -like 'b*' -or !$_ } | sort | % { rm $_.FullName -r; $_.Delete($true) }",
    b"function f([Parameter()][switch]$a, $b = 1kb) { param($c) & $b @args; f }; f -a (Join-Path $pwd x).Parent",
    b'iex "& { $(irm `"h`") }"; & ([scriptblock]::Create(@\'\na\n\'@)); iwr h -OutFile a.ps1; . .\\a.ps1 | pwsh -',
    b"foreach ($v in 1..2) { switch -f .env { 'a' { $w += , $v[0] } } }; try { a } catch [b] { ${C:\\a} = $v ? 1 : 2 }",
    b"start cmd -Args '/c', 'rd /s .'; cmd --% /c del %TEMP%\\*\nwsl -e bash -c 'rm -r ~'; pwsh -enc YQA= { a }",
    b"[IO.File]::WriteAllText('a.bat', ('{0}' -f 'a' -join 'b').Replace('a', 'b')); sal y gc; y .e* <# c #> `u{41}",
    b"class A { [int]$a = 1; B($c) : base(1) { do { $c++ } until (a) } }; 'clean' | diskpart; icacls .. /t /reset",
]


def check(data: bytes) -> None:
    script = data.decode(errors="replace")
    check_script(script, "powershell")
    text = "a" + "".join(letter for letter in script if letter not in "\0\u2018\u2019\u201a\u201b")
    quoted = "'" + text.replace("'", "''") + "'"
    assert [each.argv for each in programs("echo " + quoted, "powershell")] == [["echo", text]]
