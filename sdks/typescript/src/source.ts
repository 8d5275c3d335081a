// One way to call either the built-in core or a user's `Engine`.
import { fromWire, parse, serialize } from "./core/calls.js";
import { Scanner } from "./core/payload.js";
import { type Dict, plain, type Value } from "./core/value.js";
import type { Engine } from "./engine.js";
import type { Action, EventFields } from "./generated/types.js";
import type { ParseOptions } from "./options.js";

const SCAN_DONE = 0xffffffff;

export type Result<T> =
  { ok: T; error?: undefined } | { ok?: undefined; error: { kind: string; message: string; event?: EventFields } };

/** The core's own form of an event. JavaScript's copy has lost large numbers and the order of some keys. */
export interface Source {
  /** A new copy each time. */
  parsed(): Result<EventFields & { can: Action[] }>;
  serialize<T>(request: object): Result<T>;
  /** The same payload in the built-in core, for when a user's engine is broken. */
  builtIn?(): Source;
}

/** Gives a function that takes each piece of a payload, and tells whether that was enough. */
export function scannerOf(engine?: Engine): (piece: Uint8Array) => boolean {
  const scanner = new Scanner();
  let state = 0;
  return (piece) => {
    if (!engine) return scanner.take(piece);
    try {
      state = engine.scan(state, piece);
    } catch {
      return true; // parsing then says what is wrong
    }
    return state === SCAN_DONE;
  };
}

export function sourceOf(payload: Uint8Array, { caller, env, engine }: ParseOptions, release?: () => void): Source {
  if (engine)
    return { ...engineSource(engine, payload, { caller, env }), builtIn: () => sourceOf(payload, { caller, env }) };
  return builtInSource(parse(payload, caller ?? null, environment(env), release));
}

/** For an event that was stored as JSON. */
export const sourceOfEvent = (event: object) => builtInSource(coreValue({ ok: event }));

/** The core only asks for variables by name, and copying a whole environment is slow. */
function environment(env: ParseOptions["env"]): Dict {
  const dict: Dict = new Map();
  dict.get = (name) => {
    const text = env?.[name];
    return typeof text === "string" ? text.toWellFormed() : undefined;
  };
  return dict;
}

const coreValue = (data: object) => fromWire(JSON.stringify(data));

function builtInSource(result: Value): Source {
  return {
    parsed: () => plain(result) as never,
    serialize: (request) => plain(serialize(result, coreValue(request))) as never,
  };
}

const isResponse = (ok: Record<string, unknown>) => Number.isInteger(ok.exitCode) && Array.isArray(ok.warnings);

function engineSource(engine: Engine, payload: Uint8Array, options: object): Source {
  const encoded = (data: object) => Buffer.from(JSON.stringify(data));
  const decoded = (bytes: Uint8Array, isValid: (ok: Record<string, unknown>) => boolean) => {
    const result = JSON.parse(new TextDecoder().decode(bytes));
    const isWhole = result.error ? typeof result.error.message === "string" : result.ok && isValid(result.ok);
    if (!isWhole) throw new TypeError("its result is not one of BINDINGS.md");
    return result;
  };
  const wire = engine.parse(payload, encoded(options));
  return {
    parsed: () => decoded(wire, (ok) => Array.isArray(ok.can)),
    serialize: (request) =>
      decoded(engine.serialize(wire, encoded(request)), "trace" in request ? Boolean : isResponse),
  };
}
