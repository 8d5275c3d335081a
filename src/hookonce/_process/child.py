"""Running a child to its end, within a time limit and a limit on what it prints. Every child is started here."""

from __future__ import annotations

import os
import select
import sys
import time

from hookonce._sdk.json_text import PIECE
from hookonce._sdk.payload import MAX_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
    from collections.abc import Callable, Mapping, Sequence
    from subprocess import Popen
    from typing import IO
else:
    import _signal

KEPT_OF_STDERR = 64 * 1024
CHECK_SECONDS = 0.02
SHORTEST_PAUSE = 0.0001
READS_TO_EMPTY_A_PIPE = 32


class Finished:
    def __init__(self) -> None:
        self.code: int | None = None
        """None if it had to be ended. Below 0, the signal that ended it."""
        self.fault: str | None = None
        """Why it had to be ended, as the end of a sentence about it."""
        self.is_held_open = False
        """A process that it left running still has its stdout or stderr."""
        self.printed = bytearray()
        self.remarked = bytearray()

    @property
    def stdout(self) -> str:
        return self.printed.decode("utf-8", "replace")

    @property
    def stderr(self) -> str:
        """Only its end, if it is long."""
        return self.remarked.decode("utf-8", "replace")

    def keep(self, piece: bytes, is_stdout: bool) -> None:
        if not is_stdout:
            self.remarked[:] = (self.remarked + piece)[-KEPT_OF_STDERR:]
        elif len(self.printed) <= MAX_BYTES:
            self.printed += piece
        if len(self.printed) > MAX_BYTES:
            self.fault = f"printed more than {MAX_BYTES >> 20} MiB"


def run_child(
    command: Sequence[str] | Callable[[], object],
    stdin: bytes,
    env: Mapping[str, str],
    seconds: float | None,
    *,
    cwd: str | None = None,
    is_merged: bool = False,
    is_apart: bool = False,
    drain_seconds: float = 0,
) -> Finished:
    """Raises OSError if it cannot be started. Past a limit it is ended, with its children.

    A function runs in a fork, and must end it. `is_merged` sends stdout to stderr. `is_apart` gives the child a
    session of its own, with no terminal. What it leaves running is waited for only for `drain_seconds`.
    """
    done = Finished()
    deadline = time.monotonic() + seconds if seconds is not None else float("inf")
    if sys.platform == "win32":
        assert not callable(command)
        child = _Child.start_with_pipes(command, env, cwd, is_merged)
        pump = _pump_with_threads
    else:
        child = _Child.start(command, env, cwd, is_merged, is_apart)
        pump = _pump
    try:
        pump(child, stdin, done, deadline, drain_seconds)
    finally:
        if child.poll() is None:
            from hookonce._process.descendants import end_tree

            end_tree(child.id, is_apart)
            child.wait()
        _close(child.pipes)  # not sooner: a broken pipe would end it, and leave its children running
    if done.code is None:
        done.fault = done.fault or f"did not answer within {round(seconds or 0, 1):g} s"
    elif done.fault is not None:
        done.code = None
    return done


class _Child:
    """`subprocess` takes as long to import as Python takes to start, so it is used only where it is needed."""

    def __init__(self, process: int | Popen[bytes], pipes: Sequence[int] = ()) -> None:
        self.id = process if isinstance(process, int) else process.pid
        self.process = None if isinstance(process, int) else process
        self.pipes = list(pipes)
        """Our ends of its stdin, stdout and stderr, while they are open."""
        self._code: int | None = None

    @classmethod
    def start(
        cls,
        command: Sequence[str] | Callable[[], object],
        env: Mapping[str, str],
        cwd: str | None,
        is_merged: bool,
        is_apart: bool,
    ) -> _Child:
        (its_stdin, inlet), (out, its_stdout), (err, its_stderr) = os.pipe(), os.pipe(), os.pipe()
        ours, its = [inlet, out, err], [its_stdin, its_stdout, its_stderr]
        standard = [its_stdin, its_stderr if is_merged else its_stdout, its_stderr]
        process: int | Popen[bytes]
        try:
            if callable(command):
                process = os.fork()
            elif cwd is None and not is_apart:
                actions = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(standard)]
                ignored_by_python = [_signal.SIGPIPE, _signal.SIGXFSZ]
                process = os.posix_spawnp(
                    command[0], [*command], env, file_actions=actions, setsigdef=ignored_by_python
                )
            else:
                import subprocess

                streams = {"stdin": standard[0], "stdout": standard[1], "stderr": standard[2]}
                process = subprocess.Popen(command, cwd=cwd, env=env, start_new_session=is_apart, **streams)  # type: ignore[call-overload]
        except BaseException:
            _close(ours + its)
            raise
        if process == 0 and callable(command):
            for number, end in enumerate(standard):
                os.dup2(end, number)
            _close(ours + its)
            os.environ.update(env)
            for name in os.environ.keys() - env.keys():
                del os.environ[name]
            command()
        _close(its)
        return cls(process, ours)

    @classmethod
    def start_with_pipes(
        cls, command: Sequence[str], env: Mapping[str, str], cwd: str | None, is_merged: bool
    ) -> _Child:
        from subprocess import PIPE, STDOUT, Popen

        # cmd.exe does not undo the quoting that other programs expect.
        line = f'"{command[0]}" /d /s /c "{command[-1]}"' if list(command) == shell_command(command[-1]) else command
        stderr = STDOUT if is_merged else PIPE
        return cls(Popen(line, bufsize=0, cwd=cwd, env=env, stdin=PIPE, stdout=PIPE, stderr=stderr))

    def poll(self) -> int | None:
        if self.process is not None:
            return self.process.poll()
        if self._code is None:
            ended, status = os.waitpid(self.id, os.WNOHANG)
            self._code = os.waitstatus_to_exitcode(status) if ended else None
        return self._code

    def wait(self) -> None:
        """After it was killed. One that is stuck in the kernel is left."""
        deadline = time.monotonic() + CHECK_SECONDS * 10
        while self.poll() is None and time.monotonic() < deadline:
            time.sleep(CHECK_SECONDS / 20)


