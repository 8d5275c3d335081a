"""The paths that a program prints, as far as its arguments tell: `rm -rf "$(mktemp -d)"`, `find … | xargs rm`."""

from __future__ import annotations

from hookonce.hooks._guard._patterns import SOME_NAME, is_everything, pairs_of
from hookonce.hooks._guard._systems import is_for_windows
from hookonce.shell import Options, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Program

NAME_TESTS = ("-name", "-iname")
FINDERS = ("find", "gfind")
PATH_TESTS = ("-path", "-ipath", "-wholename", "-iwholename", "-regex", "-iregex")
NARROWING_TESTS = ("-lname", "-ilname", "-empty", "-xtype", "-inum", "-samefile")
# With these values they match only what holds no data.
EMPTY_VALUES = {"-size": ("0", "0c", "0b", "0k", "0M", "0G", "-1", "-1c", "-1b", "-1k"), "-type": ("l", "p", "s")}
FIND_ACTIONS = ("-delete", "-exec", "-execdir", "-ok", "-okdir", "-print", "-print0", "-printf")
LINE_FILTERS = ("grep", "egrep", "head", "tail", "sort", "uniq", "tee", "tac", "cat")
MOST_FILTERS = 8
DEEPEST_GROUP = 16
MOST_SOURCES = 64


def is_all_of_a_folder(word: Word) -> bool:
    """`a/*`, or all that `ls` prints of it."""
    for lister, is_picked in map(unfiltered, few_sources(word) or []):
        if lister.plain_name == "ls" and not is_picked and all(map(_ends_in_everything, lister.options().operands)):
            return True
    return _ends_in_everything(word)


def _ends_in_everything(word: Word) -> bool:
    return is_everything(word.rpartition("/")[2])


def unfiltered(program: Program) -> tuple[Program, bool]:
    """The program whose lines reach this one's output, and whether only some of them are picked."""
    is_picked = False
    for _ in range(MOST_FILTERS):
        source = _filtered_by(program)
        if source is None:
            break
        is_picked |= bool(_picks(program))
        program = source
    return program, is_picked


def _filtered_by(program: Program) -> Program | None:
    gaps = program.stdin.gaps if program.stdin is not None else []
    has_one_source = len(gaps) == 1 and len(gaps[0].sources) == 1
    return gaps[0].sources[0] if has_one_source and _picks(program) is not None else None


def _picks(program: Program) -> bool | None:
    """None if it is no filter."""
    name = program.plain_name
    if name in LINE_FILTERS:
        is_search = name.endswith("grep") and program.options().has("-o -l -r -R")
        return None if is_search else name in ("grep", "egrep", "head", "tail") and not program.options().has("-v")
    if not is_for_windows(program):
        return None
    from hookonce.hooks._guard._windows_listers import filters_on_windows

    return filters_on_windows(program)


def is_git(program: Program, *arguments: str) -> bool:
    return program.plain_name == "git" and program.argv[1 : len(arguments) + 1] == list(arguments)


def few_sources(word: Word) -> list[Program] | None:
    """The programs whose output is in it. None if they are too many to look at for each use of the word."""
    if sum(len(gap.sources) for gap in word.gaps) > MOST_SOURCES:
        return None
    return [source for gap in word.gaps for source in gap.sources]


def comes_from_a_walk(word: Word) -> bool:
    """Whether `find` or its like supplies it. Past a limit, it may."""
    sources = few_sources(word)
    return sources is None or any(map(_walks_folders, sources))


def _walks_folders(program: Program) -> bool:
    lister = unfiltered(program)[0]
    if lister.plain_name in (*FINDERS, "fd", "fdfind") or is_git(lister, "ls-files") or _filtered_by(lister):
        return True
    return is_for_windows(lister) and listed_paths(lister, False) is not None


