"""Holding each rule's conditions against one event. What a condition needs is worked out once, and only on request."""

from __future__ import annotations

from hookonce import paths
from hookonce._json_text import unchecked_json
from hookonce._rules.arguments import Arguments
from hookonce._rules.runs import Runs
from hookonce._rules.words import fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from hookonce import HookEvent
    from hookonce._json_text import Object
    from hookonce._rules.branches import Branches
    from hookonce._rules.files import Files
    from hookonce._rules.inputs import Inputs
    from hookonce._rules.runs import Run

INPUT_KEYS = {"input", "input_from", "input_files"}
TOO_LARGE = "this call, which is too large to check"


class Match:
    """`deed` is what the rule holds for, such as "writing a.txt". Without `is_certain`, only a run would tell."""

    def __init__(self, rule: Object, deed: str, is_certain: bool = True) -> None:
        self.rule = rule
        self.deed = deed
        self.is_certain = is_certain


class Judge:
    def __init__(self, event: HookEvent, root: str | None = None, branch: str | None = None) -> None:
        """Patterns start at `root`, by default the project's. `branch` stands in for the one on disk."""
        self._event = event
        self._given_root = root
        self._given_branch = branch
        self._cwd = event.cwd or self._root
        self._runs = Runs(event, self._cwd)
        self._runs_by_name: dict[str, list[Run]] = {}
        for run in self._runs.all:
            for name in run.names:
                self._runs_by_name.setdefault(name, []).append(run)
        self._arguments: dict[Run, Arguments] = {}
        self._rules: list[Object] = []
        self._files: Files | None = None
        self._inputs: Inputs | None = None
        self._branches: Branches | None = None
        self._addresses: list[str] | None = None

    @property
    def _root(self) -> str:
        return self._given_root or paths.project_root(self._event)

    def matches(self, book: Object, is_wanted: Callable[[Object], bool]) -> list[Match]:
        """`_project/rule_books.py` makes a book."""
        rules = [unchecked_json(book["rules"][place]) for place in sorted(self._places_in(book))]
        self._rules[:] = filter(is_wanted, rules)
        return [match for rule in self._rules if (match := self._match(rule))]

    def _places_in(self, book: Object) -> set[int]:
        """Of the rules that may hold."""
        if self._runs.is_past_limit:
            return set(range(len(book["rules"])))
        lists = [book["others"], *(book["by_program"].get(name, ()) for name in self._runs_by_name)]
        lists += [places for start, places in book["by_start"].items() if self._runs_one_with(start)]
        if book["by_piece"]:
            lists += [book["by_piece"][piece] for piece in self._touched().pieces_among(book["by_piece"])]
        return {place for places in lists for place in places}

    def _runs_one_with(self, start: str) -> bool:
        return any(name.startswith(start) for name in self._runs_by_name)

    def _touched(self) -> Files:
        from hookonce._rules.files import Files

        self._files = self._files or Files(self._event, self._root, self._rules)
        return self._files

    def _match(self, rule: Object) -> Match | None:
        if ("prompt" in rule) != (self._event.event == "prompt:submit"):
            return None
        conditions = [self._commands(rule)] if "command" in rule else []
        conditions += [self._touches(rule, key) for key in ("read", "write", "delete") if key in rule]
        conditions += [self._touches(rule, "write")] if "text" in rule and "write" not in rule else []
        conditions += [self._fetches(rule)] if "url" in rule else []
        found = []
        for matches in conditions or [self._whole_event(rule)]:
            best = None
            for best in matches:
                if best.is_certain:
                    break
            if best is None:
                return None
            found.append(best)
        return min(found, key=lambda match: match.is_certain)

    def _whole_event(self, rule: Object) -> Iterator[Match]:
        if "prompt" not in rule:
            yield from self._on_branch(rule, f"the tool {self._event.native_tool}", True, self._cwd)
            return
        import re

        if any(re.search(pattern, self._event.prompt or "") for pattern in rule["prompt"]):
            yield from self._on_branch(rule, "this prompt", True, self._cwd)

    def _commands(self, rule: Object) -> Iterator[Match]:
        for name, *words in rule["command"]:
            for run in self._runs_named(name):
                verdict = self._fit(rule, run, words)
                if verdict is False:
                    continue
                is_fed = INPUT_KEYS.isdisjoint(rule) or self._is_fed(rule, run)
                if is_fed is not False:
                    deed = f"`{' '.join(run.program.argv)}`"
                    yield from self._on_branch(rule, deed, bool(verdict and is_fed and run.is_certain), run)
        if self._runs.is_past_limit:
            yield Match(rule, TOO_LARGE, False)

    def _fit(self, rule: Object, run: Run, words: list[str]) -> bool | None:
        arguments = self._arguments_of(run)
        verdict = arguments.fit(words)
        return False if verdict is False or any(map(arguments.are_excused_by, rule.get("unless", ()))) else verdict

    def _runs_named(self, word: str) -> list[Run]:
        found = []
        for name in word.split("|"):
            is_pattern = "*" in name or "?" in name or "[" in name
            for each in [each for each in self._runs_by_name if fits(each, name)] if is_pattern else [name]:
                found += self._runs_by_name.get(each, [])
        return found

    def _arguments_of(self, run: Run) -> Arguments:
        if run not in self._arguments:
            variables = self._runs.variables
            self._arguments[run] = Arguments(run.program, variables.get("USERPROFILE") or variables.get("HOME", "~"))
        return self._arguments[run]

    def _is_fed(self, rule: Object, run: Run) -> bool | None:
        from hookonce._rules.inputs import Inputs

        self._inputs = self._inputs or Inputs(self._event, self._root, self._runs)
        return self._inputs.fit(rule, run, self._is_command)

    def _is_command(self, rule: Object, run: Run, command: list[str]) -> bool:
        is_named = any(fits(name, each) for name in run.names for each in command[0].split("|"))
        return is_named and self._fit(rule, run, command[1:]) is True

    def _touches(self, rule: Object, key: str) -> Iterator[Match]:
        for file, deed, is_certain in self._touched().reached_by(rule, key):
            yield from self._on_branch(rule, deed, is_certain, file.path)
        if not self._touched().is_complete:
            yield Match(rule, TOO_LARGE, False)

    def _fetches(self, rule: Object) -> Iterator[Match]:
        from hookonce._rules.addresses import fetched_addresses, is_among

        if self._addresses is None:
            self._addresses = fetched_addresses(self._event, self._runs.all)
        for address in self._addresses:
            if is_among(address, rule["url"]):
                yield from self._on_branch(rule, f"fetching {address}", True, self._cwd)
        if self._runs.is_past_limit:
            yield Match(rule, TOO_LARGE, False)

    def _on_branch(self, rule: Object, deed: str, is_certain: bool, place: Run | str) -> Iterator[Match]:
        if "branch" not in rule:
            yield Match(rule, deed, is_certain)
            return
        from hookonce._rules.branches import Branches

        self._branches = self._branches or Branches(self._runs.all, self._cwd, self._given_branch)
        verdict = self._branches.fit(rule["branch"], place)
        if verdict is not False:
            yield Match(rule, deed, is_certain and verdict is True)
