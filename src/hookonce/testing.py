"""Test a hook on every agent's real payloads. No agent is needed, and no command in a payload is run.

def test_force_pushes_are_blocked(check_hook):
    guard = check_hook("guard.py")
    guard.shell("git push --force").expect("block")

`check_hook` is a pytest fixture that makes a `Hook` in an empty project.
"""

from __future__ import annotations

import contextlib
import json
import os
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Union

from hookonce import HookEvent, approve, parse, render
from hookonce._check.payloads import Payload, outside_any_agent, payloads_in, sample
from hookonce._check.process import Output, run_hook
from hookonce._check.result import Result, result_of
from hookonce._check.whole_file import WholeFile, file_named_by
from hookonce._core.offers import PORTABLE_ACTIONS
from hookonce._core.paths import resolve_path
from hookonce._generated.samples import SAMPLES
from hookonce._install.command import runnable
from hookonce._install.names import READY_START
from hookonce.hooks._catalog import READY

if TYPE_CHECKING:
    from hookonce import Answer

__all__ = ["AGENTS", "Hook", "Result", "Results"]

AGENTS = tuple(SAMPLES)
_Path = Union[str, "os.PathLike[str]"]


class Results(list[Result]):
    """One `Result` for each agent that has the event. `absent` names the others."""

    absent: tuple[str, ...] = ()

    def under(self, agent: str) -> Result:
        for result in self:
            if result.agent == agent:
                return result
        raise LookupError(f"there is no result for {agent!r}, only for: {', '.join(each.agent for each in self)}")

    def expect(self, *actions: str, saying: str | None = None) -> Results:
        """Assert that every agent would do one of these, and that the hook did not fail.

        `saying` must then be in the message, context, output or changed arguments.
        """
        __tracebackhide__ = True
        if not actions or not set(actions) <= set(PORTABLE_ACTIONS):
            raise ValueError(f"expect takes one or more of: {', '.join(PORTABLE_ACTIONS)}")
        if not self:
            raise AssertionError(f"nothing was checked: no payload of this kind is known for {', '.join(self.absent)}")
        wrong = [each for each in self if not each.does(*actions) or (saying and not _says(each, saying))]
        if wrong:
            wanted = " or ".join(actions) + (f", saying {saying!r}" if saying else "")
            lines = "".join(f"\n  {result}" for result in wrong)
            raise AssertionError(f"expected {wanted}, but under {len(wrong)} of {len(self)} agents:{lines}")
        return self


