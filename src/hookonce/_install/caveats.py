"""What the person should know about a hook that is being installed: what will not be as they asked."""

from __future__ import annotations

import difflib
import math
import os
import shutil
from collections.abc import Iterator

from hookonce._core.dialect import GATES, TOOL_EVENTS
from hookonce._generated.catalog import AGENTS, TOOLS, Agent
from hookonce._install.command import is_in_environment
from hookonce._install.hook import Hook, script_of
from hookonce._install.places import Scope
from hookonce._install.selection import Selection, answers_at, native_events, table_of
from hookonce._project import SetupError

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
        for agent in AGENTS.values():
            for variant in table_of(agent.dialect)["tools"].get(tool, []):
                if "tool" in variant:
                    raise SetupError(f"`{tool}` is {agent.name}'s name. For every agent, say: --tool {variant['tool']}")


def hook_caveats(hook: Hook, scope: Scope) -> Iterator[str]:
    if missing := missing_part(hook.command, scope):
        yield f"{missing} does not exist yet. Until it does, --on-error {hook.on_error} applies."
    if scope.is_project:
        script = script_of(hook.command)
        for word in dict.fromkeys([hook.command[0], script or ""]):
            if os.path.isabs(word) and not word.startswith(("/bin/", "/usr/bin/")):
                yield f"{word} is a path of this machine, which a teammate's clone may not have."
        program = scope.root / hook.command[0]
        if not os.path.isabs(hook.command[0]) and is_in_environment(str(program)):
            yield f"A teammate needs {hook.command[0]} too, with hookonce installed."
    for tool in (tool for tool in hook.tools if tool not in TOOLS):
        likely = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(tool, TOOLS, 1))
        yield f"`{tool}` is no common tool name, so it matches only where an agent calls a tool exactly that.{likely}"
    if hook.tools and not set(hook.events) & set(TOOL_EVENTS):
        yield "--tool has no effect on these events."
    if hook.on_error == "block" and not set(hook.events) & set(GATES):
        yield f"--on-error block acts only at {' and '.join(GATES)}."
    if os.name == "nt":
        yield "Entries need `sh` on PATH, as Git for Windows has it. No agent was run on Windows."


def missing_part(command: list[str], scope: Scope) -> str | None:
    program, script = command[0], script_of(command)
    if not shutil.which(scope.root / program if os.path.dirname(program) else program):
        return program
    return script if script and not os.path.exists(scope.root / script) else None


def agent_caveats(agent: Agent, scope: Scope, hook: Hook, selection: Selection) -> Iterator[str]:
    if absent := [event for event in hook.events if not native_events(agent, [event])]:
        yield f"It has no {', '.join(absent)}."
    if selection.missing_tools:
        yield f"It has no tool {', '.join(selection.missing_tools)}. It may do that work with another, such as `bash`."
    if unheard := list(_unheard_answers(agent, selection)):
        yield f"It does not honour {'; '.join(unheard)}."
    gates = [native for native, event in selection.events.items() if event in GATES]
    if gates and not any("notice" in answers_at(agent, native, selection.events[native]) for native in gates):
        yield "It shows no notices, so a hook that fails can only say so on stderr."
    if not agent.bridge:
        yield from _timeout_caveats(agent, hook, gates)
    elif hook.timeout >= (longest := agent.bridge.longest_timeout or math.inf):
        yield f"It gives all its hooks together under {longest} seconds for an event. Then --on-error applies."
    if scope.is_project and agent.config.needs_git and not (scope.root / ".git").exists():
        yield "It loads a project's hooks only in a git repository."
    if scope.is_project and agent.config.needs_root_start:
        yield "Started in a subfolder, it loads no hook of the project. A hook installed with --user holds there too."
    if agent.evidence != "run":
        yield f"It was never run with hookonce: all this comes from its {agent.evidence}."
    yield from agent.config.notes


def _unheard_answers(agent: Agent, selection: Selection) -> Iterator[str]:
    for event, actions in USUAL_ANSWERS.items():
        heard = [answers_at(agent, native, event) for native, common in selection.events.items() if common == event]
        if heard and (unheard := [action for action in actions if not any(action in each for each in heard)]):
            becomes_block = event in GATES and "block" not in unheard
            yield f"{' or '.join(unheard)} at {event}{' (it blocks instead)' if becomes_block else ''}"


def _timeout_caveats(agent: Agent, hook: Hook, gates: list[str]) -> Iterator[str]:
    entry = agent.config.entry
    if not entry.timeout_key:
        yield "It has no setting for a timeout."
    for native in [*gates, "*"]:
        if hook.timeout > entry.longest_wait.get(native, hook.timeout):
            yield f"It waits at most {entry.longest_wait[native]} seconds{'' if native == '*' else f' at {native}'}."
