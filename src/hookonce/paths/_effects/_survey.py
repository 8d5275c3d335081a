"""Going through a call's programs, and handing each to the reader that knows it."""

from __future__ import annotations

import os

from hookonce.paths._effects._basics import READERS, edited_by_script, known_text
from hookonce.paths._effects._model import CLOUD_COPIES, READ, WRITE, Effect, each_with, under
from hookonce.paths._effects._place import Past, Place
from hookonce.paths._spelling import known_variables
from hookonce.paths._words import LOADS, SEPARATORS, words_by_shell
from hookonce.shell import Options, Word, programs
from hookonce.shell._choices import Allowance
from hookonce.shell._inline_code import inline_scripts
from hookonce.shell._languages import INTERPRETERS, language_of
from hookonce.shell._limits import LIMITS, Budget, Unreadable
from hookonce.shell._reading import shared_programs
from hookonce.shell._wrappers import GIT_VALUED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from hookonce.paths._file import TouchedFile
    from hookonce.shell import Program, Redirect

# fmt: off
TRANSFERS = {"curl", "wget", "scp", "rsync", "tar", "gtar", "bsdtar", "zip", "unzip"}
CHANGING_GIT = {"rm", "mv", "checkout", "restore", "stash", "clean", "apply", "am"}
FORMATTERS = {
    "prettier", "eslint", "stylelint", "biome", "oxlint", "standard", "markdownlint", "dprint", "ruff", "black",
    "isort", "autopep8", "autoflake", "yapf", "gofmt", "goimports", "gofumpt", "shfmt", "clang-format", "rustfmt",
    "rubocop", "sqlfluff", "stylua", "taplo", "codespell", "terraform", "tofu", "deno",
}
# fmt: on
# They start a module or a package's program by its name.
RUNNERS = ("python", "pnpm", "yarn", "bun", "uvx")
# Options whose value is a file that the program writes.
OUTPUTS = {
    **dict.fromkeys(["sort", "shuf", "iconv", "pandoc", "gpg", "psql"], "-o --output"),
    **dict.fromkeys(["gcc", "g++", "cc", "clang", "clang++", "go", "rustc"], "-o"),
    **dict.fromkeys(["pg_dump", "pg_dumpall"], "-f --file"),
    "mysqldump": "-r --result-file",
    "git": "--output",
    "openssl": "-out -keyout",
}
RECURSIVE_READERS = {"rg": "", "ag": "", "ack": "", "grep": "-r -R --recursive", "diff": "-r --recursive"}
DEEPEST_CODE = 8


