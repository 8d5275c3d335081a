"""PowerShell's commands: their aliases, and how arguments bind to their parameters."""

from __future__ import annotations

from hookonce.shell._model import Word
from hookonce.shell._windows_tools._programs import NamedOptions, WindowsProgram

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookonce.shell._model import Options, Program

# `curl`, `wget` and `sc` are programs in PowerShell 7 and aliases in 5.1. They are taken for the programs.
ALIASES_OF = {
    "Add-Content": "ac",
    "Clear-Content": "clc",
    "Clear-Item": "cli",
    "Clear-Variable": "clv",
    "Compare-Object": "compare diff",
    "Convert-Path": "cvpa",
    "Copy-Item": "copy cp cpi",
    "Export-Csv": "epcsv",
    "ForEach-Object": "% foreach",
    "Format-Custom": "fc",
    "Format-Hex": "fhx",
    "Format-List": "fl",
    "Format-Table": "ft",
    "Format-Wide": "fw",
    "Get-ChildItem": "dir gci ls",
    "Get-Command": "gcm",
    "Get-Content": "cat gc type",
    "Get-Item": "gi",
    "Get-ItemProperty": "gp",
    "Get-Location": "gl pwd",
    "Get-Member": "gm",
    "Get-Process": "gps ps",
    "Get-Unique": "gu",
    "Get-Variable": "gv",
    "Group-Object": "group",
    "Import-Csv": "ipcsv",
    "Import-Module": "ipmo",
    "Invoke-Command": "icm",
    "Invoke-Expression": "iex",
    "Invoke-Item": "ii",
    "Invoke-RestMethod": "irm",
    "Invoke-WebRequest": "iwr",
    "Measure-Object": "measure",
    "Move-Item": "mi move mv",
    "New-Alias": "nal",
    "New-Item": "ni",
    "New-PSDrive": "mount ndr",
    "New-Variable": "nv",
    "Out-Host": "oh",
    "Pop-Location": "popd",
    "Push-Location": "pushd",
    "Remove-Item": "del erase rd ri rm rmdir",
    "Remove-Variable": "rv",
    "Rename-Item": "ren rni",
    "Resolve-Path": "rvpa",
    "Select-Object": "select",
    "Select-String": "sls",
    "Set-Alias": "sal",
    "Set-Item": "si",
    "Set-Location": "cd chdir sl",
    "Set-Variable": "set sv",
    "Sort-Object": "sort",
    "Start-Job": "sajb",
    "Start-Process": "saps start",
    "Start-Sleep": "sleep",
    "Stop-Process": "kill spps",
    "Tee-Object": "tee",
    "Where-Object": "? where",
    "Write-Output": "echo write",
    "mkdir": "md",
}
LITERAL = "LiteralPath|PSPath|LP"
ITEMS = f"{LITERAL} Filter Include Exclude Force! Credential"
REQUEST = (
    "Uri / OutFile InFile Method Body Form Headers ContentType UserAgent Credential Proxy WebSession UseBasicParsing! "
    "PassThru! Resume! SkipCertificateCheck! SkipHttpErrorCheck! UseDefaultCredentials!"
)
NEW_ITEM = "Path / Name ItemType|Type Value|Target Force! Credential"
# Before the slash, those that bind by position. `!` marks a switch, and `~` one that the file system adds.
SIGNATURES = {
    "Add-Content": f"Path Value / {ITEMS} PassThru! NoNewline!~ Encoding~ AsByteStream!~",
    "Clear-Content": f"Path / {ITEMS}",
    "Compress-Archive": "Path DestinationPath / LiteralPath|PSPath CompressionLevel Update! Force! PassThru!",
    "Convert-Path": f"Path / {LITERAL} Force!",
    "Copy-Item": f"Path Destination / {ITEMS} Container! Recurse! PassThru!",
    "ForEach-Object": "Process / InputObject Begin End MemberName ArgumentList|Args Parallel ThrottleLimit AsJob!",
    "Format-Hex": f"Path / {LITERAL} InputObject Encoding Count Offset Raw!",
    "Get-ChildItem": f"Path Filter / {LITERAL} Include Exclude Recurse|s|r! Depth Force! Name! Attributes~ "
    "FollowSymlink!~ Directory|ad!~ File|af!~ Hidden|ah|h!~ ReadOnly|ar!~ System|as!~",
    "Get-Command": "Name / Module CommandType|Type All! Syntax!",
    "Get-Content": f"Path / {ITEMS} ReadCount TotalCount|First|Head Tail|Last Delimiter~ Wait!~ Raw!~ Encoding~ "
    "AsByteStream!~",
    "Get-Item": f"Path / {ITEMS}",
    "Import-Csv": f"Path Delimiter / {LITERAL} UseCulture! Header Encoding",
    "Invoke-Expression": "Command /",
    "Invoke-Item": f"Path / {LITERAL} Filter Include Exclude Credential",
    "Invoke-RestMethod": REQUEST,
    "Invoke-WebRequest": REQUEST,
    "Join-Path": "Path|PSPath ChildPath AdditionalChildPath / Resolve! Credential",
    "Move-Item": f"Path Destination / {ITEMS} PassThru!",
    "New-Alias": "Name Value / Description Option PassThru! Scope Force!",
    "New-Item": NEW_ITEM,
    "New-Object": "TypeName ArgumentList|Args / ComObject Strict! Property",
    "New-Variable": "Name Value / Description Option Force! PassThru! Scope",
    "Out-File": f"FilePath|Path Encoding / {LITERAL} Append! Force! NoClobber! Width NoNewline! InputObject",
    "Push-Location": f"Path / {LITERAL} PassThru! StackName",
    "Remove-Item": f"Path / {ITEMS} Recurse!",
    "Rename-Item": f"Path NewName / {LITERAL} Force! PassThru! Credential",
    "Resolve-Path": f"Path / {LITERAL} Relative! Force! Credential",
    "Select-Object": "Property / InputObject ExcludeProperty ExpandProperty Unique! Last First Skip SkipLast Index",
    "Select-String": f"Pattern Path / {LITERAL} InputObject Raw! SimpleMatch! CaseSensitive! Quiet! List! NoEmphasis! "
    "Include Exclude NotMatch! AllMatches! Encoding Context",
    "Set-Acl": "Path AclObject / LiteralPath|PSPath InputObject Filter Include Exclude Passthru!",
    "Set-Alias": "Name Value / Description Option PassThru! Scope Force!",
    "Set-Content": f"Path Value / {ITEMS} PassThru! NoNewline!~ Encoding~ AsByteStream!~",
    "Set-Item": f"Path Value / {ITEMS} PassThru!",
    "Set-Location": f"Path / {LITERAL} PassThru! StackName",
    "Set-Variable": "Name Value / Description Option Force! PassThru! Scope",
    "Split-Path": f"Path / {LITERAL} Qualifier! NoQualifier! Parent! Leaf! LeafBase! Extension! Resolve! IsAbsolute!",
    "Start-BitsTransfer": "Source Destination / Asynchronous!",
    "Start-Process": "FilePath|PSPath|Path ArgumentList|Args / Credential|RunAs WorkingDirectory LoadUserProfile|Lup! "
    "NoNewWindow|nnw! PassThru! RedirectStandardError|RSE RedirectStandardInput|RSI RedirectStandardOutput|RSO Verb "
    "WindowStyle Wait! UseNewEnvironment! Environment",
    "Tee-Object": f"FilePath|Path / {LITERAL} InputObject Append! Encoding Variable",
    "Test-Path": f"Path / {LITERAL} Filter Include Exclude PathType|Type IsValid!",
    "Write-Output": "InputObject / NoEnumerate!",
    "mkdir": NEW_ITEM,
}
ANY_SIGNATURE = "/ Force! Recurse! PassThru! ArgumentList|Args"
COMMON_PARAMETERS = (
    "WhatIf|wi! Confirm|cf! Verbose|vb! Debug|db! ErrorAction|ea WarningAction|wa InformationAction|infa "
    "ProgressAction|proga ErrorVariable|ev WarningVariable|wv InformationVariable|iv OutVariable|ov OutBuffer|ob "
    "PipelineVariable|pv"
)
# fmt: off
VERBS = {
    "add", "clear", "compare", "compress", "convert", "convertfrom", "convertto", "copy", "disable", "enable", "expand",
    "export", "find", "foreach", "format", "get", "group", "import", "initialize", "install", "invoke", "join",
    "measure", "mount", "move", "new", "out", "pop", "push", "read", "receive", "register", "remove", "rename", "reset",
    "resize", "resolve", "restart", "select", "send", "set", "sort", "split", "start", "stop", "tee", "test", "unblock",
    "uninstall", "update", "wait", "where", "write",
}
# fmt: on
CMDLET_NAMES = {
    **{name.lower(): name for name in [*SIGNATURES, *ALIASES_OF]},
    **{alias: name for name, aliases in ALIASES_OF.items() for alias in aliases.split()},
}


