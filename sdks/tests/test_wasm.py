"""The raw module keeps the promises of BINDINGS.md."""

import json
import subprocess
import sys

import pytest
import wasmtime

from codegen import ROOT
from codegen.binaries import WASM, built_binaries
from conformance.corpus import payload
from sdks.tests.drivers import environment
from sdks.tests.packages import copy_sdks
from sdks.tests.systems import needs_other_toolchains
from sdks.wasm.examples import host as example
from tests.agent_rules import refuses

GATE = payload("claude-code/PreToolUse-Bash", {"tool_input": {"command": "git push --force"}})


def test_it_is_small_and_imports_nothing():
    module = wasmtime.Module.from_file(wasmtime.Engine(), str(ROOT / WASM))
    assert (ROOT / WASM).stat().st_size <= 300_000
    assert list(module.imports) == []
    assert {"memory", "alloc", "dealloc", "parse", "serialize", "scan", "abi_version"} <= {
        e.name for e in module.exports
    }


@needs_other_toolchains
def test_a_build_in_another_folder_gives_the_committed_bytes(tmp_path):
    copy_sdks(ROOT, tmp_path / "sdks")
    stale = [name for name, content in built_binaries(tmp_path).items() if content != (ROOT / name).read_bytes()]
    assert stale == [], "Run: python3 dev.py wasm"


@pytest.mark.parametrize(("stdin", "is_refused"), [(GATE.stdin, True), (GATE.stdin[:-9], True), (b"{}", False)])
def test_the_example_host_is_a_hook(tmp_path, stdin, is_refused):
    env = environment(tmp_path, {})
    done = subprocess.run([sys.executable, example.__file__], input=stdin, env=env, capture_output=True)
    assert refuses("claude-code", done.stdout, done.stderr, done.returncode) == is_refused
    assert done.returncode == 0


def test_misuse_gives_an_error_and_no_trap():
    host = example.Host()
    event = json.loads(host.result("parse", GATE.stdin, b""))["ok"]
    odd = [None, 1, "x", [], {}]
    events = [b"", b"\xff", *(json.dumps({**event, key: each}).encode() for key in event for each in odd)]
    requests = [b"", b'{"failure":{}}', b'{"answer":{"action":"modify","input":{"command":"x"}}}']
    results = [host.result("serialize", each, request) for each in events for request in requests]
    results += [
        host.result("parse", GATE.stdin, json.dumps({key: each}).encode()) for key in ("env", "caller") for each in odd
    ]
    results.append(host.result("parse", GATE.stdin, b"["))
    assert {tuple(json.loads(result)) for result in results} == {("ok",), ("error",)}


def test_it_keeps_no_state_and_leaks_no_memory():
    host = example.Host()

    def after(calls):
        results = {host.result("parse", stdin, b"") for _ in range(calls) for stdin in (GATE.stdin, b"{[")}
        return results, host.exports["memory"].size(host.store)

    assert after(5) == after(500)


def test_the_limit_of_size():
    host = example.Host()
    filling = example.MAX_BYTES - len('{"a":""}')
    assert host.result("parse", b'{"a":"' + b"x" * filling + b'"}\n', b"").startswith(b'{"ok":')
    assert b'"kind":"TooLarge"' in host.result("parse", b'{"a":"' + b"x" * (filling + 1) + b'"}', b"")
