"""The docs' links lead somewhere, and the manual leaves nothing out. `dev.py docs` runs its examples."""

import re

import pytest

from codegen import ROOT
from hookonce._project import keys
from hookonce.hooks._catalog import READY

PAGES = sorted(
    [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("*/README.md"), *ROOT.glob("sdks/*/README.md")]
)
PAGES = [page for page in PAGES if not page.parent.name.startswith(".")]
MANUAL = sorted(ROOT.glob("docs/**/*.md"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in MANUAL if f"({page.relative_to(ROOT).as_posix()}" not in readme] == []


def test_the_manual_names_every_key_of_the_file():
    def text_of(*names):
        return "".join((ROOT / "docs" / f"{name}.md").read_text("utf-8") for name in names)

    pages = {name: text_of(name if name in ("guard", "secrets", "lock") else "ready-hooks") for name in READY}
    wanted = [(key, pages[name]) for name in READY for key in keys.ready_keys(name).keys() - keys.HOOK_KEYS.keys()]
    wanted += [
        (key, text_of("file", "any-program", "rules")) for key in [*keys.TOP_KEYS, *keys.HOOK_KEYS, *keys.RULE_KEYS]
    ]
    assert [key for key, text in wanted if not re.search(rf"`{key}`|`\[{key}\.|\n{key} = ", text)] == []
