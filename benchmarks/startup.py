"""Time whole hook processes against an empty interpreter, interleaved in one run."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from benchmarks.timing import compare, rounds_wanted
from codegen import ROOT

PROGRAMS = {
    "python -c pass": ["-c", "pass"],
    "examples/block.py": [str(ROOT / "examples" / "block.py")],
    "the same, with a file open": [str(ROOT / "benchmarks" / "with_teardown.py")],
    "benchmarks/handwritten.py": [str(ROOT / "benchmarks" / "handwritten.py")],
}


def clean_python(folder: Path) -> Path:
    """Has hookonce's wheel and nothing else. A `.pth` file of pip's would slow the baseline, and flatter us."""
    venv.create(folder, symlinks=os.name != "nt")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    packages = subprocess.check_output([python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"])
    install = [
        "pip",
        "install",
        "--quiet",
        "--no-build-isolation",
        "--target",
        os.fsdecode(packages.strip()),
        str(ROOT),
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return python


def main() -> None:
    rounds = rounds_wanted("dev.py bench", __doc__)
    with tempfile.TemporaryDirectory() as folder:
        python = str(clean_python(Path(folder)))
        compare({name: [python, *arguments] for name, arguments in PROGRAMS.items()}, rounds)


if __name__ == "__main__":
    main()
