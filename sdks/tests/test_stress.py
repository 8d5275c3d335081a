"""Large input, input in pieces and closed streams, in every SDK."""

import contextlib
import json
import os
import time

import pytest

from conformance.corpus import payload
from sdks.tests.drivers import PROCESSES, case, command, outcomes
from sdks.tests.memory import measuring, peak_memory, reported_bytes
from sdks.tests.packages import IS_WINDOWS, LANGUAGES
from sdks.tests.systems import windows_lacks
from tests.heavy_inputs import HEAVY, LIMITS
from tests.test_hook_process import EXIT_CODE_GATE, GATE, finished, is_refused

MIB = 2**20
every_sdk = pytest.mark.parametrize("sdk", PROCESSES)
every_language = pytest.mark.parametrize("sdk", ["python", *LANGUAGES])
LINE = '    total = compute("é", values[index]) + offset  # one line of an ordinary source file\n'


def large_payloads(size):
    """A text, and the payloads of at most that size that have it, which an event then has three times."""
    text = LINE * ((size - 2000) // len(json.dumps(LINE)[1:-1]))
    written = {"tool_input": {"file_path": "/home/dev/big.py", "content": text}}
    return text, {
        "write": payload("claude-code/PreToolUse-Write", written).stdin,
        "output": payload("claude-code/PostToolUse-Bash", {"tool_response": {"stdout": text, "stderr": ""}}).stdin,
    }


@every_language
@windows_lacks("GNU time to measure with")
@pytest.mark.parametrize("size", [8 * MIB, 64 * MIB])
def test_peak_memory_is_at_most_six_times_the_payload(sdk, run, tmp_path, size):
    run(GATE.stdin, "probe", "block", "approve")  # the first run of a package may write a cache
    empty = peak_memory(command(sdk, "empty"), b"", {})
    text, payloads = large_payloads(size)
    for kind, stdin in payloads.items():
        done = run(stdin, "probe", "size", "approve", before=measuring(tmp_path / "peak"))
        assert any(f'"{length}"' in done.stdout for length in (len(text), len(text.encode()))), done
        assert (reported_bytes(tmp_path / "peak") - empty) / len(stdin) <= 6, kind


@every_language
@windows_lacks("GNU time to measure with")
@pytest.mark.parametrize("filling", [b"x", b'","', b"["])
def test_endless_input_is_refused_under_a_cap_on_memory(start, tmp_path, filling):
    cap = ["/bin/sh", "-c", 'ulimit -d 786432 && exec "$@"', "sh", *measuring(tmp_path / "peak")]
    process = start("probe", "block", "block", before=cap)
    opening = {b"x": b'"', b'","': b'["', b"[": b""}[filling]
    with contextlib.suppress(BrokenPipeError), open(process.stdin.fileno(), "wb", closefd=False) as pipe:
        pipe.write(GATE.stdin.rstrip()[:-1] + b',"more":' + opening)
        for _ in range(1024):
            pipe.write(filling * (MIB // len(filling)))
    done = finished(process)
    assert (is_refused(done), "the input is too" in done.stderr) == (True, True), done
    assert reported_bytes(tmp_path / "peak") < 5 * 64 * MIB


@every_language
@windows_lacks("GNU time to measure with")
@pytest.mark.parametrize("name", HEAVY)
def test_input_that_is_built_to_be_heavy_is_refused_in_little_memory(run, tmp_path, name):
    cause, make = HEAVY[name]
    done = run(make(), "probe", "block", "block", before=measuring(tmp_path / "peak"))
    assert ('"deny"' in done.stdout, cause in done.stderr) == (True, True), done
    assert reported_bytes(tmp_path / "peak") < 5 * 64 * MIB


@pytest.mark.parametrize("implementation", ["wasm", *LANGUAGES])
def test_each_limit_is_where_python_has_it(implementation):
    cases = [case(make(most + more)) for _, make, most in LIMITS.values() for more in (0, 1)]
    errors = [each.get("error") for each in outcomes(implementation, cases)]
    assert errors[::2] == [None] * len(LIMITS)
    for error, (message, _, _) in zip(errors[1::2], LIMITS.values()):
        assert (error["kind"], message in error["message"]) == ("TooLarge", True)


@every_sdk
def test_stdin_a_byte_at_a_time_and_non_blocking(start):
    reading, writing = os.pipe()
    if not IS_WINDOWS:
        os.set_blocking(reading, False)
    process = start("probe", "block", "approve", stdin=reading)
    stdin = json.dumps({**EXIT_CODE_GATE.data, "tool_info": {"command_line": 'é"}\\😀'}}, ensure_ascii=False)
    for byte in stdin.encode():
        os.write(writing, bytes([byte]))
        time.sleep(0.002)
    assert finished(process).stderr == 'é"}\\😀\n'
    os.close(reading), os.close(writing)


@every_sdk
def test_a_stdout_that_nobody_reads_leaves_the_exit_code(run):
    reading, writing = os.pipe()
    os.close(reading)
    done = run(GATE.stdin, "probe", "large", "approve", stdout=writing)
    assert (done.returncode, done.stderr) == (0, "stray\n")
    done = run(EXIT_CODE_GATE.stdin, "probe", "block", "approve", stdout=writing)
    assert (done.returncode, done.stderr) == (2, "touch marker\n")
    os.close(writing)


@every_sdk
@windows_lacks("sh to close a descriptor with")
def test_no_stdout_at_all_leaves_the_exit_code(run):
    done = run(EXIT_CODE_GATE.stdin, "probe", "block", "approve", before=["/bin/sh", "-c", 'exec "$@" >&-', "sh"])
    assert (done.returncode, done.stderr) == (2, "touch marker\n")
