"""The command of an entry: it finds the launcher, in each shell that an agent may use. docs/formats.md explains it.

No word of the person's stands in it, and nothing that depends on the hooks: Codex skips an entry that has changed.
"""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path, PurePath

from hookonce._core.dialect import GATES
from hookonce._generated.catalog import Agent
from hookonce._install.places import ManagedScope, Scope
from hookonce._project import FILE_NAME

# Every agent with hook commands takes this for a block before a tool, given its `fail_closed` and `refusal_stdout`.
REFUSING_EXIT = 2
LAST_LINE = "exit /b"  # of run.cmd, in every build
CONFLICT = "<<<<<<<"  # a syntax error, at which cmd gives up with a code that may not refuse
UNREACHED = "hookonce: cmd cannot work in a network folder. Map it to a drive, and start the agent there."
OURS = re.compile(r"hookonce[/\\]run(\.cmd)?(?![\w.-])")
PLAIN = re.compile(r"[\w/.~-]+", re.ASCII)


def entry_forms(agent: Agent, scope: Scope, event: str, seconds: int) -> dict[str, str]:
    """By their names in the agents' data."""
    entry = _Entry(agent, scope, event, seconds)
    sh, powershell = entry.for_sh(), entry.for_powershell()
    forms = {
        "$sh": f"sh -c {shlex.quote(sh)}",
        "$sh_or_refusal": f"sh -c {shlex.quote(sh)}" + f" || exit {REFUSING_EXIT}" * (event in GATES),
        "$powershell": powershell,
        "$sourced": f". {entry.launcher} {entry.arguments}",
        # sh expands the first word to nothing, and PowerShell takes what is quoted in it for code, up to the `#`.
        "$sh_or_powershell": f"${{hookonce_on_windows+'}};{powershell}#'}} eval {shlex.quote(sh)}",
        # cmd takes all up to the `&` for a variable's value, and sh all after the `#` for a comment.
        "$sh_or_cmd": f"set hookonce_on_posix=;{sh} #&{entry.for_cmd()}",
    }
    if isinstance(scope, ManagedScope):
        # A project's settings may change PATH.
        own = dict.fromkeys(["$sh", "$sh_or_powershell", "$sh_or_cmd", "$sourced"], f"/bin/{forms['$sh']}")
        return forms if scope.system == "windows" else {**forms, **own}
    if not scope.is_project and not PLAIN.fullmatch(shell_word(scope.own_folder)):
        # No quoting suits two shells. Such a path is of this machine anyway.
        line = powershell if os.name == "nt" else forms["$sh"]
        forms.update(
            {"$sh_or_powershell": line, "$sourced": line, "$sh_or_cmd": entry.for_cmd() if os.name == "nt" else line}
        )
    return forms


def shell_word(path: PurePath) -> str:
    """From `~` where it can be, so that it holds when the home moves. A pure path is another machine's."""
    is_at_home = isinstance(path, Path) and path.is_relative_to(Path.home())
    inside = path.relative_to(Path.home()).as_posix() if is_at_home else None
    word = f"~/{shlex.quote(inside)}" if inside else shlex.quote(path.as_posix())
    # Ending the quotes after each `$` hides it from the agents that expand variables themselves.
    return word.replace("$", "$''")


