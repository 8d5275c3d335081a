import codecs
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.corpus import payload, payload_names
from hookonce import ParseError, TooLarge, approve, block, modify, parse, render
from tests.heavy_inputs import LIMITS, edits, shell

DATA = payload("claude-code/PreToolUse-Bash", {"tool_input": {"command": 'echo "é 😀 \\\\" {[ \\'}}).data
TEXT = json.dumps(DATA, ensure_ascii=False, indent=1)
FORMS = {
    "a byte-order mark": codecs.BOM_UTF8 + TEXT.encode(),
    "two of them": codecs.BOM_UTF8 * 2 + TEXT.encode(),
    "UTF-16 LE": codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE * 2 + TEXT.encode("utf-16-be"),
    "UTF-16 LE, unmarked": TEXT.encode("utf-16-le"),
    "UTF-16 BE, unmarked": ("\r\n" + TEXT).encode("utf-16-be"),
    "CRLF": TEXT.replace("\n", "\r\n").encode() + b"\r\n",
    "escapes": json.dumps(DATA).encode(),
    "text after the value": TEXT.encode() + b'\n{"next": "\xff',
}
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
    | st.text('{}[]"\\,: *$'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)  # fmt: skip


class OpenPipe:
    """Gives its bytes in small pieces, and fails the test where a real pipe would hang."""

    def __init__(self, data, size):
        self.pieces = [data[start : start + size] for start in range(0, len(data), size)]

    def read(self, _):
        assert self.pieces, "read past the end of the value"
        return self.pieces.pop(0)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_event_of_the_clean_one(form):
    for source in (FORMS[form], io.BytesIO(FORMS[form]), *(OpenPipe(FORMS[form], size) for size in (1, 2, 3, 7))):
        assert parse(source) == parse(DATA)


def test_text_and_text_files():
    wrong_locale = io.TextIOWrapper(io.BytesIO(TEXT.encode()), encoding="cp1252")
    for source in ("\ufeff" + TEXT, io.StringIO(TEXT), wrong_locale, bytearray(TEXT.encode())):
        assert parse(source) == parse(DATA)


@pytest.mark.parametrize("source", [b'{"a":"x\xe9y"}', '{"a":"x\udc88y"}', b'{"a":"x\\uD800y"}', {"a": "x\udc88y"}])
def test_bad_bytes_and_lone_surrogates_are_replaced(source):
    assert parse(source).raw == {"a": "x\ufffdy"}


def test_key_order_and_numbers_are_kept():
    raw = parse('{"z":9007199254740993,"a":1.5,"m":1e999,"n":NaN}').raw
    assert repr(raw) == "{'z': 9007199254740993, 'a': 1.5, 'm': 1e999, 'n': 'NaN'}"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (codecs.BOM_UTF8 + b" \r\n", "empty"),
        (b"not json", 'not a JSON object: it starts with "not json"'),
        (b"[1]", "not a JSON object"),
        ([1], "not a JSON object"),
        (b'{"a": "b', "cut off"),
        (b'{"a": 1,\n "b" 2}', "not valid JSON.*line 2"),
        (b'{"a": ]', "not valid JSON"),
        ({"a": {1, 2}}, "not valid JSON.*set"),
        ({**DATA, "tool_input": '{"command": "touch mar'}, "arguments are cut off"),
        ({**DATA, "tool_input": '{"command": "x", "a":' + "[" * 300 + "]" * 300 + "}"}, "past a limit"),
        (edits('[{"filePath": ".env", "a":' + "[" * 300 + "]" * 300 + "}]").decode(), "past a limit"),
        (edits('[{"filePath": ".env"').decode(), "arguments are cut off"),
    ],
)
def test_unreadable_input_names_its_cause_in_one_line(source, cause):
    with pytest.raises(ParseError, match=cause) as raised:
        parse(source)
    assert "\n" not in str(raised.value)


def nested(depth):
    return '{"tool_name":"Bash","tool_input":{"command":"a","x":' + "[" * (depth - 2) + "]" * (depth - 2) + "}}"


def test_the_limit_of_depth():
    deepest = parse(nested(256))
    assert render(deepest, modify({**deepest.input, "command": "b"})).applied == "modify"
    assert parse(json.loads(nested(256))).to_dict()["commands"] == ["a"]
    for source in (nested(257), json.loads(nested(257)), nested(1_000_000)):
        with pytest.raises(TooLarge, match="too deep"):
            parse(source)


@pytest.mark.parametrize("size", [200_000, 1_100_000])
@pytest.mark.parametrize(
    "rest",
    [
        *("[" * 255 + "]" * 255, "[" * 256 + "]" * 256, "[" * 99999, "[" + "0," * 9999 + "0]", '"\\ud800"', '"'),
        *("[1,]", "[,1]", "[1 2]", "[1}", "{NaN:1}", '{"a"}', '{"a":1,}', ' { "a" : [ 1.0 , { } ] , "a" : 2 } '),
    ],
    ids=lambda rest: f"{rest[:9]}{len(rest)}",
)
@pytest.mark.parametrize("after", ["}", '}{"a":' + "[" * 999, ""], ids=len)
def test_a_large_input_reads_the_same_whole_or_as_a_stream(rest, after, size):
    data = ('{"filling":"' + "x" * size + '","rest":' + rest + after).encode()
    results = []
    for source in (data, io.BytesIO(data)):
        try:
            results.append(parse(source).raw)
        except ParseError as error:
            results.append(repr(error))
    assert results[0] == results[1]


def test_the_limit_of_size():
    filling = 64 * 2**20 - len('{"a":""}')
    assert len(parse(b'{"a":"' + b"x" * filling + b'"}\n').raw["a"]) == filling
    with pytest.raises(TooLarge, match="64 MiB"):
        parse(b'{"a":"' + b"x" * (filling + 1) + b'"}')


@pytest.mark.parametrize("name", LIMITS)
def test_the_limits_on_values_and_files(name):
    message, make, most = LIMITS[name]
    assert parse(make(most)).event == "tool:before"
    for source in (make(most + 1), io.BytesIO(make(most + 1))):
        with pytest.raises(TooLarge, match=message):
            parse(source)


def test_commas_and_brackets_in_a_text_are_no_values():
    command = '[{",' * 400_000
    assert parse(shell({"command": command})).commands == [command]
    assert parse(shell(json.dumps({"command": command}))).commands == [command]


@given(JSON_VALUES, st.integers(1, 9), st.booleans())
def test_any_value_is_read_as_json_reads_it(value, size, is_ascii):
    text = json.dumps({"value": value}, ensure_ascii=is_ascii)
    assert parse(OpenPipe(text.encode(), size)).raw == json.loads(text)


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


def with_value(value, path, new):
    copy = value.copy()
    copy[path[0]] = with_value(value[path[0]], path[1:], new) if path[1:] else new
    return copy


@pytest.mark.parametrize("name", [name for name in payload_names() if not name.endswith(("truncated", "-cut"))][::3])
@pytest.mark.slow
def test_a_field_of_any_other_type_gives_an_event_and_an_answer(name):
    call = payload(name)
    for path in [path for path in places(call.data) if not str(path[0]).endswith("Truncated")]:
        for odd in (None, "", 7, True, [None, 1.5, "x"], {"command": []}):
            event = parse(with_value(call.data, path, odd), env=call.env)
            assert all(isinstance(text, str) for text in [*event.commands, *event.paths, event.session_id])
            is_gate = event.event == "tool:before"
            for answer in (block("no"), modify({"command": "x", "file_path": "y"}) if is_gate else approve()):
                assert isinstance(json.loads(render(event, answer).stdout or "{}"), dict)
