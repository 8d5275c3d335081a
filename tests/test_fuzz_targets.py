"""Each fuzz target, on its seeds and on seeded changes to them."""

import importlib
import pkgutil
import random

import pytest

import fuzz
from fuzz.config import round_trip
from hookonce._project import SetupError

NAMES = [module.name for module in pkgutil.iter_modules(fuzz.__path__) if not module.name.startswith("_")]
ROUNDS = 300


def test_an_edit_that_would_change_a_key_with_no_value_is_refused():
    with pytest.raises(SetupError, match="would change other settings"):
        round_trip("hermes", "~/.hermes/config.yaml", b"? |\n  a")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_mangled_seeds(name):
    target = importlib.import_module(f"fuzz.{name}")
    chance = random.Random(0)
    for _ in range(ROUNDS):
        seed, other = chance.choices(target.SEEDS, k=2)
        cut, start = chance.randint(0, len(seed)), chance.randint(0, len(other))
        target.check(seed[:cut] + other[start : start + chance.randint(0, 9)] + seed[cut + chance.randint(0, 9) :])
