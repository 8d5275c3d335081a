"""The programs that remove, copy, move and edit. A reader gives None where the program only reads its files."""

from __future__ import annotations

import os

from hookonce.paths._effects._model import DELETE, READ, WRITE, Effect, each_with, last_name
from hookonce.shell import Options, Word
from hookonce.shell._launch import values_given

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from hookonce.paths._effects._place import Place
    from hookonce.shell import Program

    Reader = Callable[[Program, Place], "list[Effect] | None"]

TARGET_OPTIONS = "-t --target-directory"
# They write each operand. For each, its options that take a value.
WRITERS = {
    "touch": "-d --date -r --reference -t",
    "truncate": "-s --size -r --reference",
    "tee": "",
    "sponge": "",
    "dos2unix": "-c",
    "unix2dos": "-c",
    "ed": "-p",
    **dict.fromkeys(["ex", "vi", "vim", "nvim"], "-c --cmd -S -u -i"),
}
PACKED_ENDINGS = {"gzip": ".gz", "bzip2": ".bz2", "xz": ".xz"}
UNPACKERS = {"gunzip": "gzip", "bunzip2": "bzip2", "unxz": "xz"}


def copies(
    sources: Sequence[Word], target: Word, place: Place, access: str | None, is_tree: bool, is_into: bool | None = None
) -> list[Effect]:
    """`access` is what happens to the sources. Without `is_into`, the disk tells whether the target takes them in."""
    effects = each_with(sources, access, is_tree) if access else []
    named = [each for source in sources for each in place.spelled_out(source)]
    for folder in place.allowance.values_of(target):
        takes_them = (len(named) > 1 or place.is_folder(folder)) if is_into is None else is_into
        for source in named if place.allowance.covers(len(named) * (1 + len(folder))) else []:
            name = last_name(source)
            path = Word(folder, "/", name) if takes_them and name != ".." else folder
            effects.append(Effect(path, WRITE, is_tree and not place.is_file(source), source=source))
    return effects


def _remove(program: Program, place: Place) -> list[Effect]:
    options = program.options("-n --iterations -s --size" if program.plain_name == "shred" else "")
    is_tree = options.has("-r -R --recursive") or program.plain_name in ("rimraf", "trash", "trash-put")
    if program.plain_name == "shred" and not options.has("-u --remove"):
        return each_with(options.operands, WRITE)
    return each_with(options.operands, DELETE, is_tree)


def _copy(program: Program, place: Place) -> list[Effect]:
    name = program.plain_name
    options = program.options(
        f"{TARGET_OPTIONS} -S --suffix" + " -m --mode -o --owner -g --group" * (name == "install")
    )
    sources, target = options.operands, options.value(TARGET_OPTIONS)
    if name == "install" and options.has("-d --directory"):
        return new_folders(sources, place)
    is_into = True if target else False if options.has("-T --no-target-directory") else None
    if name == "ln" and options.has("-n -h --no-dereference") and len(sources) == 2 and not target:
        is_into = False if os.path.islink(place.path_of(sources[1]) or "") else is_into
    if target is None and name == "ln" and len(sources) == 1:
        target = Word(".")
    elif target is None:
        sources, target = sources[:-1], Word(*sources[-1:])
    if name == "cp" and options.has("--parents"):
        return each_with(sources, READ, True) + [Effect(Word(target, "/", x), WRITE, True, source=x) for x in sources]
    is_tree = name == "mv" or (name == "cp" and options.has("-r -R -a --recursive --archive"))
    return copies(sources, target, place, {"mv": DELETE, "ln": None}.get(name, READ), is_tree, is_into)


def _make_folder(program: Program, place: Place) -> list[Effect]:
    return new_folders(program.options("-m --mode").operands, place)


def new_folders(words: Sequence[Word], place: Place) -> list[Effect]:
    """One that is there already stays as it is."""
    values = [value for word in words for value in place.allowance.values_of(word)]
    new = [value for value in values if not place.is_folder(Word(value.rstrip("/\\")) if value.is_known else value)]
    place.past.folders.update(filter(None, map(place.path_of, new)))
    return each_with(new, WRITE)


def _write(program: Program, place: Place) -> list[Effect]:
    text = known_text(program.stdin) if program.plain_name in ("tee", "sponge") else None
    files = [word for word in program.options(WRITERS[program.plain_name]).operands if not word.startswith("+")]
    return each_with(files, WRITE, text=text)


def known_text(word: Word | None) -> str | None:
    return str(word) if word is not None and (word.is_known or len(word.gaps) < len(word.parts)) else None


def _dd(program: Program, place: Place) -> list[Effect]:
    signs = (("if=", READ), ("of=", WRITE))
    return [Effect(x.removeprefix(sign), access) for x in program.argv for sign, access in signs if x.startswith(sign)]


def _pack(program: Program, place: Place) -> list[Effect]:
    options = program.options("-S --suffix -T --threads")
    if options.has("-c --stdout -l --list -t --test"):
        return each_with(options.operands, READ)
    ending = PACKED_ENDINGS[UNPACKERS.get(program.plain_name, program.plain_name)]
    is_unpacking = program.plain_name in UNPACKERS or options.has("-d --decompress")
    effects = each_with(options.operands, READ if options.has("-k --keep") else DELETE, options.has("-r --recursive"))
    if is_unpacking:
        return effects + each_with([Word(x.removesuffix(ending)) for x in options.operands if x.is_known], WRITE)
    return effects + each_with([Word(x, ending) for x in options.operands], WRITE)