class Parameter(Word):
    """A name such as `-Force`, as against text that looks like one. After a `:` the next word is its value."""


class Method(Word):
    """What a .NET call has for `argv[0]`: `[IO.File]::Delete`, or `.Delete` with the object as its `stdin`."""


class Parameters(NamedOptions):
    """`given` has each by its full name, also if it was bound by position. `operands` are all that had no name."""

    def __init__(self, signature: str, arguments: Sequence[Word]) -> None:
        super().__init__()
        declared = signature.replace("/", "").split()
        # An abbreviation goes to the command's own parameters first.
        groups = [[each for each in declared if "~" not in each], COMMON_PARAMETERS.split(), declared]
        index = 0
        while index < len(arguments):
            word, after = arguments[index], arguments[index + 1 : index + 2]
            index += 1
            if not isinstance(word, Parameter):
                self.operands.append(word)
                continue
            # What a known command does not declare is an error. It is kept, and takes no value.
            entry = _entry_for(word[1:].rstrip(":").lower(), groups) or word[1:] + "!" * (signature != ANY_SIGNATURE)
            name, is_switch = _full_name(entry), "!" in entry
            has_value = bool(after) and (word.endswith(":") or not (is_switch or isinstance(after[0], Parameter)))
            value = after[0] if has_value else Word()
            index += has_value
            if not (is_switch and has_value and value in ("False", "0", "")):
                self.given[name] = Word() if is_switch and value == "True" else value
        taken = {*self.given, *(["-Path", "-FilePath"] if "-LiteralPath" in self.given else [])}
        free = [name for name in map(_full_name, signature.partition("/")[0].split()) if name not in taken]
        self.given.update(zip(free, self.operands))