class _Entry:
    def __init__(self, agent: Agent, scope: Scope, event: str, seconds: int) -> None:
        self._scope = scope
        self._variable = agent.config.entry.project_variable
        self._may_start_in_subfolder = agent.config.entry.may_start_in_subfolder
        self._code = REFUSING_EXIT if event in GATES else 0
        self._refusal = agent.config.entry.refusal_stdout if event in GATES else None
        self._folder = "./.hookonce" if scope.is_project else shell_word(scope.folder_in_use.parent) + "/hookonce"
        self._file = FILE_NAME if scope.is_project else f"{self._folder}/{FILE_NAME}"
        self._told = f"hookonce: the launcher is missing or damaged. Run hookonce sync{scope.flag}"
        self.launcher = f"{self._folder}/run"
        self.arguments = f"{agent.id} {event} {seconds}"

    def for_sh(self) -> str:
        """It has no `&&`, `|` or quote that cmd would cut it at. The trap is for a launcher that does not answer."""
        is_set_up = f"[ -f {self.launcher} -o -f {self._file} ]"
        if self._scope.is_project:
            start = f'cd "${{{self._variable}:-.}}"; ' if self._variable else ""
            is_top = "[ -e .git -o . -ef .. ]"
            finding = f"{start}until {is_set_up}; do if {is_top}; then exit 0; elif ! cd -P ..; then break; fi; done"
        else:
            finding = f"if ! {is_set_up}; then exit 0; fi"
        printing = f"echo {shlex.quote(self._refusal)}; " if self._refusal else ""
        failing = f"broken() {{ {printing}echo {self._told} >&2; exit {self._code}; }}; trap broken 0"
        return f"{finding}; {failing}; set -- {self.arguments}; . {self.launcher}"

    def for_powershell(self) -> str:
        """It has no single quote, and no variable: some agents expand those, or skip an entry for one that is unset."""
        folder = self._folder
        if not PLAIN.fullmatch(folder):
            folder = re.sub(r"[^\w/:.-]", r"`\g<0>", self._scope.folder_in_use.as_posix()).replace("$", '$""')
        launcher, file = f"{folder}/run.cmd", FILE_NAME if self._scope.is_project else f"{folder}/{FILE_NAME}"
        is_absent = f"!(Test-Path {launcher}) -and !(Test-Path {file})"
        printing = '"{}";'.format(self._refusal.replace('"', '`"')) if self._refusal else ""
        refusing = f'{printing}[Console]::Error.WriteLine("{self._told}");exit {self._code}'
        if self._scope.is_project:
            start = (
                f"if(Test-Path env:{self._variable}){{cd -LiteralPath (gc env:{self._variable})}};"
                if self._variable
                else ""
            )
            at_top = "if((Test-Path .git) -or !(gi -Force .).Parent){exit 0}"
            finding = f"{start}while({is_absent}){{{at_top};cd ..}}"
        else:
            finding = f"if({is_absent}){{exit 0}}"
        # A launcher that is cut off would end with 0, and one that cannot start leaves no code.
        is_whole = f'(gc {launcher} -Tail 1 -ea 0) -eq "{LAST_LINE}" -and !((gc {launcher}) -like "{CONFLICT}*")'
        code = "(gv LASTEXITCODE -ValueOnly -ea 0)"
        return (
            f"{finding};if({is_whole}){{& {launcher} {self.arguments};if({code} -in 0..3){{exit {code}}}}};{refusing}"
        )

    def for_cmd(self) -> str:
        """It has no quote, which Qwen Code would spoil. The agents that use cmd start a hook in the project's root.

        A sound launcher ends cmd itself, so what follows it is for one that is damaged.
        """
        if self._scope.is_project:
            launcher, file = r".hookonce\run.cmd", FILE_NAME
            # Started in a network folder, cmd goes to Windows's own, where the project would seem to have no hooks.
            start = rf"(if exist System32\cmd.exe (echo {UNREACHED} 1>&2&exit {self._code}))"
            start += rf"&(if not exist {file} if exist ..\{file} cd ..)" * self._may_start_in_subfolder
        else:
            launcher, file = r"hookonce\run.cmd", rf"hookonce\{FILE_NAME}"
            above = self._scope.folder_in_use.parent
            path = re.sub(r"[&^()]", r"^\g<0>", str(above))
            if PLAIN.fullmatch(shell_word(above)):
                path = shell_word(above).replace("~", "%USERPROFILE:&=^&%", 1)
            # Only `cd` takes a path with spaces and no quotes. The launcher goes back.
            start = "set hookonce_from=%CD:&=^&%&cd /d " + path.replace("/", "\\") + "||exit 0"
        refusing = f"echo {self._told} 1>&2&exit {self._code}"
        mark = CONFLICT.replace("<", "^<")
        checking = f"(for %m in ({mark}) do for /f %w in ({launcher}) do if %w==%m ({refusing}))"
        running = f"(if exist {launcher} ({checking}&{launcher} {self.arguments}) else if not exist {file} exit 0)"
        # Without `echo off`, a damaged launcher's lines would reach the model as context.
        return f"echo off&{start}&{running}&{refusing}"