def _without_in_place(arguments: Sequence[Word], flags: str) -> tuple[list[Word], bool]:
    """The arguments without `-i.bak` or `-pi`, and whether one was there. `flags` are letters that take no value."""
    rest: list[Word] = []
    is_in_place = False
    for index, word in enumerate(arguments):
        if word == "--":
            return [*rest, *arguments[index:]], is_in_place
        is_short = word.startswith("-") and word[1:].lstrip(flags).startswith("i")
        is_long = len(word) > 2 and "--in-place".startswith(word.partition("=")[0])
        is_in_place |= is_short or is_long
        rest += [] if is_short or is_long else [word]
    return rest, is_in_place


def _sed(program: Program, place: Place) -> list[Effect] | None:
    arguments, is_in_place = _without_in_place(program.argv[1:], "nErsuz")
    if not is_in_place:
        return None
    # On macOS the suffix is a word of its own.
    suffixes = [after for word, after in zip(program.argv, program.argv[1:]) if word == "-i" and after[:1] in ("", ".")]
    arguments = [word for word in arguments if not any(word is x and "/" not in x for x in suffixes[:1])]
    valued = "-e --expression -f --file -l --line-length"
    options = Options(arguments, valued)
    has_script = options.has("-e --expression -f --file")
    scripts = values_given(arguments, "-e --expression", valued) if has_script else options.operands[:1]
    files = options.operands[not has_script :] or [x for x in suffixes[:1] if x]
    return each_with(files, WRITE, text=_replacements(scripts))


def _replacements(scripts: Sequence[str]) -> str | None:
    """What `s/old/new/` puts in, and the text of `a`, `i` and `c`."""
    texts = []
    for script in scripts:
        command = (script[1:].partition("/")[2] if script.startswith("/") else script).lstrip("0123456789$, ")
        if command[:1] == "s" and command[1:2] and not command[1].isalnum():
            fields = command.replace("\\" + command[1], "\0").split(command[1])
            texts += [field.replace("\0", command[1]) for field in fields[2::3]]
        elif command[:1] in ("a", "i", "c"):
            texts.append(command[1:].lstrip("\\ \n"))
    return "\n".join(texts) if texts else None


def edited_by_script(program: Program) -> list[Effect]:
    """For `perl -pi -e` and `ruby -i`."""
    arguments, is_in_place = _without_in_place(program.argv[1:], "pnlawsW0123456789")
    options = Options(arguments, "-e -E -I -M -m -r")
    files = options.operands[not options.has("-e -E") :] if is_in_place else []
    return each_with(files, WRITE, text=_replacements(values_given(arguments, "-e -E")))


def _awk(program: Program, place: Place) -> list[Effect] | None:
    valued = "-i --include -F --field-separator -v --assign -f --file -e --source"
    if not any(name.startswith("inplace") for name in values_given(program.argv[1:], "-i --include", valued)):
        return None
    options = program.options(valued)
    files = options.operands[not options.has("-f --file -e --source") :]
    return each_with([word for word in files if not word.partition("=")[0].isidentifier() or "=" not in word], WRITE)


def _yq(program: Program, place: Place) -> list[Effect] | None:
    options = program.options("-I --indent -o --output-format -p --input-format --from-file --expression")
    if not options.has("-i --inplace --in-place"):
        return None
    operands = [word for word in options.operands if word not in ("e", "eval", "ea", "eval-all")]
    return each_with(operands[len(operands) > 1 and not options.has("--from-file --expression") :], WRITE)


def _substitute(program: Program, place: Place) -> list[Effect] | None:
    options = program.options("-f --flags -n --max-replacements")
    text = known_text(Word(*options.operands[1:2]))
    return None if options.has("-p --preview") else each_with(options.operands[2:], WRITE, text=text)


def _rename(program: Program, place: Place) -> list[Effect]:
    """Perl's takes one expression before the files, and that of util-linux two texts."""
    options = program.options()
    files = options.operands[1 if "".join(options.operands[:1]).startswith(("s/", "y/", "s|", "s#")) else 2 :]
    return [] if options.has("-n --no-act --nono") else each_with(files, DELETE, is_tree=True)


def _find(program: Program, place: Place) -> list[Effect]:
    words = program.argv
    effects = each_with([after for word, after in zip(words, words[1:]) if word in ("-fprint", "-fprintf")], WRITE)
    if "-delete" not in words:
        return effects
    from hookonce.paths._effects._listings import found_by_find

    return effects + [Effect(word, DELETE, search=search) for word, search in found_by_find(program, place.allowance)]


READERS: dict[str, Reader] = {
    **dict.fromkeys(["rm", "rmdir", "unlink", "shred", "rimraf", "trash", "trash-put"], _remove),
    **dict.fromkeys(["cp", "mv", "install", "ln"], _copy),
    **dict.fromkeys(WRITERS, _write),
    **dict.fromkeys([*PACKED_ENDINGS, *UNPACKERS], _pack),
    **dict.fromkeys(["sed", "gsed"], _sed),
    **dict.fromkeys(["awk", "gawk"], _awk),
    "mkdir": _make_folder,
    "dd": _dd,
    "yq": _yq,
    "sd": _substitute,
    "rename": _rename,
    "find": _find,
}
