import pytest

from hookonce.hooks._options import read_options

DEFAULTS = {"--allow": [], "--retries": 3, "--quiet": False, "--name": "x"}


def test_each_kind_of_option():
    words = ["--allow", "a", "--allow=b=c", "--retries", "0", "--quiet", "--name", "--odd"]
    assert read_options(words, DEFAULTS) == {
        "--allow": ["a", "b=c"],
        "--retries": 0,
        "--quiet": True,
        "--name": "--odd",
    }
    assert read_options([], DEFAULTS) == {"--allow": [], "--retries": 3, "--quiet": False, "--name": "x"}


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["--alow", "a"], "'--alow' is no option; use one of: --allow, --retries"),
        (["stray"], "'stray' is no option"),
        (["--allow"], "--allow needs a value"),
        (["--allow", "--quiet"], "--allow needs a value"),
        (["--quiet=no"], "--quiet takes no value"),
        (["--retries", "-1"], "--retries takes a whole number"),
        (["--retries", "²"], "--retries takes a whole number"),
    ],
)
def test_a_wrong_option(words, problem):
    with pytest.raises(ValueError, match=problem):
        read_options(words, DEFAULTS)