def listed_paths(program: Program, is_picked: bool) -> list[Word] | None:
    """Patterns for them, relative to the program's folder. None if it is no program that lists paths."""
    name, operands = program.plain_name, program.options().operands
    if name in FINDERS:
        paths = found_paths(program)
    elif name in ("fd", "fdfind"):
        end = next((i for i, word in enumerate(program.argv) if word.lower()[:6] in ("-x", "--exec")), None)
        options = Options(program.argv[1:end], "-e --extension -t --type -d -E")
        is_narrow = options.has("-e --extension") or "".join(options.operands[:1]).strip(".*")
        paths = [Word(root, "/", SOME_NAME if is_narrow else "*") for root in options.operands[1:] or [Word(".")]]
    elif name == "ls":
        paths = [each if program.options().has("-d") else Word(each, "/*") for each in operands or [Word(".")]]
    elif name == "git" and operands[:1] == ["ls-files"]:
        paths = operands[1:] or [Word(SOME_NAME if program.options().has("-i --ignored") else "*")]
    elif name in ("grep", "rg") and program.options().has("-l -L --files-with-matches"):
        paths = [Word(each, "/", SOME_NAME) for each in operands[1:] or [Word(".")]]
    elif name in ("realpath", "readlink") and len(operands) == 1:
        return [Word(operands[0], "/")]
    elif name == "dirname" and len(operands) == 1:
        return [Word(operands[0], "/..")]
    elif is_for_windows(program):
        from hookonce.hooks._guard._windows_listers import listed_on_windows

        paths = listed_on_windows(program) or []
    else:
        return None
    return ([Word(path, "/", SOME_NAME) for path in paths] if is_picked else paths) or None


def found_paths(find: Program) -> list[Word]:
    """`find a -name b` gives `a/b`. With no test of names it is `a/*`, as an age or a type spares little."""
    words = find.argv[1:]
    while words[:1] in (["-H"], ["-L"], ["-P"], ["-E"], ["-x"], ["--"]):
        words = words[1:]
    count = next((index for index, word in enumerate(words) if word[:1] in ("-", "(", "!")), len(words))
    names = _wanted_names(words[count:])
    return [Word(root, "/", name) for root, name in pairs_of(words[:count] or [Word(".")], names)]


def _wanted_names(expression: list[Word]) -> list[str]:
    """For each alternative of the expression that acts, the names that it is limited to."""
    groups = [_Group(is_negated=False)]
    acting, pruning = set(), set()
    acted_depth = 0  # tests that follow an action do not limit it
    for before, word, after in zip(["", *expression], expression, [*expression[1:], Word()]):
        index, is_negated = len(groups[0].alternatives) - 1, before in ("!", "-not")
        names = groups[-1].alternatives[-1]
        if len(groups) > DEEPEST_GROUP:
            return ["*"]
        if word == "(":
            groups.append(_Group(is_negated))
        elif word == ")" and groups[1:]:
            limits = groups.pop().limits()
            groups[-1].alternatives[-1] += limits
            acted_depth = min(acted_depth, len(groups))
        elif word in ("-o", "-or", ","):
            groups[-1].alternatives.append([])
            acted_depth = 0 if acted_depth == len(groups) else acted_depth
        elif word in FIND_ACTIONS:
            acting.add(index)
            acted_depth = acted_depth or len(groups)
        elif word == "-prune":
            pruning.add(index)
        elif is_negated or acted_depth:
            continue
        elif word in NAME_TESTS:
            names.append(after if after.is_known else SOME_NAME)
        elif word in PATH_TESTS:
            names.append("*" if is_everything(after.replace("/", "")) else SOME_NAME)
        elif word in NARROWING_TESTS or after in EMPTY_VALUES.get(word, ()):
            names.append(SOME_NAME)
    alternatives = groups[0].alternatives
    counted = acting or set(range(len(alternatives))) - pruning or pruning
    return list(dict.fromkeys(name for index in sorted(counted) for name in alternatives[index] or ["*"]))


class _Group:
    """The tests between a pair of brackets."""

    def __init__(self, is_negated: bool) -> None:
        self._is_negated = is_negated
        self.alternatives: list[list[str]] = [[]]

    def limits(self) -> list[str]:
        """None at all if one of its alternatives has none."""
        names = [name for names in self.alternatives for name in names]
        return names if all(self.alternatives) and not self._is_negated else []
