"""The condition `url`."""

from __future__ import annotations

from hookonce._rules.words import fits, is_chosen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from hookonce import HookEvent
    from hookonce._rules.runs import Run

FETCHERS = {"curl", "wget", "http", "https", "xh", "aria2c", "lynx", "w3m", "invoke-webrequest", "invoke-restmethod"}
# Their values may hold an address that is not fetched, or look like a host.
NO_ADDRESSES = """
    -o --output -O --output-document -d --data --data-raw --data-binary --data-urlencode --json -F --form -T
    --upload-file -H --header -e --referer -A --user-agent -b --cookie -c --cookie-jar -u --user -w --write-out
    --cacert --cert --key -K --config -D --dump-header -m --max-time -P --directory-prefix -OutFile -InFile -Body
"""
ADDRESS_KEYS = ("url", "urls", "uri", "uris", "href", "link", "links")
AROUND_AN_ADDRESS = "\"'`<>()[],.;"


def fetched_addresses(event: HookEvent, runs: list[Run]) -> list[str]:
    arguments, found = event.input or {}, []
    if event.tool == "web_fetch":
        # Gemini CLI's are somewhere in its prompt.
        found += str(arguments.get("url") or "").split() or _in_prose(str(arguments.get("prompt") or ""))
    elif event.tool == "mcp":
        found += _under_address_keys(arguments)
    for run in runs:
        found += _in_arguments(run) if run.names & FETCHERS else []
    return list(dict.fromkeys(found))


def is_among(address: str, patterns: list[str]) -> bool:
    return is_chosen(address, patterns, _is_address_of)


def _in_prose(text: str) -> list[str]:
    words = [word for word in text.split() if "://" in word]
    return [word[max(word.lower().find("http"), 0) :].strip(AROUND_AN_ADDRESS) for word in words]


def _under_address_keys(arguments: dict[str, Any]) -> Iterator[str]:
    waiting: list[tuple[str, Any]] = [("", arguments)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += value.items()
        elif isinstance(value, list):
            waiting += [(key, item) for item in value]
        elif isinstance(value, str) and key.lower().endswith(ADDRESS_KEYS) and _looks_like_one(value):
            yield value


def _in_arguments(run: Run) -> list[str]:
    valued = [option for option in NO_ADDRESSES.split() if not (option == "-O" and "curl" in run.names)]
    valued = [option for option in valued if not (option in ("-c", "-b", "-m") and "wget" in run.names)]
    options = run.program.options(" ".join(valued))
    words = [*options.operands, *filter(None, [options.value("--url -Uri")])]
    return [value for word in words for value in word.values() if _looks_like_one(value)]


def _looks_like_one(text: str) -> bool:
    """Not where the host is a variable."""
    _, host, _, _ = _parts(text)
    is_name = "://" in text or "." in host or host == "localhost"
    return bool(host) and is_name and host.lstrip(".") == host and not set(host) & set("$ =%")


def _parts(address: str) -> tuple[str, str, str, str]:
    """The scheme, the host, the port, and the rest."""
    scheme, has_scheme, rest = address.strip().replace("\\", "/").lower().partition("://")
    if not has_scheme or "/" in scheme:
        scheme, rest = "", scheme + has_scheme + rest
    end = min([place for sign in "/?#" if (place := rest.find(sign)) >= 0], default=len(rest))
    host = rest[:end].rpartition("@")[2]
    name, colon, port = host.rpartition(":")
    host, port = (name, port) if colon and "]" not in port else (host, "")
    return scheme, host.strip("[]").rstrip("."), port, rest[end:].lstrip("/")


def _is_address_of(address: str, pattern: str) -> bool:
    """What the pattern leaves out may be anything. A host stands for those under it too, and so does a path."""
    scheme, host, port, path = _parts(address)
    wanted_scheme, wanted_host, wanted_port, wanted_path = _parts(pattern)
    if "%" in path or "./" in path:
        from posixpath import normpath
        from urllib.parse import unquote

        path = normpath("/" + unquote(path).lower()).lstrip("/")
    folder = wanted_path.rstrip("/")
    return (
        fits(scheme or "http", wanted_scheme or "*")
        and fits(port or ("443" if scheme == "https" else "80"), wanted_port or "*")
        and (fits(host, wanted_host) or fits(host, "*." + wanted_host))
        and (not folder or fits(path.replace("?", "/").replace("#", "/") + "/", folder.replace("?", "/") + "/*"))
    )
