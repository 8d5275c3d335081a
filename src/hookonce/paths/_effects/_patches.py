"""The files that a patch changes, for `patch`, `git apply` and `apply_patch`."""

from __future__ import annotations

from hookonce._core.patch import patch_files
from hookonce.paths._effects._basics import known_text
from hookonce.paths._effects._model import DELETE, READ, WRITE, Effect, each_with, under
from hookonce.shell import Options, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.paths._effects._place import Place
    from hookonce.shell import Program

PATCH_VALUED = "-p --strip -i --input -o --output -d --directory -r --reject-file -F --fuzz -B -z -D -V -Y"


class Section:
    """One file of a diff. A side that it lacks is None. Without `has_prefixes`, the names have no `a/` and `b/`."""

    def __init__(self, old: str | None, new: str | None, has_prefixes: bool = True) -> None:
        self.old = old
        self.new = new
        self.has_prefixes = has_prefixes
        self.is_rename = False
        self.added: list[str] = []
        self.removed: list[str] = []


def patch_effects(program: Program, place: Place) -> list[Effect]:
    if program.plain_name != "patch":
        files = [file for text in [*program.argv[1:], program.stdin or ""] for file in patch_files(str(text))]
        return [Effect(Word(file["path"]), file["access"], text=file.get("newText")) for file in files]
    options = program.options(PATCH_VALUED)
    folder = options.value("-d --directory")
    sources = [under(folder, word) for word in filter(None, [options.value("-i --input"), *options.operands[1:2]])]
    effects = each_with(sources, READ)
    if options.has("--dry-run --check -C"):
        return effects
    sections = [section for text in _texts(program, sources, place) for section in _sections(text)]
    is_reversed = options.has("-R --reverse")
    target = options.value("-o --output") or Word(*options.operands[:1])
    if target:
        lines = [line for section in sections for line in (section.removed if is_reversed else section.added)]
        return [*effects, Effect(under(folder, target), WRITE, text="\n".join(lines) if lines else None)]
    strip = _count(options.value("-p --strip"), None)
    return effects + [each for section in sections for each in _changes(section, strip, folder, is_reversed)]


def applied_by_git(program: Program, arguments: list[Word], folder: Word | None, place: Place) -> list[Effect]:
    options = Options(arguments, "-p -C --directory --exclude --include --whitespace")
    sources = [under(folder, word) for word in options.operands if word != "-"]
    effects = each_with(sources, READ)
    if options.has("--check --stat --numstat --summary --cached") and not options.has("--apply"):
        return effects
    start = under(folder, options.value("--directory") or Word("."))
    strip, is_reversed = _count(options.value("-p"), 1), options.has("-R --reverse")
    starts = [start]
    here = place.path_of(folder or Word("."))
    if here and not options.has("--directory"):
        from hookonce.paths._effects._listings import checkout_top

        # The names in git's own diffs start at the top of the checkout.
        starts += [Word(top) for top in [checkout_top(here)] if top != here]
    for text in _texts(program, sources, place):
        begin = starts[-1] if "diff --git " in text else start
        effects += [each for section in _sections(text) for each in _changes(section, strip, begin, is_reversed)]
    return effects


def _count(word: Word | None, default: int | None) -> int | None:
    return int(word) if word and word.isdecimal() and len(word) < 5 else default


def _texts(program: Program, sources: list[Word], place: Place) -> Iterator[str]:
    """The patches in these files, or else on the program's input."""
    if not sources:
        yield known_text(program.stdin) or ""
        sources = [each.target for each in program.redirects if each.access == READ]
        feeders = [source for gap in (program.stdin or Word()).gaps for source in gap.sources]
        sources += [
            word for feeder in feeders if feeder.plain_name in ("cat", "get-content") for word in feeder.argv[1:]
        ]
    for word in [each for source in sources for each in place.spelled_out(source)]:
        yield "" if place.allowance.is_used_up else place.text_of(word)


def _sections(text: str) -> list[Section]:
    sections: list[Section] = []
    lines = text.replace("\r\n", "\n").split("\n")
    header: Section | None = None  # git's, until the first hunk
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""]):
        if line.startswith("diff --git "):
            names = line[len("diff --git ") :]
            header = Section(_name(names[: len(names) // 2]), _name(names[len(names) // 2 + 1 :]))
            sections.append(header)
        elif header and line.startswith(("rename from ", "rename to ", "copy from ", "copy to ")):
            verb, side, name = line.split(" ", 2)
            header.has_prefixes, header.is_rename = False, verb == "rename"
            header.old, header.new = (_name(name), header.new) if side == "from" else (header.old, _name(name))
            header.old = header.old if header.is_rename else None
        elif header and line.startswith(("deleted file mode", "new file mode")):
            header.old, header.new = (None, header.new) if line.startswith("new") else (header.old, None)
        elif (line[:4], after[:4]) in (("--- ", "+++ "), ("*** ", "--- ")) and not line.endswith("****"):
            if header and header.has_prefixes:
                sections.pop()
            if not header or header.has_prefixes:
                sections.append(Section(_name(line[4:]), _name(after[4:])))
            header = None
        elif sections and line[:1] in ("+", "-") and (before[:4], line[:4]) != ("--- ", "+++ "):
            (sections[-1].added if line[0] == "+" else sections[-1].removed).append(line[1:])
    return sections


def _name(written: str) -> str | None:
    name = written.partition("\t")[0].strip()
    if name.startswith('"'):  # git writes other letters than ASCII as octal bytes
        try:
            name = name.strip('"').encode().decode("unicode_escape").encode("latin-1").decode()
        except UnicodeError:
            name = name.strip('"')
    return None if name == "/dev/null" else name.replace("\0", "")


def _changes(section: Section, strip: int | None, folder: Word | None, is_reversed: bool) -> list[Effect]:
    """Without a `strip`, only the last name of each path counts."""

    def word_of(name: str | None) -> Word | None:
        count = -1 if strip is None else max(strip - (not section.has_prefixes), 0)
        names = (name or "").split("/")
        return under(folder, Word("/".join(names[count:] or names[-1:]))) if name else None

    old, new = word_of(section.old), word_of(section.new)
    old, new, lines = (new, old, section.removed) if is_reversed else (old, new, section.added)
    if new is None or section.is_rename:
        return each_with([old], DELETE) + each_with([new], WRITE, text="\n".join(lines))
    # Of two names, the program takes the one that exists.
    return each_with(dict.fromkeys([new, old]), WRITE, text="\n".join(lines))
