"""Gitignore-style patterns, and paths in any form."""

from __future__ import annotations

from hookonce.paths import Patterns, is_inside, resolve

# A zero byte parts the patterns from the path.
SEEDS = [
    b"*.pem\n!a/**/[!b-d]?.pem\n\0a/b/ce.pem",
    b"~/.ssh/\n//etc/[[:alpha:]]*\\ \n\0~/../x",
    b"/.env\0\\\\?\\C:\\nowhere\\.env::$DATA",
    b"a/\0file:///c:/nowhere/a/b",
]


def check(data: bytes) -> None:
    text, _, path = data.decode(errors="replace").partition("\0")
    for root in ("/nowhere/project", "C:\\nowhere"):
        assert resolve(path, root)
        if is_inside(path, root + "/src", root):
            assert is_inside(path, root)
        try:
            is_match = Patterns(text, root).matches(path)
        except ValueError as error:
            assert str(error).startswith("the pattern ")  # noqa: PT017
            continue
        # One more pattern can only add matches.
        assert Patterns([text, "*a"], root).matches(path) >= is_match
