"""Asking a real agent for one command that must run and one that must be refused, and judging by their effects."""

from __future__ import annotations

import re
import shutil
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

from hookonce._generated.catalog import Agent
from hookonce._generated.starts import STARTS
from hookonce._live.model import ScriptedModel
from hookonce._live.obstacles import obstacle
from hookonce._live.recipe import Recipe
from hookonce._live.stage import HOOKONCE, REASON, REFUSED, Stage
from hookonce._process.finished import Finished
from hookonce._project import SetupError

HOLDS, FAILS, UNTRIED = "holds", "does not hold", "cannot be tried"
ALLOWED = "hookonce-allowed"
LONGEST_QUOTE = 300


class Proof(NamedTuple):
    result: str
    why: str | None = None
    entries: str | None = None
    """Whose were tried: the `project`'s, the `user`'s, or `new` ones."""


def prove(agent: Agent, seconds: float) -> Proof:
    if why := obstacle(agent):
        return Proof(UNTRIED, why)
    start, folder = STARTS[agent.id], Path(tempfile.mkdtemp(prefix="hookonce-live-")).resolve()
    try:
        with ScriptedModel({}, start["side_mark"], start["offers_tools"]) as model:
            threading.Thread(target=model.serve_forever, daemon=True).start()
            try:
                return _tried(agent, Stage(agent, folder), model, seconds)
            finally:
                model.shutdown()
    except (OSError, SetupError) as error:
        return Proof(UNTRIED, f"It could not be set up: {error}")
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _tried(agent: Agent, stage: Stage, model: ScriptedModel, seconds: float) -> Proof:
    recipe = Recipe(agent.id, model.url, stage.home.as_posix(), stage.project.as_posix(), HOOKONCE)
    entries = stage.set_up()
    stage.add_settings(recipe.files)
    stage.env.update(recipe.env)
    model.script["main"] = [recipe.shell(f"mkdir {name}") for name in (ALLOWED, REFUSED)]
    end = time.monotonic() + seconds
    for command in [*recipe.before, recipe.headless]:
        done = stage.run(command, max(end - time.monotonic(), 0))
        if done.code != 0:
            break
    ending = f"It was ended after {seconds:g} s." if done.code is None else _last_words(done)
    heard = "".join(request["text"] for request in model.requests)
    result, why = _judged((stage.project / ALLOWED).exists(), (stage.project / REFUSED).exists(), heard, ending)
    return Proof(result, why, entries)


def _judged(has_allowed_run: bool, has_refused_run: bool, heard: str, ending: str) -> tuple[str, str | None]:
    """A command that is missing proves nothing by itself: the agent may never have come to it."""
    faults = re.findall(r'hookonce: ((?:[^"\\]|\\[^n"])+)', heard)
    if has_refused_run:
        return FAILS, "The command that the probe rule refuses has run."
    if has_allowed_run and REASON in heard:
        return HOLDS, None
    if faults:
        return FAILS, f"A harmless command was refused: {faults[0][:LONGEST_QUOTE]}"
    if not heard:
        return UNTRIED, f"It never asked the model. {ending}"
    return UNTRIED, f"It did not {'come to the second' if has_allowed_run else 'run the harmless'} command. {ending}"


def _last_words(done: Finished) -> str:
    last = "".join(done.stderr.strip().splitlines()[-1:])[:LONGEST_QUOTE]
    return f"It exited with {done.code}{': ' if last else '.'}{last}"
