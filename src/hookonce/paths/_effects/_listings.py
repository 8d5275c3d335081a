"""The paths that a program prints, as patterns: `find … | xargs rm`, `rm $(ls *.log)`, `gci -Recurse | ri`."""

from __future__ import annotations

from hookonce.paths._effects._model import Search, under
from hookonce.paths._spelling import absolute_by_text, has_ending, known_variables
from hookonce.paths._words import is_pattern
from hookonce.shell import Gap, Options, Word
from hookonce.shell._launch import values_given
from hookonce.shell._limits import STEPS_PER_WORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Optional

    from hookonce.shell import Program
    from hookonce.shell._choices import Allowance

    Listing = list[tuple[Word, Optional[Search]]]

PASSING_ALL = ("sort", "uniq", "tee", "tac", "cat", "tr", "sort-object")
PASSING_SOME = ("grep", "egrep", "rg", "head", "tail", "where-object", ".where", "select-object")
LONGEST_PIPE = 16
FIND_COMMANDS = ("-exec", "-execdir", "-ok", "-okdir")
FIND_ACTIONS = (*FIND_COMMANDS, "-delete", "-print", "-print0", "-printf")
# They leave out no file that a search by name would find.
FIND_NEUTRAL = ("-type", "-depth", "-mindepth", "-maxdepth", "-xdev", "-a", "-and", "-not", "-prune")
SEARCH_VALUED = "-e --regexp -f --file -g --glob --include --exclude --exclude-dir -t --type -m -A -B -C"


def printed_paths(gap: Gap, allowance: Allowance) -> Listing:
    """Empty if that is not known."""
    found: Listing = []
    waiting = [(source, True, 0) for source in gap.sources]
    while waiting and allowance.covers(STEPS_PER_WORD + len(waiting[-1][0].argv)):
        program, is_whole, depth = waiting.pop()
        name, listing = program.plain_name, _listing_of(program, allowance)
        for word, search in listing:
            search = search if is_whole else Search(False, search.spared if search else ())
            found.append((under(program.folder, word), search))
        if not listing and name in (*PASSING_ALL, *PASSING_SOME):
            if depth == LONGEST_PIPE:
                allowance.give_up()
                break
            sources = [source for each in (program.stdin or Word()).gaps for source in each.sources]
            waiting += [(source, is_whole and name in PASSING_ALL, depth + 1) for source in sources]
    return found


def _listing_of(program: Program, allowance: Allowance) -> Listing:
    name, options = program.plain_name, program.options()
    if name == "find" and program.shell == "sh":
        return found_by_find(program, allowance)
    if name in ("fd", "fdfind"):
        return _found_by_fd(program, allowance)
    if name in ("grep", "egrep", "rg") and options.has("-l -L --files-with-matches --files"):
        return _found_by_grep(program, allowance)
    if name == "ls":
        # Of a folder it prints bare names, which are no paths from here.
        named = [word for word in options.operands if options.has("-d") or is_pattern(word) or has_ending(word)]
        return [(word, None) for word in (named if options.operands else [Word("*")])]
    if name == "mktemp" and not options.operands and not options.has("-p --tmpdir"):
        return [(Word(known_variables(program.folder)["TMPDIR"], "/tmp.", Gap("XXXXXX")), None)]
    if name == "git" and options.operands[:1] == ["ls-files"]:
        named = [deep_pathspec(word) for word in options.operands[1:] or [Word("*")]]
        folders = [word for word in named if not is_pattern(word) and not has_ending(word)]
        inside = below(folders, [], True, allowance) if folders else []
        return [(word, Search(is_exact=options.given.keys() <= {"-z"})) for word in named + inside]
    if name == "git" and program.argv[1:] == ["rev-parse", "--show-toplevel"] and program.folder.is_known:
        return [(Word(checkout_top(program.folder)), None)]
    if name in ("get-childitem", "get-item", "dir"):
        return _found_on_windows(program, options, allowance)
    return []