class Hook:
    """A hook to try. Each method sends one kind of event under every agent, in one session for each.

    `command` is a script, the name of a ready hook or a program, with its arguments. Paths in it are from the
    current folder. It may also be a handler, as for `run`, which is then called in this process. With no command,
    or the path of a hookonce.toml, it is that whole file, under the file's agents.
    `cwd` is the project, `env` is added to the hook's environment, and `timeout` is in seconds.
    """

    def __init__(
        self,
        *command: _Path | Callable[[HookEvent], Answer | None],
        agents: Iterable[str] | None = None,
        cwd: _Path = ".",
        env: Mapping[str, str] | None = None,
        timeout: int = 30,
    ) -> None:
        self.agents = tuple(dict.fromkeys([agents] if isinstance(agents, str) else agents or AGENTS))
        for agent in self.agents:
            if agent not in AGENTS:
                raise ValueError(f"{agent!r} is no agent; use one of: {', '.join(AGENTS)}")
        words = [os.fspath(word) for word in command if not callable(word)]
        if len(command) > 1 and len(words) < len(command):
            raise ValueError("give a command, or one handler")
        self.cwd = Path(os.path.abspath(cwd))
        self._handler = command[0] if command and callable(command[0]) else None
        path = None if self._handler else file_named_by(words, self.cwd)
        self._file = WholeFile(path) if path else None
        if self._file:
            self.agents = self._file.agents_among(self.agents if agents else None)
        self._argv = _argv(words, self.cwd) if words and not self._file else []
        self._env = dict(env or {})
        self._timeout = timeout
        self._sessions = {agent: str(uuid.uuid4()) for agent in self.agents}

    def shell(self, command: str) -> Results:
        """The agent is about to run this command."""
        return self._send("shell", command=command)

    def read(self, path: _Path) -> Results:
        """The agent is about to read this file."""
        return self._send("read", path=self._absolute(path))

    def write(self, path: _Path, content: str = "text\n") -> Results:
        """The agent is about to write this file."""
        return self._send("write", path=self._absolute(path), content=content)

    def edit(self, path: _Path, old: str = "old\n", new: str = "text\n") -> Results:
        """The agent is about to replace a text in this file."""
        return self._send("edit", path=self._absolute(path), old=old, content=new)

    def mcp(self, name: str, arguments: Mapping[str, object] | None = None) -> Results:
        """The agent is about to call this tool, given as SERVER/TOOL."""
        server, _, tool = name.removeprefix("mcp:").partition("/")
        if not server or not tool:
            raise ValueError(f"name an MCP tool as SERVER/TOOL, not {name!r}")
        return self._send("mcp", server=server, tool=tool, arguments=dict(arguments or {}))

    def written(self, path: _Path, content: str = "text\n") -> Results:
        """The agent has written this file. It is for you to make it."""
        return self._send("written", path=self._absolute(path), content=content)

    def output(self, text: str, command: str = "make") -> Results:
        """A command has run, and printed this text."""
        return self._send("output", output=text, command=command)

    def prompt(self, text: str) -> Results:
        """The person has sent this prompt."""
        return self._send("prompt", prompt=text)

    def start(self) -> Results:
        """The session starts."""
        return self._send("start")

    def stop(self, again: bool = False) -> Results:
        """The agent has finished its reply: `again` if a hook has already kept this turn going."""
        return self._send("stop", again=again)

    def replay(self, path: _Path) -> Results:
        """Send a file's payload, or that of each line of a trace, as the agent that it came from."""
        payloads = payloads_in(Path(path), self.agents[0] if len(self.agents) == 1 else None)
        callers = [parse(each.data, env=each.env).caller for each in payloads]
        wanted = [each for each, caller in zip(payloads, callers) if caller in self.agents or self.agents == AGENTS]
        if not wanted:
            raise ValueError(f"it is from {', '.join(sorted(set(callers)))}, not from {', '.join(self.agents)}")
        return Results(map(self._try, wanted))

    def _absolute(self, path: _Path) -> str:
        return resolve_path(os.fspath(path), str(self.cwd), self._env.get("HOME") or os.path.expanduser("~"))

    def _send(self, kind: str, **values: object) -> Results:
        payloads = {
            agent: sample(agent, kind, {**values, "project": str(self.cwd), "session": session})
            for agent, session in self._sessions.items()
        }
        results = Results(self._try(payload) for payload in payloads.values() if payload)
        results.absent = tuple(agent for agent, payload in payloads.items() if payload is None)
        return results

    def _try(self, payload: Payload) -> Result:
        env = {**outside_any_agent(), **payload.env, "HOOKONCE_TIMEOUT": str(self._timeout), **self._env}
        event = parse(payload.data, env=env)
        if self._handler is None:
            stdin = json.dumps(payload.data).encode()
            if self._file:
                return result_of(event, self._file.run(event, stdin, str(self.cwd), env, self._timeout))
            return result_of(event, run_hook(self._argv, stdin, str(self.cwd), env, self._timeout))
        start = time.perf_counter()
        with _as_in_a_hook(self.cwd, env):
            answer = self._handler(parse(payload.data, env=env))
        response = render(event, approve() if answer is None else answer)
        trace = {
            "answer": answer or approve(),
            "response": {"applied": response.applied, "exitCode": response.exit_code, "warnings": response.warnings},
        }
        seconds = time.perf_counter() - start
        return result_of(event, Output(response.stdout, response.stderr, response.exit_code, seconds, trace))


def _argv(words: list[str], cwd: Path) -> list[str]:
    if words[0] in READY and not os.path.isfile(words[0]):
        options = words[2:] if words[1:2] == ["--"] else words[1:]  # as for `hookonce install`
        return [sys.executable, "-c", READY_START.format(words[0]), *options]
    if words[0].endswith(".py") and not os.path.isfile(words[0]):
        raise FileNotFoundError(f"there is no file {os.path.abspath(words[0])}")
    argv = runnable(words)
    return argv if cwd == Path.cwd() else [os.path.abspath(word) if os.path.isfile(word) else word for word in argv]


@contextlib.contextmanager
def _as_in_a_hook(cwd: Path, env: dict[str, str]) -> Iterator[None]:
    def move(folder: _Path, variables: dict[str, str]) -> None:
        os.chdir(folder)
        for name in os.environ.keys() - variables.keys():
            del os.environ[name]
        os.environ.update(variables.items() - os.environ.items())

    before = Path.cwd(), dict(os.environ)
    try:
        move(cwd, env)
        yield
    finally:
        move(*before)


def _says(result: Result, text: str) -> bool:
    said = [result.message, result.context, result.output, *(result.input or {}).values()]
    return any(text in each for each in said if isinstance(each, str))
