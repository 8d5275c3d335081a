"""What the person should know about a hook that is being installed: what will not be as they asked."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator

from hookonce._core.dialect import GATES, TOOL_EVENTS
from hookonce._dispatch.commands import OUR_PYTHON, argv_of, script_of
from hookonce._generated.catalog import TOOLS, Agent
from hookonce._install.changes import Changes
from hookonce._install.installed import Installed
from hookonce._install.places import Scope, project_scope
from hookonce._install.selection import Selection, answers_at, native_events, seconds_at, select
from hookonce._install.settings import Settings
from hookonce._install.survey import registry_of
from hookonce._process.lookup import which
from hookonce._project import Hook, SetupError
from hookonce._project.checker import common_name_of
from hookonce._project.keys import NATIVE

# The answers that people count on at each event.
USUAL_ANSWERS = {
    "tool:before": ["block", "modify", "ask"],
    "permission:request": ["block"],
    "tool:after": ["context", "replace_output"],
    "prompt:submit": ["block", "context"],
    "session:start": ["context"],
    "turn:stop": ["keep_working"],
    "agent:stop": ["keep_working"],
}


def refuse_native_tools(tools: list[str]) -> None:
    """One agent's name for a tool would match nothing under the others."""
    for tool in (tool for tool in tools if tool not in TOOLS):
        if not tool.strip() or any(letter in tool for letter in "|,^$()"):
            raise SetupError(f"--tool takes one name, not {tool!r}. Repeat it for several. Common: {', '.join(TOOLS)}")
        if known := common_name_of(tool):
            raise SetupError(f"`{tool}` is {known[0]}'s name. For every agent, say: --tool {known[1]}")


def hook_caveats(hook: Hook, scope: Scope) -> Iterator[str]:
    if missing := missing_part(hook):
        yield f'{missing} does not exist yet. Until it does, on_error = "{hook.on_error}" applies.'
    program = hook.program or [hook.function_file]
    for word in dict.fromkeys([program[0], script_of(program) or ""]) if scope.is_project else []:
        if os.path.isabs(word) and not word.startswith(("/bin/", "/usr/bin/")):
            yield f"{word} is a path of this machine, which a teammate's clone may not have."
    for tool in (tool.removeprefix(NATIVE) for tool in hook.tools if tool.startswith(NATIVE)):
        likely = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(tool, TOOLS, 1))
        yield f"`{tool}` is no common tool name, so it matches only where an agent calls a tool exactly that.{likely}"
    if hook.tools and not set(hook.events) & set(TOOL_EVENTS):
        yield "Its tools make no difference at these events."
    if hook.on_error == "block" and not set(hook.events) & set(GATES):
        yield f'on_error = "block" acts only at {" and ".join(GATES)}.'


def missing_part(hook: Hook) -> str | None:
    def is_there(path: str) -> bool:
        return os.path.exists(os.path.join(hook.folder, os.path.expanduser(path)))

    if hook.program is None:
        file = hook.function_file
        return file if hook.call and not is_there(file) else None
    argv = argv_of(hook, hook.program)
    is_found = hook.program[0] in OUR_PYTHON or is_there(argv[0]) or which(argv[0])
    script = script_of(argv)
    return hook.program[0] if not is_found else script if script and not is_there(script) else None


def agent_caveats(agent: Agent, scope: Scope, hook: Hook) -> Iterator[str]:
    selection = select(agent, hook.events, hook.tools)
    yield from reach_caveats(agent, hook)
    if unheard := list(_unheard_answers(agent, selection)):
        yield f"It does not honour {'; '.join(unheard)}."
    gates = [native for native, event in selection.events.items() if event in GATES]
    if gates and not any("notice" in answers_at(agent, native, selection.events[native]) for native in gates):
        yield "It shows no notices, so a hook that fails can only say so on stderr."
    yield from scope_caveats(agent, scope)


def reach_caveats(agent: Agent, hook: Hook) -> Iterator[str]:
    """Where the hook does not run, or not for as long as its table says."""
    selection = select(agent, hook.events, hook.tools)
    if absent := [event for event in hook.events if not native_events(agent, [event])]:
        yield f"It has no {', '.join(absent)}."
    if selection.missing_tools:
        yield f"It has no tool {', '.join(selection.missing_tools)}. It may do that work with another, such as `bash`."
    gates = [native for native, event in selection.events.items() if event in GATES]
    for native in [*gates, "*"]:
        if hook.timeout > seconds_at(agent, native) and (
            native == "*" or seconds_at(agent, native) != seconds_at(agent, "*")
        ):
            yield f"It waits at most {seconds_at(agent, native)} seconds{'' if native == '*' else f' at {native}'}."


def scope_caveats(agent: Agent, scope: Scope) -> Iterator[str]:
    if agent.bridge and (longest := agent.bridge.longest_timeout):
        yield f"It gives all hooks together under {longest} seconds for an event. Then on_error applies."
    if scope.is_project and agent.config.needs_git and not (scope.root / ".git").exists():
        yield "It loads a project's hooks only in a git repository."
    if scope.is_project and agent.config.needs_root_start:
        yield (
            "If you start it in a subfolder, it ignores the project's hooks."
            " To cover that, run `hookonce sync --user --agent ID` once, and `hookonce trust` here."
        )
    if scope.is_project and "$sourced" in agent.config.entry.handler.values():
        yield "If you switch to a branch without .hookonce/, it refuses tool calls until it reads its settings again."
    if agent.evidence != "run":
        yield "hookonce was never run with it. Its support comes from its docs and source."
    yield from agent.config.notes


def steps_for(hook: Installed, changes: Changes) -> Iterator[str]:
    """What is left for the person before the agent runs the hook."""
    registry = registry_of(hook.agent, changes)
    settings = Settings(hook.scope if hook.scope.is_project else project_scope())
    yield from (f"{problem} {fix}" for problem, fix in (registry.problems() if registry else []))
    yield from (f"`{key}` in {file} turns the hooks off." for file, key in settings.switches(hook))
    yield from (trust.step for trust in settings.open_steps(hook))
    yield from launch_step(hook.agent)


def launch_step(agent: Agent) -> list[str]:
    if not (agent.bridge and agent.bridge.launched):
        return []
    return [f"Start it with `hookonce launch {agent.id}`. Plain `{agent.config.program}` runs no hooks."]


def _unheard_answers(agent: Agent, selection: Selection) -> Iterator[str]:
    for event, actions in USUAL_ANSWERS.items():
        heard = [answers_at(agent, native, event) for native, common in selection.events.items() if common == event]
        if heard and (unheard := [action for action in actions if not any(action in each for each in heard)]):
            becomes_block = event in GATES and "block" not in unheard
            yield f"{' or '.join(unheard)} at {event}{' (it blocks instead)' if becomes_block else ''}"