def checkout_top(folder: str) -> str:
    from hookonce.paths._checkouts import checkout_around

    start = absolute_by_text(folder, None)
    return checkout_around(start) or start


def deep_pathspec(word: Word) -> Word:
    """To git, `*` fits slashes too."""
    folder, slash, name = word.rpartition("/")
    return Word(folder, slash, "**/", name) if word.is_known and name.startswith("*") else word


def below(roots: Sequence[Word], names: Sequence[Word], is_deep: bool, allowance: Allowance) -> list[Word]:
    """Each name under each root."""
    starts = [value for root in roots or [Word(".")] for value in allowance.values_of(root)]
    ends = [value for name in names or [Word("*")] for value in allowance.values_of(name)]
    if not allowance.covers(len(starts) * sum(STEPS_PER_WORD + len(end) for end in ends)):
        return []
    return [Word(start, "/**/" if is_deep else "/", end) for start in starts for end in ends]


def found_by_find(program: Program, allowance: Allowance) -> Listing:
    words = program.argv[1:]
    words = words[next((i for i, word in enumerate(words) if word not in ("-H", "-L", "-P", "-E", "-x")), 0) :]
    count = next((index for index, word in enumerate(words) if word[:1] in ("-", "(", "!")), len(words))
    roots, branches = words[:count], _branches(words[count:])
    is_deep = not any(pair == ("-maxdepth", "1") for pair in zip(words, words[1:]))
    spared = [each for branch in branches if branch.prunes for each in branch.whole_paths(program.folder)]
    found: Listing = []
    for branch in [x for x in branches if x.acts] or [x for x in branches if not x.prunes] or branches:
        own = [_whole_path(each, program.folder) for each in branch.excluded]
        if not allowance.covers(len(spared) + len(roots)):
            break
        search = Search(
            branch.is_exact, [*own, *([] if branch.prunes else spared)], branch.ignores_case, branch.only_files
        )
        if branch.is_empty_folder:
            continue
        if branch.paths:
            found += [(_deep_path(path), search) for path in branch.paths]
            continue
        found += [(word, search) for word in below(roots, branch.names, is_deep, allowance)]
        found += [] if branch.names or branch.only_files else [(root, search) for root in roots if root != "."]
    return found


class Branch:
    """The tests between two `-o` of find's expression."""

    def __init__(self) -> None:
        self.names: list[Word] = []
        self.paths: list[Word] = []
        self.excluded: list[str] = []
        self.is_exact = True
        self.acts = self.prunes = self.ignores_case = self.only_files = self.only_folders = self.only_empty = False

    @property
    def is_empty_folder(self) -> bool:
        return self.only_folders and self.only_empty

    def whole_paths(self, folder: str) -> list[str]:
        paths = [*(f"*/{name}" for name in self.names), *(_whole_path(path, folder) for path in self.paths)]
        return [path + end for path in paths for end in ("", "/*")]

    def add(self, test: str, value: Word, is_negated: bool) -> None:
        self.ignores_case |= test in ("-iname", "-ipath")
        if test in ("-name", "-iname", "-path", "-ipath", "-wholename"):
            is_name = test in ("-name", "-iname")
            if is_negated:
                self.excluded.append(f"*/{value}" if is_name else value)
            else:
                (self.names if is_name else self.paths).append(value)
            self.is_exact &= not (self.names and self.paths)
        elif test == "-type" and not is_negated:
            self.only_files, self.only_folders = value == "f", value == "d"
        elif test not in FIND_NEUTRAL or (test == "-maxdepth" and value != "1"):
            self.is_exact = False
            self.only_empty |= test == "-empty" and not is_negated


