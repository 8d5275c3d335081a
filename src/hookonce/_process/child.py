"""Running a hook's program to its end. `subprocess` takes as long to import as Python takes to start."""

from __future__ import annotations

import os
import select
import sys

from hookonce._process.streams import write_aside
from hookonce._sdk.json_text import PIECE, SPACE, to_json
from hookonce._sdk.payload import MAX_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
else:
    import _signal

BLOCKING_EXIT = 2
KEPT_OF_STDERR = 64 * 1024
QUOTED = 200
CHECK_SECONDS = 0.02


class ChildError(Exception):
    """The program gave no answer, so `--on-error` applies. The message says why."""


class Finished:
    def __init__(self, command: list[str], code: int, stdout: bytes, stderr: bytes) -> None:
        self.name = command[0]
        self.code = code
        self.stdout = stdout.decode("utf-8", "replace").lstrip("\ufeff")
        self.stderr = stderr.decode("utf-8", "replace")

    def pass_on_stderr(self) -> None:
        write_aside(self.stderr)

    def failure(self) -> ChildError:
        how = f"was ended by signal {-self.code}" if self.code < 0 else f"exited with {self.code}"
        last_line = self.stderr.strip(SPACE).rpartition("\n")[2][:QUOTED]
        return ChildError(f"{self.name} {how}: {last_line}" if last_line else f"{self.name} {how}")

    def garbled(self) -> ChildError:
        return ChildError(f"{self.name} printed what is no JSON answer: {to_json(self.stdout[:QUOTED])}")


def run_child(command: list[str], stdin: str, env: dict[str, str]) -> Finished:
    """It has no time limit of its own: the hook's deadline ends it."""
    # Python exits with 2 for a missing script, which would read as a block.
    is_script = command[0].endswith(".py") and os.path.isfile(command[0]) and not _has_own_interpreter(command[0])
    argv = [sys.executable, *command] if is_script else command
    try:
        return Finished(command, *_communicate(argv, stdin.encode(), env))
    except OSError as error:
        raise ChildError(f"cannot start {command[0]}: {error.strerror}") from None


def _has_own_interpreter(script: str) -> bool:
    return sys.platform != "win32" and os.sep in script and os.access(script, os.X_OK)


def _flooded(argv: list[str]) -> ChildError:
    return ChildError(f"{argv[0]} printed more than {MAX_BYTES >> 20} MiB")


if sys.platform == "win32":

    def _communicate(argv: list[str], stdin: bytes, env: dict[str, str]) -> tuple[int, bytes, bytes]:
        import subprocess

        done = subprocess.run(argv, input=stdin, env=env, capture_output=True)
        if len(done.stdout) > MAX_BYTES:
            raise _flooded(argv)
        return done.returncode, done.stdout, done.stderr[:KEPT_OF_STDERR]

else:

    def _communicate(argv: list[str], stdin: bytes, env: dict[str, str]) -> tuple[int, bytes, bytes]:
        child, inlet, out, err = _spawn(argv, env)
        unsent = memoryview(stdin)
        received = {out: bytearray(), err: bytearray()}
        readers, writers = [out, err], [inlet]
        ended = status = 0
        while readers:
            # What it left running in the background may hold the pipes open for ever.
            ended, status = (ended, status) if ended else os.waitpid(child, os.WNOHANG)
            readable, writable, _ = select.select(readers, writers, [], 0 if ended else CHECK_SECONDS)
            if ended and out not in readable and (err not in readable or len(received[err]) >= KEPT_OF_STDERR):
                break
            if writable and not (unsent := _send(inlet, unsent)):
                os.close(writers.pop())
            for pipe in readable:
                piece = os.read(pipe, PIECE)
                if not piece:
                    readers.remove(pipe)
                elif pipe == out or len(received[err]) < KEPT_OF_STDERR:
                    received[pipe] += piece
            if len(received[out]) > MAX_BYTES:
                from hookonce._process.descendants import end_descendants

                end_descendants()
                raise _flooded(argv)
        for pipe in (out, err, *writers):
            os.close(pipe)
        status = status if ended else os.waitpid(child, 0)[1]
        return os.waitstatus_to_exitcode(status), bytes(received[out]), bytes(received[err][:KEPT_OF_STDERR])

    def _spawn(argv: list[str], env: dict[str, str]) -> tuple[int, int, int, int]:
        """The process, and our ends of its stdin, stdout and stderr."""
        (its_stdin, inlet), (out, its_stdout), (err, its_stderr) = os.pipe(), os.pipe(), os.pipe()
        its_ends = [its_stdin, its_stdout, its_stderr]
        actions = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(its_ends)]
        ignored_by_python = [_signal.SIGPIPE, _signal.SIGXFSZ]
        child = os.posix_spawnp(argv[0], argv, env, file_actions=actions, setsigdef=ignored_by_python)
        for end in its_ends:
            os.close(end)
        os.set_blocking(inlet, False)
        return child, inlet, out, err

    def _send(inlet: int, unsent: memoryview) -> memoryview:
        try:
            return unsent[os.write(inlet, unsent) :]
        except BlockingIOError:
            return unsent
        except BrokenPipeError:  # it need not read the event
            return unsent[:0]