class Survey:
    """Once the `allowance` is used up, there may be more files than it has given."""

    def __init__(self) -> None:
        self.allowance = Allowance()
        self._past = Past()
        self._redirect_folders: dict[Redirect, Word] = {}

    def script(self, script: str, shell: str | None, cwd: str, is_surely_shell: bool) -> list[TouchedFile]:
        """Without `is_surely_shell` the text may be in another language, where `a > b` writes no file."""
        self.allowance.grow(len(script))
        found = shared_programs(script, shell, cwd, known_variables(cwd))
        files = self._programs(found, cwd, 0)
        if is_surely_shell:
            files += self._unread(script, found)
        else:
            files = [file for file in files if _is_credible(file)]
        return list({(x.path, x.access, x.is_tree, x.is_certain, x.new_text, _source(x)): x for x in files}.values())

    def program(self, program: Program, is_wrapper: bool = False) -> list[TouchedFile]:
        if _is_remote(program):
            return []
        files = []
        for folder in self.allowance.values_of(program.folder) if program.argv else []:
            place = Place(program, folder, self.allowance, self._past)
            if self.allowance.covers(len(program.argv)):
                files += [file for effect in _effects_of(program, place, is_wrapper) for file in place.files_of(effect)]
        files += self._redirected(program)
        for file in files:
            if file.access == WRITE and file.new_text is not None:
                self._past.texts.setdefault(file.path, []).append(file.new_text)
        return files

    def _programs(self, found: list[Program], cwd: str, depth: int) -> list[TouchedFile]:
        files, wrappers = [], {program.wrapper for program in found}
        for program in found:
            if program.unknown in LIMITS:
                self.allowance.give_up()
            files += self.program(program, program in wrappers and program.plain_name not in ("source", "."))
            for line in [] if _is_remote(program) else inline_scripts(program):
                if depth == DEEPEST_CODE or not self.allowance.covers(len(line) + 100):
                    self.allowance.give_up()
                    break
                folder = program.folder if program.folder.is_known else cwd
                files += self._programs(programs(line, cwd=folder, env=known_variables(cwd)), cwd, depth + 1)
        return files

    def _redirected(self, program: Program) -> Iterator[TouchedFile]:
        for redirect in program.redirects:
            if not redirect.access:
                continue
            # The file is opened before any `cd` among the commands that share it.
            opener = program
            while opener.wrapper and redirect in opener.wrapper.redirects:
                opener = opener.wrapper
            folders = self._redirect_folders.setdefault(redirect, opener.folder)
            is_output = redirect.access == WRITE and redirect.descriptor in ("", "1", "*")
            text = _printed_by(program) if is_output else None
            for folder in self.allowance.values_of(folders):
                place = Place(program, folder, self.allowance, self._past)
                yield from place.files_of(Effect(redirect.target, redirect.access, text=text))

    def _unread(self, script: str, found: list[Program]) -> Iterator[TouchedFile]:
        """In text that the reader could not follow, anything may happen to each path."""
        end = max([program.span[1] for program in found if program.span], default=0)
        for program in {x.wrapper: x for x in found if x.unknown and not x.argv and x.unknown not in LIMITS}.values():
            text = " ".join(program.wrapper.argv[1:]) if program.wrapper else script[end:]
            place = Place(program, program.folder, self.allowance, self._past)
            for word in map(Word, dict.fromkeys(text.translate(SEPARATORS).split())):
                for access in (READ, WRITE) if "/" in word or place.has(word) else ():
                    yield from place.files_of(Effect(word, access, is_certain=False))


def changed_paths(found: list[Program], is_wanted: Callable[[Program], bool], allowance: Allowance) -> Iterator[str]:
    """The paths and patterns that the wanted programs write or delete."""
    survey = Survey()
    survey.allowance = allowance
    for program in found:
        files = survey.program(program) if is_wanted(program) or program.redirects else []
        for file in files if is_wanted(program) else []:
            if file.access != READ:
                yield file.path.replace("\\**\\", "\\").replace("/**/", "/")


def _effects_of(program: Program, place: Place, is_wrapper: bool) -> list[Effect]:
    name = program.plain_name
    if "--help" in program.argv[1:2] or "--version" in program.argv[1:2]:
        return []
    known = _known_effects(program, place)
    if known is not None:
        return known
    changes = _outputs(program) if name in OUTPUTS else []
    language = language_of(program)
    if language in INTERPRETERS or language == "awk":
        from hookonce.paths._effects._code import code_effects

        changes += edited_by_script(program) if language in ("perl", "ruby") else []
        changes += code_effects(program, language, place)
    taken = {effect.word for effect in changes}
    reads = [effect for effect in _reads(program, place, is_wrapper) if effect.word not in taken]
    # In code, a folder's name is mostly the start of a path.
    return [effect for effect in reads if language not in INTERPRETERS or not place.is_folder(effect.word)] + changes


