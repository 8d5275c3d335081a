"""Paths into JSON values, and the patterns that the agents' data matches them with."""

from __future__ import annotations

from hookonce._json_text import SPACE, from_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object


def is_blank(text: str) -> bool:
    return text.lstrip(SPACE) == ""


def is_integer(value: Json) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def unpacked(value: Json) -> Json:
    """The object or array that a string holds as JSON, or else the value itself."""
    if isinstance(value, str) and value.lstrip(SPACE)[:1] in ["{", "["]:
        decoded = from_json(value)
        if decoded is not None:
            return decoded
    return value


def copied(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [copied(item) for item in value]
    return value


def merged(base: Json, extra: Json) -> Json:
    """Objects merge key by key, at every depth. Otherwise `extra` wins."""
    if isinstance(base, dict) and isinstance(extra, dict):
        return {**base, **{key: merged(base.get(key), item) for key, item in extra.items()}}
    return extra


def present(fields: Object) -> Object:
    return {key: value for key, value in fields.items() if value is not None}


def steps_of(path: str) -> list[str]:
    return path.split(".") if path != "" else []


def values_at(value: Json, path: str) -> list[Json]:
    """Every value but null at a dotted path.

    A step is a key, or `*` for each item of a list (anything else counts as a list of one).
    JSON inside a string is entered like any other.
    """
    if isinstance(value, dict) and "." not in path and path not in ["", "*"]:  # nearly always, so it is quick
        hit = value.get(path)
        return [] if hit is None else [hit]
    hits = [value]
    for step in steps_of(path):
        hits = [child for hit in hits for child in children(unpacked(hit), step)]
    return [hit for hit in hits if hit is not None]


def children(value: Json, step: str) -> list[Json]:
    if step == "*":
        return value if isinstance(value, list) else [value]
    return [value[step]] if isinstance(value, dict) and step in value else []


def texts_at(value: Json, paths: list[str]) -> list[str]:
    return [hit for path in paths for hit in values_at(value, path) if isinstance(hit, str)]


def first_value(value: Json, paths: list[str]) -> Json:
    for path in paths:
        for hit in values_at(value, path):
            return hit
    return None


def first_text(value: Json, paths: list[str], env: Object) -> str | None:
    """The first non-blank text or whole number at these paths. `$NAME` reads the environment."""
    for path in paths:
        for hit in [env.get(path[1:])] if path.startswith("$") else values_at(value, path):
            if is_integer(hit):
                return str(hit)
            if isinstance(hit, str) and not is_blank(hit):
                return hit
    return None


def is_like(text: str, wanted: str) -> bool:
    """Equality, except that a `*` at either end of `wanted` stands for any text."""
    core = wanted.strip("*")
    if wanted.startswith("*"):
        return core in text if wanted.endswith("*") else text.endswith(core)
    return text.startswith(core) if wanted.endswith("*") else text == wanted


def matches(value: Json, pattern: Object) -> bool:
    """Whether each path of a pattern is present (true), absent (false), or one of a list of values."""
    for path, test in pattern.items():
        hits = values_at(value, path)
        if isinstance(test, bool):
            if test is not (len(hits) > 0):
                return False
        elif not has_wanted(hits, test):
            return False
    return True


def has_wanted(hits: list[Json], options: list[Json]) -> bool:
    for hit in hits:
        for wanted in options:
            if isinstance(hit, str) and isinstance(wanted, str):
                if hit == wanted or ("*" in wanted and is_like(hit.replace("\\", "/"), wanted)):
                    return True
            elif hit is wanted:
                return True
    return False


def matches_any(value: Json, patterns: list[Object]) -> bool:
    return any(matches(value, pattern) for pattern in patterns)


def first_variant(variants: list[Object], subject: Json) -> Object | None:
    for variant in variants:
        if matches(subject, variant.get("when", {})):
            return variant
    return None
