"""Stop shell commands that destroy work or the machine. A guard rail, not a sandbox.

--packs PACK       also ask before what this pack knows, such as git, cloud or databases; or all
--block PACK       block, where this pack or rule of a pack would ask; or all
--skip RULE        switch off delete, push, discard, device, download or permissions, or a pack or its rule
--allow FOLDER     treat this folder as throwaway, like those in /tmp
--protect BRANCH   refuse to delete it or push to it with --force-with-lease, as for main and master
--ask              ask the person, where the guard would block
--unknown ANSWER   ask (the default), block or approve, where it cannot tell what a command does

The first five may be repeated.
"""

from __future__ import annotations

from hookonce import ask, block
from hookonce.hooks._guard import RULES, Guard
from hookonce.hooks._options import run_with_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {
    "--skip": [],
    "--allow": [],
    "--protect": [],
    "--ask": False,
    "--unknown": "ask",
    "--packs": [],
    "--block": [],
}


def handle(event: HookEvent, options: Options) -> Answer | None:
    return next(iter(refusals(event, options).values()), None)


def refusals(event: HookEvent, options: Options, left_out: Sequence[str] = ()) -> dict[str, Answer]:
    """By rule, the strongest first."""
    if event.event not in ("tool:before", "permission:request"):
        return {}
    options = {**OPTIONS, **options}  # a caller may know only the first release's
    validate(options)
    options["--skip"] = [*options["--skip"], *left_out]
    findings = Guard(event, options["--skip"], options["--allow"], options["--protect"]).findings()
    certain = "ask" if options["--ask"] else "block"
    said = [(certain if x.is_certain else options["--unknown"], x.is_certain, x.rule, x.message) for x in findings]
    if options["--packs"] and not any(each[:2] == ("block", True) for each in said):
        said += _said_by_packs(event, options)
    found: dict[str, Answer] = {}
    for action, _, rule, message in sorted(said, key=lambda each: (not each[1], each[0] != "block")):
        if action != "approve":
            found.setdefault(rule, block(message) if action == "block" else ask(message))
    return found


def _said_by_packs(event: HookEvent, options: Options) -> Iterator[tuple[str, bool, str, str]]:
    from hookonce._generated.packs import BOOK
    from hookonce._rules import Judge, answer_to

    for match in Judge(event).matches(BOOK, lambda rule: is_switched_on(rule, options)):
        action = "block" if _is_named(match.rule, options["--block"]) and not options["--ask"] else "ask"
        action = action if match.is_certain else options["--unknown"]
        yield action, match.is_certain, match.rule["name"], answer_to(match, action)["message"]


def is_switched_on(rule: Options, options: Options) -> bool:
    return _is_named(rule, options["--packs"]) and not _is_named(rule, options["--skip"])


def _is_named(rule: Options, names: list[str]) -> bool:
    return "all" in names or rule["pack"] in names or rule["name"] in names


def validate(options: Options) -> None:
    if options["--unknown"] not in ("ask", "block", "approve"):
        raise ValueError(f"--unknown takes ask, block or approve, not {options['--unknown']!r}")
    if options.get("--packs") or options.get("--block") or not set(options["--skip"]) <= set(RULES):
        _check_names({**OPTIONS, **options})


def _check_names(options: Options) -> None:
    from hookonce._generated.packs import PACKS

    for pack in options["--packs"]:
        if pack != "all" and pack not in PACKS:
            raise ValueError(f"{pack!r} is no pack; use all, or one of: {', '.join(PACKS)}")
    packs = list(PACKS) if "all" in options["--packs"] else options["--packs"]
    for name in [name for name in options["--skip"] if name not in RULES] + options["--block"]:
        pack = name.partition("-")[0]
        is_for_all = name == "all" and name not in options["--skip"]
        if not is_for_all and name not in (PACKS.keys() | PACKS.get(pack, ())):
            known = PACKS.get(pack) or [*(RULES if name in options["--skip"] else ["all"]), *PACKS]
            raise ValueError(f"{name!r} is no rule; use one of: {', '.join(known)}")
        if name in options["--block"] and not (packs if is_for_all else pack in packs):
            raise ValueError(f"--block has {name!r}, which does nothing until it is among --packs")


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, "block")
