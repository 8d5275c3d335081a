"""One way to put a batch of cases through CPython, the raw module, or any SDK's probe."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import hookonce
from codegen import ROOT
from codegen.binaries import WASM
from codegen.tools import program
from hookonce._json_text import to_json
from sdks.tests.packages import IS_WINDOWS, LANGUAGES, consumer
from sdks.wasm.examples.host import Host

Json = dict[str, Any]
OTHER_RUNTIMES = {"bun": [], "deno": ["run", "--allow-read", "--allow-env", "--allow-write"]}
SDKS = LANGUAGES if IS_WINDOWS else [*LANGUAGES, *OTHER_RUNTIMES]
# .NET with an engine of the user's does its own process work. Python on Windows is left to tests/.
PROCESSES = SDKS if IS_WINDOWS else ["python", *SDKS, "dotnet-own-engine"]


def built_here(*sdks: str) -> list[str]:
    return [sdk for sdk in sdks if sdk in PROCESSES]


def environment(home: Path, variables: Mapping[str, str]) -> dict[str, str]:
    """These variables, and the least that a program needs."""
    if not IS_WINDOWS:
        return {"HOME": str(home), **variables}
    system = {name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC", "TEMP")}
    return {**system, "USERPROFILE": str(home), **variables}


def command(sdk: str, name: str, root: Path = ROOT) -> list[str]:
    if sdk == "python":
        return [
            sys.executable,
            *(["-c", "pass"] if name == "empty" else [str(root / "sdks/tests/probes/python/probe.py")]),
        ]
    if sdk == "dotnet-own-engine":
        return ["/usr/bin/env", "PROBE_ENGINE=own", *command("dotnet", name, root)]
    if sdk == "deno-allow-all":
        return [str(program("deno")), "run", "--allow-all", consumer("typescript", root).command(name)[-1]]
    if sdk in OTHER_RUNTIMES:
        return [str(program(sdk)), *OTHER_RUNTIMES[sdk], consumer("typescript", root).command(name)[-1]]
    return consumer(sdk, root).command(name)


def case(stdin: bytes, env: Json | None = None, answer: Any = None, caller: str | None = None) -> Json:
    return {
        "stdin": stdin.hex(),
        "env": env or {},
        "caller": caller,
        "answer": hookonce.approve() if answer is None else answer,
    }


def outcomes(implementation: str, cases: list[Json], root: Path = ROOT) -> list[Json]:
    if implementation == "python":
        return [json.loads(python_outcome(each)) for each in cases]
    if implementation == "wasm":
        host = Host(root / WASM)
        return [json.loads(wasm_outcome(host, each)) for each in cases]
    lines = "".join(json.dumps(each) + "\n" for each in cases).encode()
    done = subprocess.run([*command(implementation, "probe", root), "batch"], input=lines, capture_output=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.decode()[-3000:])
    return [json.loads(line) for line in done.stdout.split(b"\n") if line]


def python_outcome(wanted: Json) -> str:
    """As text, which keeps the order of keys and the spelling of numbers."""
    result: Json = {}
    try:
        event = hookonce.parse(bytes.fromhex(wanted["stdin"]), wanted["caller"], wanted["env"])
        result["event"] = event.to_dict()
        response = vars(hookonce.render(event, wanted["answer"]))
        result["response"] = {key.replace("_code", "Code"): value for key, value in response.items()}
    except (hookonce.ParseError, hookonce.AnswerError) as error:
        result["error"] = {"kind": type(error).__name__, "message": str(error)}
    return to_json(result)


def wasm_outcome(host: Host, wanted: Json) -> str:
    options = json.dumps({"env": wanted["env"], "caller": wanted["caller"]}).encode()
    results = {"event": host.result("parse", bytes.fromhex(wanted["stdin"]), options)}
    if results["event"].startswith(b'{"ok":'):
        results["response"] = host.result(
            "serialize", results["event"], json.dumps({"answer": wanted["answer"]}).encode()
        )
    members = [
        f'"{name}":{text[6:-1].decode()}' if text.startswith(b'{"ok":') else text[1:-1].decode()
        for name, text in results.items()
    ]
    return "{" + ",".join(members) + "}"
