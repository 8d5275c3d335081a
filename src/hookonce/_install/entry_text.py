"""The command of an entry: it finds the launcher, in each shell that an agent may use. docs/formats.md explains it.

No word of the person's stands in it, and nothing that depends on the hooks: Codex skips an entry that has changed.
"""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from hookonce._core.dialect import GATES
from hookonce._generated.catalog import Agent
from hookonce._install.places import Scope
from hookonce._project import FILE_NAME

# Every agent with hook commands takes this for a block before a tool, given its fail-closed setting.
REFUSING_EXIT = 2
OURS = re.compile(r"hookonce[/\\]run(\.cmd)?(?![\w.-])")
PLAIN = re.compile(r"[\w/.~-]+", re.ASCII)


def entry_forms(agent: Agent, scope: Scope, event: str, seconds: int) -> dict[str, str]:
    """By their names in the agents' data."""
    entry = _Entry(agent, scope, event, seconds)
    sh, powershell = entry.for_sh(), entry.for_powershell()
    forms = {
        "$sh": f"sh -c {shlex.quote(sh)}",
        "$powershell": powershell,
        "$sourced": f". {entry.launcher} {entry.arguments}",
        # sh expands the first word to nothing, and PowerShell takes what is quoted in it for code, up to the `#`.
        "$sh_or_powershell": f"${{hookonce_on_windows+'}};{powershell}#'}} eval {shlex.quote(sh)}",
        # cmd takes all up to the `&` for a variable's value, and sh all after the `#` for a comment.
        "$sh_or_cmd": f"set hookonce_on_posix=;{sh} #&{entry.for_cmd()}",
    }
    if not scope.is_project and not PLAIN.fullmatch(shell_word(scope.own_folder)):
        # No quoting suits two shells. Such a path is of this machine anyway.
        own = powershell if os.name == "nt" else forms["$sh"]
        forms.update(
            {"$sh_or_powershell": own, "$sourced": own, "$sh_or_cmd": entry.for_cmd() if os.name == "nt" else own}
        )
    return forms


def shell_word(path: Path) -> str:
    """From `~` where it can be, so that it holds when the home moves."""
    inside = path.relative_to(Path.home()).as_posix() if path.is_relative_to(Path.home()) else None
    word = f"~/{shlex.quote(inside)}" if inside else shlex.quote(path.as_posix())
    # Ending the quotes after each `$` hides it from the agents that expand variables themselves.
    return word.replace("$", "$''")


class _Entry:
    def __init__(self, agent: Agent, scope: Scope, event: str, seconds: int) -> None:
        self._scope = scope
        self._variable = agent.config.entry.project_variable
        self._code = REFUSING_EXIT if event in GATES else 0
        self._folder = "./.hookonce" if scope.is_project else shell_word(scope.own_folder.parent) + "/hookonce"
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
        failing = f"broken() {{ echo {self._told} >&2; exit {self._code}; }}; trap broken 0"
        return f"{finding}; {failing}; set -- {self.arguments}; . {self.launcher}"

    def for_powershell(self) -> str:
        """It has no single quote, and no variable: some agents expand those, or skip an entry for one that is unset."""
        folder = self._folder
        if not PLAIN.fullmatch(folder):
            folder = re.sub(r"[^\w/:.-]", r"`\g<0>", self._scope.own_folder.as_posix())
        launcher, file = f"{folder}/run.cmd", FILE_NAME if self._scope.is_project else f"{folder}/{FILE_NAME}"
        failing = f'if(Test-Path {file}){{[Console]::Error.WriteLine("{self._told}");exit {self._code}}}'
        if self._scope.is_project:
            start = (
                f"if(Test-Path env:{self._variable}){{cd -LiteralPath (gc env:{self._variable})}};"
                if self._variable
                else ""
            )
            at_top = "if((Test-Path .git) -or !(gi -Force .).Parent){exit 0}"
            finding = f"{start}while(!(Test-Path {launcher})){{{failing};{at_top};cd ..}}"
        else:
            finding = f"if(!(Test-Path {launcher})){{{failing};exit 0}}"
        return f"{finding};& {launcher} {self.arguments};exit (gv LASTEXITCODE -ValueOnly)"

    def for_cmd(self) -> str:
        """It has no quote, which Qwen Code would spoil. The agents that use cmd start a hook in the project's root."""
        start, launcher = "", r".hookonce\run.cmd"
        if not self._scope.is_project:  # Only `cd` takes a path with spaces and no quotes.
            above = shell_word(self._scope.own_folder.parent)
            above = (
                above.replace("~", "%USERPROFILE%", 1) if PLAIN.fullmatch(above) else str(self._scope.own_folder.parent)
            )
            start, launcher = "cd /d " + above.replace("/", "\\") + "&", r".\hookonce\run.cmd"
        file = FILE_NAME if self._scope.is_project else rf"hookonce\{FILE_NAME}"
        failing = f"if exist {file} (echo {self._told} 1>&2&exit {self._code}) else (exit 0)"
        return f"{start}if exist {launcher} ({launcher} {self.arguments}) else {failing}"
