from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

import click

from hookonce._check.examples import Trial, trials
from hookonce._check.whole_file import file_named_by
from hookonce._cli.report import Failure, json_option, print_json, print_line
from hookonce._install.rule_caveats import dead_rules
from hookonce._project import FILE_NAME, SetupError, load_hooks, project_around, read_file, user_folder
from hookonce._project.checker import Table
from hookonce._project.packs import written_packs
from hookonce._project.rule_checks import RuleChecker
from hookonce.hooks.guard import is_switched_on


@click.command()
@json_option
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(files: tuple[Path, ...], as_json: bool) -> None:
    """Test your rules against their examples.

    Each example under `matches` must match its rule, and none under `passes` may. By default it tests hookonce.toml,
    the files that it includes, and its packs. No command is run. The exit code is 1 if an example fails, or a rule can
    never match.

    \b
    Examples:
      hookonce test
      hookonce test rules/infra.toml
    """
    rules: list[Table] = []
    done: list[Trial] = []
    try:
        for path in [path.absolute() for path in files] or filter(None, [file_named_by([], Path.cwd())]):
            own, packed = _rules_in(path)
            rules += own + packed
            done += trials(own, project_around(str(path.parent)) or os.getcwd())
            with tempfile.TemporaryDirectory() as empty:  # what a pack proves does not depend on the project
                done += trials(packed, empty)
    except (SetupError, ValueError) as error:
        raise Failure(error) from None
    wrong, dead = [trial for trial in done if not trial.is_right], list(dead_rules(rules))
    untried = [rule["name"] for rule in rules if not rule.get("matches")]
    if as_json:
        failures = [{"rule": each.rule, "example": each.example, "shouldMatch": each.should_match} for each in wrong]
        counts = {"rules": len(rules), "examples": len(done)}
        print_json({**counts, "failures": failures, "problems": dead, "untried": untried, "ok": not (wrong or dead)})
    else:
        for each in wrong:
            print_line(f"{each.rule} should {'match' if each.should_match else 'pass'}: {each.example}", "red")
        for problem in dead:
            print_line(problem, "red")
        if untried:
            print_line(f"With no example under `matches`: {', '.join(untried)}.", "yellow")
        summary = f"Rules: {len(rules)}. Examples: {len(done)}. Failed: {len(wrong)}."
        print_line(summary, "bold red" if wrong or dead else "green")
    sys.exit(1 if wrong or dead else 0)


def _rules_in(path: Path) -> tuple[list[Table], list[Table]]:
    """The person's, and those of the packs that the file switches on."""
    file = load_hooks(str(path.parent), path.parent == Path(user_folder())) if path.name == FILE_NAME else None
    if file is None:
        return RuleChecker(str(path), read_file(str(path)) or b"").rule_file(), []
    guards = [hook.options for hook in file.all_hooks if hook.use == "guard"]
    packed = [{**rule, "pack": pack} for pack, own in written_packs().items() for rule in own]
    return file.rules, [rule for rule in packed if any(is_switched_on(rule, options) for options in guards)]
