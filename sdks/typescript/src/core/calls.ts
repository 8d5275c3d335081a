// `parse` and `serialize` of BINDINGS.md, on values in place of JSON text, so that a large payload is not copied.
import * as core from "../generated/core.js";
import { HeapNearlyFull, watchingHeap } from "./heap.js";
import { fromJson, MAX_DEPTH } from "./json.js";
import { isDict } from "./ops.js";
import { decode, PIECE, startOf, Unreadable } from "./payload.js";
import type { Dict, Value } from "./value.js";

/** Room for a payload at the limit of depth inside an event inside a result. */
const WIRE_DEPTH = MAX_DEPTH + 16;

export const fromWire = (json: string) => fromJson(json, WIRE_DEPTH, Infinity);

const field = (value: Value, key: string): Value => (isDict(value) ? (value.get(key) ?? null) : null);
const ok = (value: Value): Dict => new Map().set("ok", value);

function error(kind: string, message: Value, event?: Value): Dict {
  const details = new Map().set("kind", kind).set("message", message);
  return new Map().set("error", event ? details.set("event", event) : details);
}

/**
 * `{"ok": event}`, or `{"error": {kind, message, event}}` with as much of an event as can be told.
 * `release` is called once no more than the first piece of the payload is needed.
 */
export function parse(payload: Uint8Array, caller: string | null, env: Dict, release?: () => void): Dict {
  if (caller !== null && !(core.AGENT_DIALECTS() as Dict).has(caller)) {
    const choices = [...(core.AGENT_DIALECTS() as Dict).keys()].join(", ");
    return error("UsageError", `cannot read payloads as that caller; use one of: ${choices}`);
  }
  const start = payload.subarray(0, PIECE);
  const unreadable = (kind: string, message: Value) => error(kind, message, core.salvage_event(startOf(start), env));
  try {
    const result = watchingHeap(() => {
      const decoded = decode(payload);
      release?.();
      return core.parse_payload(decoded, env, caller);
    });
    return result.has("ok") ? result : unreadable(field(result, "kind") as string, field(result, "error"));
  } catch (thrown) {
    if (thrown instanceof Unreadable) return unreadable(thrown.kind, `the input is ${thrown.cause}`);
    if (!(thrown instanceof HeapNearlyFull)) return unreadable("InternalError", `cannot read the input: ${thrown}`);
    return unreadable("TooLarge", "the input is too large: its values do not fit this runtime's heap");
  }
}

/** `{"ok": …}` or `{"error": {kind, message}}`. `given` is an event, or a whole result of `parse`. */
export function serialize(given: Value, request: Value): Dict {
  const event = field(given, "ok") ?? field(field(given, "error"), "event") ?? given;
  if (!core.DIALECT_TABLES.has(field(event, "dialect") as string) || !isDict(field(event, "raw"))) {
    return error("UsageError", "the event must be one that parse gave");
  }
  const failure = field(request, "failure");
  const answer = isDict(failure) ? null : field(request, "answer");
  const cause = field(failure, "cause");
  const result = isDict(failure)
    ? ok(core.render_failure(event, field(failure, "onError"), cause))
    : core.render_answer(event, answer);
  if (!result.has("ok")) return error("AnswerError", field(result, "error"));
  const trace = field(request, "trace");
  if (!isDict(trace)) return result;
  return ok(
    core.trace_line(event, answer, cause, field(result, "ok"), field(trace, "time"), field(trace, "durationMs")),
  );
}
