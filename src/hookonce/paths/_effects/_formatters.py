"""The files that formatters and linters rewrite. Which of those in a folder they take is for their settings to say."""

from __future__ import annotations

from hookonce.paths._effects._model import WRITE, Effect, each_with
from hookonce.shell import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Word

# These write only with one of their options.
WRITING_WITH = {
    **dict.fromkeys(["eslint", "stylelint", "oxlint", "standard", "ruff", "ruff check"], "--fix --fix-only"),
    **dict.fromkeys(["biome check", "biome format", "biome lint"], "--write --fix --apply --apply-unsafe"),
    **dict.fromkeys(["gofmt", "goimports", "gofumpt", "shfmt", "prettier"], "-w --write"),
    **dict.fromkeys(["autopep8", "autoflake", "yapf", "clang-format"], "-i --in-place"),
    "markdownlint": "-f --fix",
    "codespell": "-w --write-changes",
    "rubocop": "-a -A -x --autocorrect --autocorrect-all --auto-correct",
}
# fmt: off
WRITING_ALWAYS = {
    "black", "isort", "rustfmt", "stylua", "ruff format", "sqlfluff fix", "sqlfluff format", "dprint fmt", "deno fmt",
    "taplo fmt", "taplo format", "terraform fmt", "tofu fmt",
}
# fmt: on
ONLY_CHECKING = {"--check", "--check-only", "--diff", "-check", "-write=false"}
VALUED = """--config --ignore-path --ignore-pattern --exclude --extend-exclude --force-exclude --skip --select --ignore
    --line-length --target-version --parser --plugin --ext --rule --dialect --profile --edition --config-path --style"""
OWN_VALUED = {"eslint": "-c -f", "black": "-l -t", "shfmt": "-i", "gofmt": "-r", "rubocop": "-c", "isort": "-l -s -p"}


def formatter_effects(words: list[Word]) -> list[Effect] | None:
    """None if it writes nothing."""
    tool = words[0].partition("@")[0]
    valued = (
        OWN_VALUED.get(tool, "") + " " + VALUED.replace("--force-exclude", "" if tool == "ruff" else "--force-exclude")
    )
    options = Options(words[1:], valued)
    name, files = f"{tool} {''.join(options.operands[:1])}", options.operands[1:]
    if name not in WRITING_WITH and name not in WRITING_ALWAYS:
        name, files = tool, options.operands
    if name in WRITING_ALWAYS:
        is_writing = ONLY_CHECKING.isdisjoint(words) and not (tool in ("isort", "stylua") and "-c" in words)
    else:
        is_writing = not options.given.keys().isdisjoint(WRITING_WITH.get(name, "").split()) and "--diff" not in words
    return each_with(files, WRITE) if is_writing else None
