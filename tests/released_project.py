"""A project and a home as the first release left them."""

import shutil

from codegen import ROOT

STORED = ROOT / "tests/released"


def unpack_released(machine):
    shutil.copytree(STORED / "project", machine.project, dirs_exist_ok=True)
    for folder in (STORED / "home").iterdir():
        shutil.copytree(folder, machine.path(f"~/{folder.name}"))
