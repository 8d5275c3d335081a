"""The hook process's stdin and stdout: reading without hanging, and keeping stdout for the answer alone."""

from __future__ import annotations

import os
import stat
import sys
import time

from hookonce._json_text import PIECE
from hookonce._sdk.payload import ParseError

# Agents let a call run when its hook times out, and the shortest default that we know is 5 seconds.
IDLE_SECONDS = 4
PAUSE_SECONDS = 0.01
DRAIN_SECONDS = 2
DRAIN_IDLE_SECONDS = 0.2
STDIN, STDOUT, STDERR = 0, 1, 2
INHERITED_HANDLES = range(4, 4096, 4)  # they keep their numbers, and a starter has few


def has_own_stdin() -> bool:
    """False when a test has put a stand-in there. The process is then not ours to take over."""
    try:
        return sys.stdin is None or sys.stdin.fileno() == STDIN
    except (AttributeError, OSError, ValueError):
        return False


def buffer_early_prints() -> None:
    """Under PYTHONUNBUFFERED a print before `read()` would reach the agent ahead of the answer, and void it.

    So where an agent may be calling (stdin is a pipe), stdout gets back the buffer that it has by default.
    """
    if not getattr(sys.stdout, "write_through", False) or sys.stdout is not sys.__stdout__:
        return
    try:
        mode = os.fstat(STDIN).st_mode
        if (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)) and not os.isatty(STDOUT):
            sys.stdout.reconfigure(write_through=False)  # type: ignore[union-attr]
    except OSError:
        return


def read_stdin(size: int) -> bytes:
    if os.isatty(STDIN):
        hook = os.path.basename(sys.argv[0]) or "hook.py"
        raise ParseError(
            "stdin is a terminal, and a hook expects an agent's JSON there. To try it: "
            f"""echo '{{"tool_name":"Bash","tool_input":{{"command":"ls"}}}}' | python {hook}"""
        )
    try:
        piece = _read_within(size, IDLE_SECONDS)
    except OSError as error:
        raise ParseError(f"stdin cannot be read: {error.strerror}") from None
    if piece is None:
        raise ParseError(f"the input is empty or cut off: stdin is open, and nothing came for {IDLE_SECONDS} seconds")
    return piece


def is_stdin_ready() -> bool:
    return _wait_for_stdin(PAUSE_SECONDS)


def drain_stdin() -> None:
    """An agent that cannot finish writing may count the hook as failed, and ignore its answer."""
    deadline = time.monotonic() + DRAIN_SECONDS
    try:
        while not os.isatty(STDIN) and time.monotonic() < deadline and _read_within(PIECE, DRAIN_IDLE_SECONDS):
            pass
    except OSError:
        return


def _read_within(size: int, seconds: float) -> bytes | None:
    if sys.platform == "win32":
        return os.read(STDIN, size) if _wait_for_stdin(seconds) else None
    was_blocking = os.get_blocking(STDIN)
    os.set_blocking(STDIN, False)
    deadline = time.monotonic() + seconds
    try:
        while True:
            try:
                return os.read(STDIN, size)
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    return None
                _wait_for_stdin(deadline - time.monotonic())
    finally:
        os.set_blocking(STDIN, was_blocking)


def _wait_for_stdin(seconds: float) -> bool:
    """Whether it is ready."""
    if sys.platform == "win32":  # its select takes only sockets
        import _winapi
        import msvcrt

        deadline = time.monotonic() + seconds
        try:
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(STDIN), 0)[0]:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.001)
        except OSError:  # it has ended, or is a file
            pass
        return True
    import select

    return bool(select.select([STDIN], [], [], max(seconds, 0))[0])


class Outputs:
    """Keeps the real stdout and stderr for the answer. All else that writes to them is sent aside."""

    def __init__(self, agent_reads_stderr: bool) -> None:
        for descriptor in (STDIN, STDOUT, STDERR):
            _open_if_closed(descriptor)
        self._stdout = os.dup(STDOUT)
        self._stderr = os.dup(STDERR)
        if agent_reads_stderr and not os.isatty(STDERR):
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, STDERR)
            os.close(nowhere)
        os.dup2(STDERR, STDOUT)
        flush_prints()
        _print_any_text()
        if sys.platform == "win32":
            _keep_handles_from_children()
        else:
            os.register_at_fork(after_in_child=self._let_go)

    def _let_go(self) -> None:
        """A fork that outlives the hook would keep the agent waiting for the end of the answer."""
        for descriptor in {self._stdout, self._stderr} - {STDERR}:
            os.close(descriptor)
        self._stdout = self._stderr = STDERR

    def write(self, stdout: str, stderr: str) -> None:
        flush_prints()
        if stdout and os.isatty(self._stdout):
            stdout += "\n"
        _write_all(self._stdout, stdout)
        _write_all(self._stderr, stderr)


def _print_any_text() -> None:
    """A pipe has the system's code page, and a print of a letter outside it would fail the hook. Agents read UTF-8."""
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream is not None and stream.encoding != "utf-8":
            try:  # noqa: SIM105
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
            except ValueError:  # it is closed
                pass


def _keep_handles_from_children() -> None:
    """A virtual environment's python.exe leaves us more handles of the agent's stdout, and nothing lists them."""
    if sys.platform == "win32":
        import msvcrt

        standard = [msvcrt.get_osfhandle(descriptor) for descriptor in (STDIN, STDOUT, STDERR)]
        for handle in INHERITED_HANDLES:
            try:  # noqa: SIM105
                os.set_handle_inheritable(handle, handle in standard)
            except OSError:  # there is no such handle
                pass


def flush_prints() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:  # noqa: SIM105 - contextlib is slow to import
            stream.flush()
        except (AttributeError, OSError, ValueError):
            pass


def write_aside(text: str) -> None:
    """Write where stray prints go."""
    _write_all(STDERR, text)


def _open_if_closed(descriptor: int) -> None:
    """Otherwise our copy of another descriptor would take its number."""
    try:
        os.fstat(descriptor)
    except OSError:
        os.open(os.devnull, os.O_RDWR)


def _write_all(descriptor: int, text: str) -> None:
    data = memoryview(text.encode("utf-8", "replace"))
    while data:
        try:
            data = data[os.write(descriptor, data) :]
        except BlockingIOError:
            time.sleep(0.001)
        except OSError:  # nobody is listening; the exit code still stands
            return
