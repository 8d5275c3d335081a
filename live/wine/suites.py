"""Running pytest itself under Windows's Python, as `dev.py test` would on Windows."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from codegen import ROOT, BuildError
from codegen.tools import digest, once, output_of, program
from live.wine.programs import precompile
from live.wine.sandbox import OLDEST_PYTHON, PYTHON, Job, run_in_wine
from sdks.tests.packages import consumer
from sdks.tests.typescript_tools import build_tools

CHECKOUT, ENVIRONMENT, CACHE = r"C:\hookonce", r"C:\venv", r"C:\cache"
ITS_PYTHON = rf"{ENVIRONMENT}\Scripts\python.exe"


def run_pytest(arguments: Sequence[str], python: str) -> int:
    readable = {ENVIRONMENT: virtual_environment(python)}
    if any(word.startswith("sdks") for word in arguments):  # Linux builds the package, and Windows's Node runs it.
        for built in (consumer("typescript").folder.parent, build_tools("win32")):
            readable[rf"{CACHE}\{built.name}"] = built
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        job = Job(
            [ITS_PYTHON, "-m", "pytest", "-n", "auto", *arguments],
            cwd=CHECKOUT,
            env={"HOOKONCE_CACHE": CACHE},
            readable=readable,
            writable={CHECKOUT: checkout_in(folder)},
            python=python,
        )
        return run_in_wine(folder, job)


def checkout_in(folder: Path) -> Path:
    for name in output_of("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "checkout" / name)
    return folder / "checkout"


def virtual_environment(python: str = OLDEST_PYTHON) -> Path:
    def build(environment: Path) -> None:
        def run(*command: str) -> None:
            with tempfile.TemporaryDirectory() as scratch:
                writable = {ENVIRONMENT: environment, CHECKOUT: checkout_in(Path(scratch))}
                if run_in_wine(Path(scratch), Job(command, writable=writable, python=python)) != 0:
                    raise BuildError(f"{' '.join(command)} failed under Wine.")

        environment.mkdir()
        run(PYTHON, "-m", "venv", "--without-pip", ENVIRONMENT)
        # Unlike pip, uv can choose packages for another system.
        wanted = ["-r", str(ROOT / "pyproject.toml"), "--extra=test", "--extra=sdks", "pip", "editables"]
        system = ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={python}", "--only-binary=:all:"]
        target = ["--target", str(environment / "Lib/site-packages"), "--link-mode=copy"]
        output_of(program("uv"), "pip", "install", *system, *target, *wanted, env={"UV_NATIVE_TLS": "1"})
        precompile(environment / "Lib", python)
        run(ITS_PYTHON, "-m", "pip", "install", "-q", "--no-index", "--no-build-isolation", "--no-deps", "-e", CHECKOUT)

    return once(f"windows-tests-{python}-{digest((ROOT / 'pyproject.toml').read_bytes())}", build)
