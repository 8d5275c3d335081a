"""Whether a program's arguments fit a rule's `command` or `unless`. True and False are certain, and None is doubt."""

from __future__ import annotations

from hookonce._rules.words import fits
from hookonce.shell import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Program, Word

ANY_OPERANDS = "**"
NO_MORE_OPERANDS = "$"
WITHOUT = "!-"
OFF = ("false", "$false", "none", "no", "0")
# Past these lengths `-name` is a name, and not letters. An excuse must be the surer of the two.
MOST_LETTERS_IN_A_RULE, MOST_LETTERS_IN_AN_EXCUSE = 4, 3
# No table has every program's options, so any other may have the next word for its value.
SWITCHES = {"--", "--silent", "--quiet", "--verbose", "--debug", "--force", "--yes", "--global", "--recursive", "-q"}
OWN_SWITCHES = {"git": "-p -P --paginate --bare", "npm": "-s -g -y", "pnpm": "-s -g -r -w", "yarn": "-s"}


class Arguments:
    def __init__(self, program: Program, home: str) -> None:
        self._program = program
        self._home = home
        self._values = [word.values() for word in program.argv[1:]]
        self._options: list[tuple[int, str]] = []
        self._operands: list[tuple[list[Word], bool]] = []
        """The values of each, and whether it may belong to the option before it."""
        own_switches, may_be_value = OWN_SWITCHES.get(program.plain_name, "").split(), False
        for index, values in enumerate(self._values):
            self._options += [(index, value) for value in values if is_option(value)]
            if operands := [value for value in values if not is_option(value)]:
                is_toolchain = index == 0 and operands[0].startswith("+")
                self._operands.append((operands, may_be_value or is_toolchain or len(operands) < len(values)))
            may_be_value = any(_may_take_a_value(value) and value not in own_switches for value in values)
        named = None if program.shell == "sh" else program.options()
        self._named = None if type(named) is Options else named

    def fit(self, words: list[str]) -> bool | None:
        operands, option = [], None
        if any(self.are_excused_by([word[1:]]) for word in words if word.startswith(WITHOUT)):
            return False
        for word in (word for word in words if not word.startswith(WITHOUT)):
            if is_option(word):
                if not any(self._has_option(each) for each in word.split("|")):
                    return False
            # `curl -X POST` names an option's value, and `git --bare push` an operand.
            elif option is None or word == ANY_OPERANDS or not self._has_one_with_value(option, word):
                operands.append(word)
            option = word if is_option(word) else None
        return self._begin_with(operands)

    def are_excused_by(self, words: list[str]) -> bool:
        """With one word, or with an option and its value. In a loop it must be there in every round."""
        for word in words[0].split("|"):
            wanted = "=".join([word, *words[1:]])
            if is_option(word):
                if self._has_option(wanted, is_excuse=True):
                    return True
            elif any(all(each.is_known and self._is(each, wanted) for each in values) for values in self._values):
                return True
        return False

    def _has_one_with_value(self, option: str, value: str) -> bool:
        return any(self._has_option(f"{name}={each}") for name in option.split("|") for each in value.split("|"))

    def _has_option(self, wanted: str, is_excuse: bool = False) -> bool:
        name, equals, pattern = wanted.partition("=")
        if self._named is not None and (given := self._named.value(name)) is not None:
            return self._is(given, pattern) if equals else given.lower() not in OFF
        for index, word in self._options:
            attached = self._attached_to(name, word, is_excuse)
            if attached is None or (is_excuse and len(self._values[index]) > 1):
                continue
            values = [attached] if attached else self._values[index + 1] if index + 1 < len(self._values) else []
            if any(self._is(value, pattern) for value in values) if equals else _is_on(word, attached, is_excuse):
                return True
        letters = name[1:] if name[1:].isalpha() and not equals else ""
        return 1 < len(letters) <= MOST_LETTERS_IN_A_RULE and all(self._has_option(f"-{x}", is_excuse) for x in letters)

    def _attached_to(self, name: str, word: str, is_excuse: bool) -> str | None:
        """What follows the option in this word, or None if the word has no such option."""
        given, _, value = word.partition("=")
        if len(name) == 2 and name != "--":
            place = word.find(name[1], 1)
            is_among_letters = place > 0 and word[1 : place + 1].isalnum()
            if is_excuse and not (given[1:].isalnum() and len(given) <= 1 + MOST_LETTERS_IN_AN_EXCUSE):
                return None
            return word[place + 1 :].removeprefix("=") if is_among_letters else None
        # Programs in Go take one dash or two.
        bare, wanted = given.lstrip("-").lower(), name.lstrip("-").lower()
        is_cut_short = self._program.plain_name == "git" and len(given) > 4 and wanted.startswith(bare)
        return value if fits(bare, wanted) or (is_cut_short and wanted[len(bare)] != "-") else None

    def _begin_with(self, wanted: list[str]) -> bool | None:
        """All ways through the operands advance together. Each is a place in `wanted`, and whether it is certain."""
        is_whole = wanted[-1:] == [NO_MORE_OPERANDS]
        end = len(wanted) - is_whole
        ways = _past_any_operands({(0, True)}, wanted)
        for values, may_be_value in self._operands:
            if not ways or (len(wanted), True) in ways:
                break
            may_be_options = not values[0].is_known and not isinstance(values[0].parts[0], str)
            following = set()
            for place, is_certain in ways:
                word = wanted[place] if place < len(wanted) else ANY_OPERANDS
                if word == ANY_OPERANDS or may_be_value or may_be_options:
                    following.add((place, is_certain))
                if place >= end or word == ANY_OPERANDS:
                    continue
                if any(self._is(value, word) for value in values):
                    following.add((place + 1, is_certain))
                elif not may_be_value and ANY_OPERANDS not in wanted[:place] and _may_be(values, word):
                    following.add((place + 1, False))
            ways = _past_any_operands(following, wanted)
        return True if (end, True) in ways else None if (end, False) in ways else False

    def _is(self, text: str, word: str) -> bool:
        for pattern in word.split("|"):
            if pattern.startswith(("~", "$HOME")):
                pattern = self._home + pattern.removeprefix("~").removeprefix("$HOME")
            if fits(_plain(text), _plain(pattern)):
                return True
        return False


