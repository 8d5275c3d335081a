from tests.public_api import SNAPSHOT, public_api


def test_the_public_api_is_the_snapshot():
    promised, actual = set(SNAPSHOT.read_text("utf-8").splitlines()[1:]), set(public_api())
    assert promised - actual == set(), "A program written against a release must run in every later one."
    assert actual - promised == set(), "If this is to be public for good, run: python -m tests.public_api"
