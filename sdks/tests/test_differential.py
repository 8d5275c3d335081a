"""CPython and the translated core give the same text for generated and mangled payloads."""

import json
import random

import pytest

from conformance.corpus import cases, payload_of
from hookonce._core.failure import render_failure, salvage_event
from hookonce._generated.tables import AGENT_DIALECTS
from hookonce._json_text import to_json
from hookonce._sdk.payload import ParseError, PayloadDecoder
from sdks.tests.drivers import case, python_outcome, wasm_outcome
from sdks.tests.javascript_host import JavaScriptHost
from sdks.wasm.examples.host import SCAN_DONE, Host
from tests.test_decoding import places, with_value

CALLS = [payload_of(each) for each in cases("events")]
TOOL_CALLS = [payload_of(each) for each in cases("events") if each.get("event", {}).get("tool")]
KEYS = sorted({key for call in CALLS for path in places(call.data) for key in path if isinstance(key, str)})
WORDS = [
    "", " ", "\n", "\r\n", "\t", "\x00", "\x1f", "\x7f", "\x85", "\xa0", "\u2028", "\ufeff", "é", "日本", "😀",
    "\ud800", "\udc88", "'", '"', "\\", "$message", "*", ".", "..", "/", "~", "@", "C:", "\\\\?\\", "file://",
    "-", "__", "->", "+", "mcp__", "a", "0", "sh", "-c", "{", "[", '{"command":"x"}', '["a","b"]',
    "Exit code 3", "exit code -12>",
    "<hook_context>", "</hook_context>", "*** Begin Patch\n", "\n*** Add File: ", "\n*** Update File: ",
    "\n*** Move to: ", "\n *** Delete File: ", "\n***Move File:", "\n+",
]  # fmt: skip
# JSON that json.dumps cannot write.
RAW = [
    "1e999", "-0", "-0.0", "0e0", "1.0", "1E+2", "0.10000000000000000555", "9223372036854775807", "9223372036854775808",
    "-9223372036854775809", "9" * 4300, "9" * 4301, "NaN", "-Infinity", '{"b":1,"a":2,"b":3}', '{"2":0,"1":0,"0":0}',
    '"\\ud83d\\ud83d\\ude00\\/"', '{"\\ud800":1,"\\udc00":2}', "[" * 250 + "]" * 250, "[" * 260 + "]" * 260,
    json.dumps({f"k{number % 50}": number for number in range(70)}),
]  # fmt: skip


@pytest.fixture(scope="module", params=["wasm", "typescript"])
def host(request, tmp_path_factory):
    if request.param == "wasm":
        yield Host()
        return
    javascript = JavaScriptHost(tmp_path_factory.mktemp("host"))
    with javascript.process:
        yield javascript


def text(chance):
    return "".join(chance.choices(WORDS, k=chance.choice([1, 1, 2, 4, 12])))


def value(chance, depth=0):
    kind = chance.randrange(9 if depth < 3 else 6)
    if kind < 3:
        return text(chance)
    if kind < 6:
        return chance.choice([None, True, False, 0, 1, -3, 2.5, *(f"<raw {n}>" for n in range(len(RAW)))])
    items = [value(chance, depth + 1) for _ in range(chance.randrange(4))]
    return items if kind == 6 else {chance.choice(KEYS): item for item in items}


def mangled_payload(chance):
    call = chance.choice(chance.choice([CALLS, TOOL_CALLS]))
    data = call.data
    for _ in range(chance.randrange(4)):
        path = max(chance.choices(list(places(data)), k=2), key=len)
        data = with_value(data, path if chance.random() < 0.8 else (chance.choice(KEYS),), value(chance))
    written = json.dumps(data, ensure_ascii=chance.random() < 0.5)
    for number, raw in enumerate(RAW):
        written = written.replace(f'"<raw {number}>"', raw)
    encoding = chance.choice(["utf-8"] * 6 + ["utf-16-le", "utf-16-be"])
    stdin = ("\ufeff" * chance.choice([0, 0, 1, 2]) + written).encode(encoding, "surrogatepass")
    for _ in range(chance.choice([0, 0, 0, 1, 2])):
        at = chance.choice([0, *chance.choices(range(len(stdin) + 1), k=9)])
        junk = chance.choice([b"", b"\xff", b"\xef", b"\xe2\x82", b"\0", b'"', b"\\", b"}", b"[", b",", b"1"])
        stdin = stdin[:at] + junk + stdin[at + chance.choice([0, 1, 9, 10**6]) :]
    return stdin, chance.choice([call.env, {}, {"HOME": "/h", "HOOKONCE_CALLER": chance.choice(list(AGENT_DIALECTS))}])


def answer(chance):
    keys = ["command", "file_path", "content", "new_string", "patch", "path", "pattern", "timeout"]
    changes = {chance.choice(keys): chance.choice([text(chance), text(chance), 1, True, [1]])}
    said = chance.choice([text(chance), text(chance), "é" * 10_001])
    own = chance.choice(
        [{"action": "modify", "input": changes}] * 4
        + [{"action": action, "message": said} for action in ("block", "ask", "halt", "keep_working")]
        + [{"action": "approve"}, {"action": "skip_prompt"}, {"action": "replace_output", "output": said}]
        + [{"action": "ask", "input": changes}, {"action": "context", "context": said}, {"action": said[:9]}]
    )
    return {**own, **{key: text(chance) for key in ("context", "notice") if chance.random() < 0.3}}


def exactly(outcome):
    """Keys in their order, and numbers as their text. The two JSON readers word a syntax error differently."""
    members = json.loads(outcome, object_pairs_hook=list, parse_int=lambda n: (n,), parse_float=lambda n: (n,))
    for name, fields in members:
        if name == "error":
            fields[:] = [(key, text.split("not valid JSON: ")[0]) for key, text in fields if key != "event"]
    return members


@pytest.mark.parametrize("seed", range(20))
def test_parse_and_render(host, seed):
    chance = random.Random(seed)
    kinds = set()
    for _ in range(1000):
        stdin, env = mangled_payload(chance)
        wanted = case(stdin, env, answer(chance), chance.choice([None] * 99 + list(AGENT_DIALECTS)))
        pythons = exactly(python_outcome(wanted))
        assert exactly(wasm_outcome(host, wanted)) == pythons, (stdin, wanted["env"], wanted["answer"])
        kinds.add(dict(dict(pythons).get("error", [])).get("kind"))
    assert kinds == {None, "ParseError", "TooLarge", "AnswerError"}


def test_unreadable_input_and_where_reading_ends(host):
    chance = random.Random(0)
    for _ in range(2000):
        stdin, env = mangled_payload(chance)
        stdin = stdin[: chance.choice([len(stdin), chance.randrange(len(stdin) + 1)])]
        pieces, decoder = [stdin, b""], PayloadDecoder()
        try:
            decoder.read(lambda _, pieces=pieces: pieces.pop(0))
        except ParseError:
            expected = render_failure(salvage_event(decoder.start(), env), "block", "why")
            parsed = host.result("parse", stdin, json.dumps({"env": env}).encode())
            failure = b'{"failure":{"onError":"block","cause":"why"}}'
            assert host.result("serialize", parsed, failure).decode() == to_json({"ok": expected}), stdin
        else:
            cut = chance.randrange(len(stdin))
            state = host.number("scan", 0, stdin[:cut])
            assert host.number("scan", state - 2**32 * (state == SCAN_DONE), stdin[cut:]) == SCAN_DONE
