"""Runs one target under Atheris: `python3 dev.py fuzz NAME [SECONDS]`. An input that fails is saved, and named."""

from __future__ import annotations

import importlib
import pkgutil
import sys

import atheris

import fuzz
from codegen.tools import CACHE, digest

USUAL_SECONDS = "300"
HANG_SECONDS = 20


def main(name: str = "", seconds: str = USUAL_SECONDS) -> None:
    names = [module.name for module in pkgutil.iter_modules(fuzz.__path__) if not module.name.startswith("_")]
    if name not in names or not seconds.isdecimal():
        sys.exit(f"Usage: python3 dev.py fuzz {'|'.join(names)} [SECONDS]")
    with atheris.instrument_imports(include=["hookonce"]):
        target = importlib.import_module(f"fuzz.{name}")
    corpus = CACHE / "fuzz" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in target.SEEDS:
        (corpus / digest(seed)).write_bytes(seed)
    options = [f"-max_total_time={seconds}", f"-timeout={HANG_SECONDS}", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *options], target.check)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:3])
