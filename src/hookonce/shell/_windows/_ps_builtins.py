"""What the simplest cmdlets, properties and .NET methods give, and what they do to the variables and the folder."""

from __future__ import annotations

from hookonce.shell._expand import BREAK, GAP
from hookonce.shell._model import Word
from hookonce.shell._windows._process import ENV
from hookonce.shell._windows._ps_state import PsState, array_of, items_of, text_of, variable_key
from hookonce.shell._windows_tools._programs import on_its_drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._model import Options, Program

OWN_PATH = ("fullname", "path", "pspath", "providerpath", "source")
PARENT_PATH = ("parent", "directory", "directoryname", "psparentpath")
PATH_OBJECTS = ("directoryinfo", "fileinfo")
SILENT_CMDLETS = (
    "out-null",
    "write-host",
    "write-error",
    "write-warning",
    "write-verbose",
    "remove-item",
    "start-sleep",
)
# What `[Environment]::GetFolderPath` knows: a variable, and a folder under it.
SPECIAL_FOLDERS = {
    "applicationdata": ("APPDATA", ""),
    "desktop": ("USERPROFILE", "\\Desktop"),
    "localapplicationdata": ("LOCALAPPDATA", ""),
    "mydocuments": ("USERPROFILE", "\\Documents"),
    "userprofile": ("USERPROFILE", ""),
}


