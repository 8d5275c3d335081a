"""Time each SDK's block example, built from its package, against an empty program of its language."""

from benchmarks.timing import compare, rounds_wanted
from sdks.tests.packages import LANGUAGES, consumer


def main() -> None:
    rounds = rounds_wanted("dev.py bench-sdks", __doc__)
    for language in LANGUAGES:
        built = consumer(language)
        programs = {f"{language}: {name}": built.command(name) for name in ("empty", "block")}
        if language == "go":
            programs["go: on wazero"] = [*built.command("probe"), "own-runtime", "block"]
        compare(programs, rounds)


if __name__ == "__main__":
    main()