def is_option(word: str) -> bool:
    """`-d fix` in one word is a text, such as a commit's message."""
    return word.startswith("-") and len(word) > 1 and " " not in word[1:3] and not word[1].isspace()


def _may_take_a_value(word: str) -> bool:
    return is_option(word) and "=" not in word and word not in SWITCHES and not word.startswith("--no-")


def _is_on(word: str, attached: str, is_excuse: bool) -> bool:
    is_doubtful = is_excuse and "$" in attached
    return "=" not in word or not (attached.lower() in OFF or is_doubtful)


def _plain(text: str) -> str:
    return text.lower().replace("\\", "/").rstrip("/") or text


def _past_any_operands(ways: set[tuple[int, bool]], wanted: list[str]) -> set[tuple[int, bool]]:
    for place, word in enumerate(wanted):
        if word == ANY_OPERANDS:
            ways |= {(place + 1, is_certain) for at, is_certain in ways if at == place}
    return ways


def _may_be(values: list[Word], word: str) -> bool:
    """Whether a run may make this word of one of them. Only a name is guessed at, not a path or `:*`."""
    for value in (value for value in values if not value.is_known):
        start, end = (part.lower() if isinstance(part, str) else "" for part in (value.parts[0], value.parts[-1]))
        for pattern in (pattern for pattern in word.lower().split("|") if pattern[:1].isalnum()):
            first, star, _ = pattern.partition("*")
            if (first.startswith(start) and (star or pattern.endswith(end))) or (star and start.startswith(first)):
                return True
    return False