class PsBuiltins(PsState):
    def _property(self, written: str, value: str, name: str) -> str:
        if name in self._tables.get(value, {}):
            return self._tables[value][name]
        if name in PARENT_PATH:
            return self._mapped(written, value, _parent_of)
        return value if name in OWN_PATH and value not in self._tables else self._derived(written, "." + name, value)

    def _operation(self, written: str, operators: set[str], operands: list[str]) -> str:
        first, last = operands[0], operands[-1]
        if operators == {"+"} and not first.isdigit():
            return self._sum(operands)
        if operators == {"?", ":"} or operators == {"??"}:
            return self.one_of(written, operands["?" in operators :])
        # A gap may be any number of items.
        if len(operands) <= 2 and operators <= {"-join", "unary-join"} and GAP not in first:
            self.budget.spend(len(last) * len(items_of(first)) * (len(operands) - 1))
            return "".join(map(text_of, operands[1:])).join(items_of(first))
        if len(operands) == 2 and operators == {"-f"} and BREAK not in first:
            for index, item in enumerate(items_of(last)):
                self.budget.spend(len(first) + first.count("{") * len(item))
                first = first.replace(f"{{{index}}}", item)
            if "{" not in first:
                return first
        return self._derived(written, " ".join(sorted(operators)), *operands)

    def _sum(self, operands: list[str]) -> str:
        self.budget.spend(sum(map(len, operands)))
        if operands[0] in self._tables:
            return self._derived("@{}", "+", *operands)
        words = [self.word_of(text_of(each)) for each in operands[:2]]
        are_outputs = all(len(word.parts) == len(word.gaps) == 1 and word.gaps[0].sources for word in words)
        return array_of(operands) if BREAK in operands[0] or are_outputs else "".join(map(text_of, operands))

    def _method_result(self, written: str, name: str, target: str, arguments: list[str]) -> str | None:
        """None if only a run would tell."""
        texts = list(map(text_of, arguments))
        first = "".join(texts[:1])
        if name == ".tostring" and not arguments:
            return target
        if name in ("[path]::combine", "[path]::join"):
            rooted = [index for index, text in enumerate(texts) if text[:1] in ("\\", "/") or text[1:2] == ":"]
            return "\\".join(texts[max(rooted, default=0) if name.endswith("combine") else 0 :])
        if name in ("[path]::getfullpath", "[directoryinfo]::new", "[fileinfo]::new") and len(texts) == 1:
            return self.located(self.word_of(first))
        if name in ("[path]::getdirectoryname", "[directory]::getparent"):
            return self._mapped(written, first, _parent_of)
        if name == "[directory]::getcurrentdirectory":
            return self._current_folder(self.variables)
        if name == "[path]::gettemppath":
            return self._read_variable("env:TEMP", written) + "\\"
        if name == "[environment]::getfolderpath" and first.lower() in SPECIAL_FOLDERS:
            variable, below = SPECIAL_FOLDERS[first.lower()]
            return self._read_variable(ENV + variable, written) + below
        if name == "[environment]::getenvironmentvariable" and len(texts) == 1:
            return self._read_variable(ENV + first, written)
        if name == "[environment]::expandenvironmentvariables":
            return self._with_percents_filled(first)
        if name == "[environment]::setenvironmentvariable":
            self.variables.pop(ENV + first.upper(), None)
        if GAP in target + "".join(texts) or BREAK in target or not name.startswith("."):
            return None
        if name == ".replace" and len(texts) == 2 and first:
            self.budget.spend(target.count(first) * len(texts[1]))
            return target.replace(first, texts[1])
        trim = {".trim": target.strip, ".trimend": target.rstrip, ".trimstart": target.lstrip}.get(name)
        return (
            trim("".join(texts) or None) if trim else {".tolower": target.lower(), ".toupper": target.upper()}.get(name)
        )

    def _cmdlet_result(self, written: str, program: Program) -> str | None:
        """None if only a run would tell."""
        name, options = program.plain_name, program.options()
        path = self._value_of(options.value("-Path -LiteralPath") or program.stdin)
        if name in ("set-location", "push-location", "pop-location"):
            self._relocate(name, on_its_drive(self.word_of(self._any_item(written, path))))
            return None if options.has("-PassThru") else BREAK
        if name.endswith("-variable") and name != "get-variable":
            self._change_variables(options)
            return BREAK
        if path.lower().startswith(("env:", "variable:")) and not name.startswith(("get-", "test-")):
            self.variables.pop(variable_key(path), None)
        if name == "write-output":
            given = options.operands or filter(None, [options.value("-InputObject"), program.stdin])
            return array_of(map(self._value_of, given))
        if name == "out-string" and program.stdin is not None:
            return self.marked(program.stdin)
        if name == "get-location":
            return self._current_folder(self.variables)
        if name == "get-command" and (command := options.value("-Name")):
            return f"{self.gap('$env:PATH')}\\{self.marked(command)}"
        if name == "new-object" and (options.value("-TypeName") or "").lower().endswith(PATH_OBJECTS):
            return self.located(options.value("-ArgumentList") or Word())
        return BREAK if name in SILENT_CMDLETS else self._path_result(written, name, options, path)

    def _path_result(self, written: str, name: str, options: Options, path: str) -> str | None:
        if not path or options.has("-Include -Filter") or ":" in str(self.word_of(path[2:12])).partition("\\")[0]:
            return None
        if name == "join-path":
            named = [options.value("-ChildPath"), options.value("-AdditionalChildPath")]
            children = [word for word in named if word is not None] + options.operands[3:]
            below = "".join(["\\" + self._any_item(written, self._value_of(word)).lstrip("\\/") for word in children])
            return self._mapped(written, path, lambda each: each.rstrip("\\/") + below)
        if name == "split-path" and set(options.given) <= {"-Path", "-LiteralPath", "-Parent"}:
            return self._mapped(written, path, _parent_of)
        if name in ("new-item", "mkdir") and (leaf := options.value("-Name")):
            path = self._mapped(written, path, lambda each: f"{each}\\{self.marked(leaf)}")
        if name in ("get-item", "resolve-path", "convert-path", "new-item", "mkdir"):
            return self._mapped(written, path, lambda each: self.located(self.word_of(each)))
        return None

    def _relocate(self, name: str, target: Word) -> None:
        if name == "set-location":
            self._change_folder("cd", [target or self.word_of(self._home("~"))])
        elif name == "push-location":
            self._change_folder("pushd", [target or Word(".")])
        else:
            self._change_folder("popd", [])

    def _change_variables(self, options: Options) -> None:
        value = options.value("-Value")
        for word in filter(None, [options.value("-Name"), *options.operands[:1]]):
            for name in self.values_of(word):
                self.variables.pop(variable_key(name), None)
                if value is not None:
                    self._set_variable(name, self._value_of(value))


def _parent_of(path: str) -> str:
    return path + "\\.."
