"""A child on Linux or macOS. `subprocess` takes as long to import as Python takes to start, so it is avoided."""

from __future__ import annotations

import os
import select
import sys
import time

from hookonce._json_text import PIECE

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
    from collections.abc import Callable, Mapping, Sequence
    from subprocess import Popen

    from hookonce._process.finished import Finished
else:
    import _signal

assert sys.platform != "win32"  # for the type checker

CHECK_SECONDS = 0.02
SHORTEST_PAUSE = 0.0001
READS_TO_EMPTY_A_PIPE = 32
ENDING_SIGNALS = (_signal.SIGTERM, _signal.SIGHUP)


class PosixChild:
    def __init__(
        self,
        command: Sequence[str] | Callable[[], object],
        env: Mapping[str, str],
        cwd: str | None,
        is_merged: bool,
        is_apart: bool,
    ) -> None:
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
        self._id = process if isinstance(process, int) else process.pid
        self._process: Popen[bytes] | None = None if isinstance(process, int) else process
        self._pipes = ours
        self._is_apart = is_apart
        self._code: int | None = None
        # An agent may end us alone, and not our group. The child must not run on.
        self._taken_signals = [each for each in ENDING_SIGNALS if _signal.getsignal(each) == _signal.SIG_DFL]
        try:
            for taken in self._taken_signals:
                _signal.signal(taken, self._end_with_child)
        except ValueError:  # not the main thread
            self._taken_signals = []

    def _end_with_child(self, number: int, frame: object) -> None:
        self.finish()
        os.kill(os.getpid(), number)

    def pump(self, stdin: bytes, done: Finished, deadline: float, drain_seconds: float) -> None:
        inlet, out, err = self._pipes
        os.set_blocking(inlet, False)
        unsent, readers, writers, pause = memoryview(stdin), [out, err], [inlet], SHORTEST_PAUSE

        def exchange(seconds: float) -> bool:
            nonlocal unsent
            readable, writable, _ = select.select(readers, writers, [], max(seconds, 0))
            if writable and not (unsent := _send(inlet, unsent)):
                self._pipes.remove(inlet)
                os.close(writers.pop())
            for pipe in readable:
                piece = os.read(pipe, PIECE)
                done.keep(piece, pipe == out)
                if not piece:
                    readers.remove(pipe)
            return bool(readable)

        while self._poll() is None and done.fault is None and time.monotonic() < deadline:
            # Nothing announces its end but the end of its outputs, which may come sooner or never.
            pause = pause if readers else pause * 2
            exchange(min(CHECK_SECONDS if readers else pause, CHECK_SECONDS, deadline - time.monotonic()))
        done.code = self._poll()  # an end after this is late, and its answer may be unread
        for _ in range(READS_TO_EMPTY_A_PIPE):
            if not readers or not exchange(0):
                break
        drained_by = time.monotonic() + drain_seconds
        while readers and done.code is not None and time.monotonic() < drained_by:
            exchange(drained_by - time.monotonic())
        done.is_held_open = bool(readers) and done.code is not None

    def finish(self) -> None:
        for number in self._taken_signals:
            _signal.signal(number, _signal.SIG_DFL)
        if self._poll() is None:
            from hookonce._process.descendants import end_tree

            end_tree(self._id, self._is_apart)
            deadline = time.monotonic() + CHECK_SECONDS * 10  # one that is stuck in the kernel is left
            while self._poll() is None and time.monotonic() < deadline:
                time.sleep(CHECK_SECONDS / 20)
        _close(self._pipes)  # not sooner: a broken pipe would end it, and leave its children running

    def _poll(self) -> int | None:
        if self._process is not None:
            return self._process.poll()
        if self._code is None:
            ended, status = os.waitpid(self._id, os.WNOHANG)
            self._code = os.waitstatus_to_exitcode(status) if ended else None
        return self._code


def _close(descriptors: Sequence[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def _send(inlet: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(inlet, unsent) :]
    except BlockingIOError:
        return unsent
    except BrokenPipeError:  # it need not read the event
        return unsent[:0]