def _branches(expression: list[Word]) -> list[Branch]:
    branches, depth, negated_depth, command_end = [Branch()], 0, None, 0
    for index, (before, word, after) in enumerate(zip(["", *expression], expression, [*expression[1:], Word()])):
        branch, is_negated = branches[-1], before in ("!", "-not")
        if index < command_end:
            continue
        if word == "(":
            negated_depth = depth if is_negated and negated_depth is None else negated_depth
            depth += 1
        elif word == ")":
            depth -= 1
            negated_depth = None if depth == negated_depth else negated_depth
        elif word in ("-o", "-or"):
            branches += [] if depth else [Branch()]
        elif word in FIND_ACTIONS:
            # A command before another action is a test.
            branch.is_exact &= not (branch.acts and command_end)
            branch.acts = True
            if word in FIND_COMMANDS:
                ends = (i for i in range(index, len(expression)) if expression[i] in (";", "+"))
                command_end = next(ends, len(expression))
        elif word == "-prune":
            branch.prunes = True
        elif word.startswith("-") and not branch.acts:
            branch.add(word, after, is_negated or negated_depth is not None)
    return branches


def _whole_path(pattern: str, folder: str) -> str:
    return pattern if pattern.startswith("*") else absolute_by_text(pattern, folder).replace("\\", "/")


def _deep_path(pattern: Word) -> Word:
    """In `-path`, `*` fits slashes too."""
    if not pattern.is_known:
        return pattern
    return Word(
        "/".join(["**/" + name if name.startswith("*") else name for name in pattern.split("/")]).replace(
            "**/*/", "**/"
        )
    )


def _found_by_fd(program: Program, allowance: Allowance) -> Listing:
    end = next((i for i, word in enumerate(program.argv) if word.lower()[:6] in ("-x", "--exec")), None)
    words, valued = program.argv[1:end], "-e --extension -t --type -d --max-depth -E --exclude"
    options = Options(words, valued)
    names = [Word("*.", ending) for ending in values_given(words, "-e --extension", valued)]
    pattern = Word(*options.operands[:1])
    if not names and (options.has("-g --glob") or pattern.replace("_", "").replace("-", "").isalnum()):
        names = [pattern if options.has("-g --glob") else Word("*", pattern, "*")]
    return [(word, Search(is_exact=False)) for word in below(options.operands[1:], names, True, allowance)]


def _found_by_grep(program: Program, allowance: Allowance) -> Listing:
    words, options = program.argv[1:], program.options(SEARCH_VALUED)
    roots = options.operands[not options.has("-e --regexp -f --file --files") :]
    left_out = values_given(words, "--exclude --exclude-dir", SEARCH_VALUED)
    globs = values_given(words, "--include -g --glob", SEARCH_VALUED)
    left_out += [each.removeprefix("!") for each in globs if each.startswith("!")]
    search = Search(False, [f"*/{name.rstrip('/')}{end}" for name in left_out for end in ("", "/*")])
    found: Listing = [(root, search) for root in roots if root != "."]
    if program.plain_name == "rg" or options.has("-r -R --recursive"):
        names = [each for each in globs if not each.startswith("!")]
        found += [(word, search) for word in below(roots, names, True, allowance)]
    return found


def _found_on_windows(program: Program, options: Options, allowance: Allowance) -> Listing:
    given = options.operands if program.plain_name == "dir" else [options.value("-Path -LiteralPath") or Word(".")]
    roots = [value for word in given for value in allowance.values_of(word)]
    names = list(filter(None, [options.value("-Filter") or options.value("-Include")]))
    is_deep, search = options.has("-Recurse /s"), Search(is_exact=not options.has("-Exclude -Directory -Depth"))
    if program.plain_name == "get-item":
        return [(root, search) for root in roots]
    return [(word, search) for word in windows_matches(roots, names, is_deep, allowance)]


def windows_matches(roots: list[Word], names: list[Word], is_deep: bool, allowance: Allowance) -> list[Word]:
    """With a wildcard or an ending, the last name of a root is itself what is searched for."""
    found = []
    for root in roots or [Word(".")]:
        folder, _, name = root.replace("\\", "/").rpartition("/")
        if root.is_known and ("*" in name or "?" in name or ("." in name.strip(".") and not names)):
            found += below([Word(folder or ".")], names or [Word(name)], is_deep, allowance)
        else:
            found += below([root], names, is_deep, allowance)
    return found