def _close(descriptors: Sequence[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def _pump(child: _Child, stdin: bytes, done: Finished, deadline: float, drain_seconds: float) -> None:
    inlet, out, err = child.pipes
    os.set_blocking(inlet, False)
    unsent, readers, writers, pause = memoryview(stdin), [out, err], [inlet], SHORTEST_PAUSE

    def exchange(seconds: float) -> bool:
        nonlocal unsent
        readable, writable, _ = select.select(readers, writers, [], max(seconds, 0))
        if writable and not (unsent := _send(inlet, unsent)):
            child.pipes.remove(inlet)
            os.close(writers.pop())
        for pipe in readable:
            piece = os.read(pipe, PIECE)
            done.keep(piece, pipe == out)
            if not piece:
                readers.remove(pipe)
        return bool(readable)

    while child.poll() is None and done.fault is None and time.monotonic() < deadline:
        # Nothing announces its end but the end of its outputs, which may come sooner or never.
        pause = pause if readers else pause * 2
        exchange(min(CHECK_SECONDS if readers else pause, CHECK_SECONDS, deadline - time.monotonic()))
    done.code = child.poll()  # an end after this is late, and its answer may be unread
    for _ in range(READS_TO_EMPTY_A_PIPE):
        if not readers or not exchange(0):
            break
    drained_by = time.monotonic() + drain_seconds
    while readers and done.code is not None and time.monotonic() < drained_by:
        exchange(drained_by - time.monotonic())
    done.is_held_open = bool(readers) and done.code is not None


def _send(inlet: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(inlet, unsent) :]
    except BlockingIOError:
        return unsent
    except BrokenPipeError:  # it need not read the event
        return unsent[:0]


def _pump_with_threads(child: _Child, stdin: bytes, done: Finished, deadline: float, drain_seconds: float) -> None:
    """Windows cannot wait for several pipes at once."""
    import contextlib
    import threading

    process = child.process
    assert process is not None

    def feed(pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            unsent = memoryview(stdin)
            while unsent:
                unsent = unsent[pipe.write(unsent) :]

    def read(pipe: IO[bytes]) -> None:
        with pipe:
            while piece := pipe.read(PIECE):
                done.keep(piece, process.stderr is not None and pipe is process.stdout)

    pipes = [pipe for pipe in (process.stdout, process.stderr) if pipe]
    readers = [threading.Thread(target=read, args=[pipe], daemon=True) for pipe in pipes]
    for thread in [threading.Thread(target=feed, args=[process.stdin], daemon=True), *readers]:
        thread.start()
    while child.poll() is None and done.fault is None and time.monotonic() < deadline:
        time.sleep(CHECK_SECONDS / 10)
    done.code = child.poll()
    drained_by = time.monotonic() + max(drain_seconds, CHECK_SECONDS * 10)
    for reader in readers:
        reader.join(max(drained_by - time.monotonic(), 0))
    done.is_held_open = done.code is not None and any(reader.is_alive() for reader in readers)


def shell_command(line: str) -> list[str]:
    """The argv that runs a line in this system's shell."""
    return (
        [os.environ.get("COMSPEC", "cmd.exe"), "/d", "/c", line] if sys.platform == "win32" else ["/bin/sh", "-c", line]
    )
