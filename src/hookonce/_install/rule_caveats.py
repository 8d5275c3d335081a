"""Rules that can never hold, and rules that an agent cannot honour."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hookonce._dispatch.rules import takes_context_before_tools
from hookonce._generated.catalog import Agent
from hookonce._install.selection import answers_at, native_events, select
from hookonce._project.checker import Table
from hookonce._project.rule_books import events_of
from hookonce._project.rule_checks import PATH_KEYS
from hookonce._rules.words import fits

ABOUT_TOOLS = ("command", "read", "write", "delete", "text", "tools", "url")
READING_TOOLS = {"read_file", "list_dir", "grep", "glob", "diagnostics"}
WRITING_TOOLS = {"write_file", "edit_file", "move_file", "delete_file", "create_dir"}
# Besides a shell, an MCP tool and an agent's own, which may do anything.
TOOLS_FOR = {
    "command": set(),
    "url": {"web_fetch"},
    "read": READING_TOOLS,
    "write": WRITING_TOOLS,
    "delete": WRITING_TOOLS,
    "text": {"write_file", "edit_file"},
}
SHELL_SYNTAX = re.compile(r"\|\|?|&&?|;|\d?>>?|<|[\w./-]+;")
PATTERN_FAULTS = {
    r"\\[\w*]": "has a backslash. Folders are separated by /, on Windows too",
    r"\{[^{}]*,[^{}]*\}": "has braces, which .gitignore does not know. Make a list",
    r"(\A|/)\.\./": "has `..`. Start it with ~/ or with // for the top of the file system",
    r"\A[A-Za-z]:/": "starts with a drive. Start it with ~/ or with // for the top of any drive",
    r"\A\$\{?[A-Z_]+\}?/|\A%\w+%/": "starts with a variable. Start it with ~/ for the home folder",
    r"\A#": "is a comment, as in .gitignore. Write \\#",
    r"\A/(home|Users)/\w+/|\A/etc/": "starts at the project's root. For the top of the file system, write //",
    r"\S, \S": "has a comma and a space. Make a list",
}
MOST_NAMED = 8


def dead_rules(rules: list[Table]) -> Iterator[str]:
    for rule in rules:
        yield from (f"The rule {rule['name']} cannot work as written: {why}." for why in _faults(rule))


def unhonoured_rules(agent: Agent, rules: list[Table]) -> Iterator[str]:
    names_by_caveat: dict[str, list[str]] = {}
    for rule in (rule for rule in rules if agent.id in rule.get("agents", [agent.id])):
        for caveat in _caveats(agent, rule):
            names_by_caveat.setdefault(caveat, []).append(rule["name"])
    for caveat, names in names_by_caveat.items():
        more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
        yield f"{', '.join(names[:MOST_NAMED])}{more}: {caveat}"


def _faults(rule: Table) -> Iterator[str]:
    if "prompt" in rule and (others := [key for key in ABOUT_TOOLS if key in rule]):
        yield f"`prompt` is about a prompt, and `{others[0]}` about a tool's call. Make two rules"
    if "prompt" in rule and rule["action"] == "ask":
        yield "no agent can ask about a prompt. Use `block` or `notice`"
    for words in [*rule.get("command", []), *rule.get("input_from", [])]:
        yield from _command_faults(words, rule.get("unless", []) if words in rule["command"] else [])
    if any({"echo", "printf"} & set(words[0].split("|")) for words in rule.get("input_from", [])):
        yield "what `echo` and `printf` print is plain text to a rule. Use `input`, not `input_from`"
    for key in (key for key in (*PATH_KEYS, "url", "branch") if key in rule):
        if all(pattern.startswith("!") for pattern in rule[key]):
            yield f'`{key}` only takes back. Put "*" first'
    for line in (line.removeprefix("!") for key in PATH_KEYS for line in rule.get(key, [])):
        yield from [f"`{line}` {why}" for sign, why in PATTERN_FAULTS.items() if re.search(sign, line)][:1]
    for pattern in [*rule.get("url", []), *rule.get("branch", [])]:
        if re.search(r"\\|\A\^|\$\Z|\s|\||\(", pattern):
            yield f"`{pattern}` is no regular expression. Use * for any text, and a list for several"
    for key in ("text", "prompt", "input"):
        if any("\b" in pattern for pattern in rule.get(key, [])):
            yield f"in double quotes, the \\b of `{key}` is a backspace. Use single quotes"
    tools = set(rule.get("tools", ["bash"]))
    if not any(tool in ("bash", "mcp") or ":" in tool for tool in tools):
        yield from (
            f"none of its `tools` has a `{key}`" for key, able in TOOLS_FOR.items() if key in rule and not tools & able
        )


def _command_faults(words: list[str], excuses: list[list[str]]) -> Iterator[str]:
    line = " ".join(words)
    if any(SHELL_SYNTAX.fullmatch(word) for word in words):
        yield f"`{line}` is more than one program and its arguments. For a pipe use `input_from`, and for > use `write`"
    elif re.search(r"[\^$()+]\w|[\^$()]|\.\*\S|\A-|=", words[0]) or any(
        re.search(r"\\[sbwd][+*]?\Z|\\s[+*]", x) for x in words
    ):
        yield f"`{line}` must be a program's name and plain words, with * for any text"
    for excuse in (excuse[0] for excuse in excuses if len(excuse) == 1):
        if any(all(any(fits(each, x) for x in excuse.split("|")) for each in word.split("|")) for word in words[1:]):
            yield f"`{excuse}` is in `{line}`, and in `unless` too"


def _caveats(agent: Agent, rule: Table) -> Iterator[str]:
    action, event = rule["action"], events_of(rule)[0]
    if action == "context" and event == "tool:before" and not takes_context_before_tools(agent.dialect):
        event = "tool:after"
    natives = native_events(agent, [event])
    heard = {answer for native in natives for answer in answers_at(agent, native, event)}
    if not natives:
        yield f"It has no {event}, so such a rule does nothing."
    elif action == "ask" and action not in heard:
        yield "It cannot ask, so it blocks until you run `hookonce allow`."
    elif action not in heard:
        yield f"It does not honour {action} at {event}, so such a rule does nothing."
    if natives and (missing := select(agent, [event], rule.get("tools", [])).missing_tools):
        yield f"It has no tool {', '.join(missing)}."