def _full_name(entry: str) -> str:
    return "-" + entry.partition("|")[0].rstrip("!~:")


def _entry_for(written: str, groups: list[list[str]]) -> str | None:
    spelled = [[(entry, entry.lower().rstrip("!~").split("|")) for entry in group] for group in groups]
    exact = [entry for group in spelled for entry, names in group if written in names]
    if exact:
        return exact[0]
    for group in spelled:
        fitting = [entry for entry, names in group if any(name.startswith(written) for name in names)]
        if fitting:
            return fitting[0] if len(fitting) == 1 else None
    return None


class PowerShellProgram(WindowsProgram):
    shell = "powershell"
    is_cmdlet = False

    def _name_of(self, word: Word) -> str:
        if isinstance(word, Method):
            owner, colons, member = word.rpartition("::")
            name = "[" + owner.lstrip("[").rpartition(".")[2] + colons + member if colons else member
            return name if word.is_known else ""
        module, _, last = word.rpartition("\\")
        verb, dash, noun = last.lower().partition("-")
        is_bare = not module or module.lower().startswith("microsoft.powershell.")
        self.is_cmdlet = is_bare and (last.lower() in CMDLET_NAMES or (verb in VERBS and bool(dash) and noun.isalnum()))
        return CMDLET_NAMES.get(last.lower(), last) if self.is_cmdlet else super()._name_of(word)

    def options(self, with_value: str = "") -> Options:
        if self.is_cmdlet:
            return Parameters(SIGNATURES.get(self.name, ANY_SIGNATURE), self.argv[1:])
        return super().options(with_value)


def is_cmdlet(program: Program) -> bool:
    return isinstance(program, PowerShellProgram) and program.is_cmdlet
