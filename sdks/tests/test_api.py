"""What a release made public keeps working, and nothing becomes public by accident."""

import re

import pytest

from sdks.tests.api import READERS, SNAPSHOTS
from sdks.tests.systems import needs_other_toolchains

# An agent that is added as data needs no new snapshot.
CALLER = re.compile(r"enum Caller: |const Caller\w+ Caller = |^Callers: ")


@pytest.mark.parametrize(
    "language", [name if name == "wasm" else pytest.param(name, marks=needs_other_toolchains) for name in READERS]
)
def test_the_public_api(language):
    promised, actual = set((SNAPSHOTS / f"{language}.txt").read_text().splitlines()), set(READERS[language]())
    assert sorted(promised - actual) == [], "This breaks programs that use the SDK"
    added = sorted(line for line in actual - promised if not CALLER.search(line))
    assert added == [], "If these are meant to be public, run: python -m sdks.tests.api"
