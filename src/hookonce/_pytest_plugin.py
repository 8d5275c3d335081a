"""The `check_hook` fixture. Every pytest run loads this, so the kit is imported only when it is used."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from hookonce.testing import Hook


@pytest.fixture
def check_hook(tmp_path: Path) -> Callable[..., Hook]:
    """Makes a `hookonce.testing.Hook` whose project is `tmp_path`: check_hook("guard.py").shell("ls").expect(…).

    With no hook named, it tries the whole hookonce.toml.
    """
    from hookonce.testing import Hook

    return functools.partial(Hook, cwd=tmp_path)