def _known_effects(program: Program, place: Place) -> list[Effect] | None:
    """All that the program does, if a reader knows that."""
    name = program.plain_name
    if program.shell != "sh" or name in ("robocopy", "xcopy"):
        from hookonce.paths._effects._windows import windows_effects

        effects = windows_effects(program, place)
        if effects is not None or name == "find":
            return effects
    if name in READERS:
        return READERS[name](program, place)
    if name == "git" and not CHANGING_GIT.isdisjoint(program.argv):
        from hookonce.paths._effects._git import git_effects

        return git_effects(program, place)
    if name in ("patch", "apply_patch", "applypatch"):
        from hookonce.paths._effects._patches import patch_effects

        return patch_effects(program, place)
    is_cloud_copy = name in ("aws", "gsutil", "gcloud", "rclone") and not CLOUD_COPIES.isdisjoint(program.argv)
    if name in TRANSFERS or is_cloud_copy or (name == "gh" and program.argv[1:3] == ["gist", "create"]):
        from hookonce.paths._effects._transfers import transfer_effects

        return transfer_effects(program, place)
    words = [Word(name), *program.argv[1:]]
    if name.rstrip("0123456789.") in RUNNERS or name == "py":
        words = words[2:] if words[1:2] in (["-m"], ["run"]) else words[1:]
    if words and words[0].partition("@")[0] in FORMATTERS:
        from hookonce.paths._effects._formatters import formatter_effects

        return formatter_effects(words)
    return None


def _outputs(program: Program) -> list[Effect]:
    names, words = OUTPUTS[program.plain_name].split(), program.argv
    found = [after for word, after in zip(words, words[1:]) if word in names]
    found += [word.removeprefix(name + "=") for word in words for name in names if word.startswith(name + "=")]
    if program.plain_name == "sort":
        found += filter(None, [program.options("-o -k -t -S -T").value("-o")])
    return each_with(found, WRITE)


def _reads(program: Program, place: Place, is_wrapper: bool) -> Iterator[Effect]:
    """A word counts where only a path can stand, or if there is such a file."""
    recursive = RECURSIVE_READERS.get(program.plain_name)
    is_tree = recursive is not None and (not recursive or program.options().has(recursive))
    is_git = program.plain_name == "git"
    folder = Options(program.argv[1:], GIT_VALUED, in_front=True).value("-C") if is_git else None
    for each in words_by_shell(program, is_wrapper):
        if each.access == LOADS or each.word == folder:
            continue
        if each.is_plain:
            yield Effect(each.word, READ, is_tree)
            continue
        for value in place.allowance.values_of(each.word):
            # As in `--config=a`, `@a` and `HEAD:a`.
            ends = [Word(value.rpartition(mark)[2]) for mark in "=@:" if mark in value and "://" not in value]
            words = [under(folder, word) for word in [value, *ends] if word and not word.startswith("-")]
            yield from each_with([word for word in words if place.has(word)][:1], READ, is_tree or is_git)


def _printed_by(program: Program) -> str | None:
    name, words = program.plain_name, program.argv[1:]
    if name in ("", "cat", "tee") and (name != "cat" or words in ([], ["-"])):
        return known_text(program.stdin)
    if name not in ("echo", "printf", "write-output"):
        return None
    if program.shell != "sh":
        return " ".join(words) + "\n"
    from hookonce.shell._decoders import echoed, formatted

    if name == "printf":
        form, *values = [str(word) for word in words if word != "--"] or [""]
        try:
            text = formatted(form, values, Budget(sum(map(len, words))))
        except Unreadable:
            text = None
        return " ".join(words) if text is None else text
    flags = words[0] if words[:1] in (["-n"], ["-e"], ["-ne"], ["-en"]) else ""
    text = " ".join(words[bool(flags) :])
    return (echoed(text)[0] if "e" in flags else text) + "\n" * ("n" not in flags)


def _is_remote(program: Program) -> bool:
    wrapper = program.wrapper
    while wrapper and wrapper.plain_name != "ssh":
        wrapper = wrapper.wrapper
    return wrapper is not None and not program.folder.is_known


def _is_credible(file: TouchedFile) -> bool:
    """`WHERE a > b` is no redirection. A file's name has a dot or a folder, or there is such a file."""
    targets = [each.target for each in file.program.redirects if each.access] if file.program else []
    is_bare = any(target.isalnum() and file.path.endswith(target) for target in targets)
    return not is_bare or os.path.lexists(file.path)


def _source(file: TouchedFile) -> object:
    extent = file._extent
    return extent and (extent.source, extent.is_partial, extent.fits_hidden, extent.ignores_case, *extent.spared)
