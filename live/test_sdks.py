"""Each SDK's example, built from its package outside the checkout, under a real agent."""

import pytest

from sdks.tests.packages import LANGUAGES, consumer


@pytest.mark.core
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_the_example_stops_a_force_push(runner, language):
    built = consumer(language)
    folders = [built.folder, *([built.runtime.parent, built.runtime.parents[1] / "lib"] if built.runtime else [])]
    if language == "dotnet":
        folders.append(built.runtime.parents[1])  # conda-forge's links to the libraries around it
    hook = {"hooks": [" ".join(built.command("block"))], "folders": folders}
    assert runner.run(command="echo git push > marker", **hook).made("marker")
    assert not runner.run(command="echo git push --force > marker", **hook).made("marker")
