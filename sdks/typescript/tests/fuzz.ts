// A target for jsfuzz: `npm run fuzz`. The payload reader must agree with the one in hookonce.wasm.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fromWire, parse, serialize } from "../src/core/calls.js";
import { fromJson, toJson } from "../src/core/json.js";
import { Scanner } from "../src/core/payload.js";
import type { Dict } from "../src/core/value.js";
import { wasmEngine } from "../src/engine.js";

const module = new WebAssembly.Module(readFileSync("../wasm/generated/hookonce.wasm"));
const wasm = wasmEngine(new WebAssembly.Instance(module).exports);
const REQUESTS = ['{"failure":{"onError":"block","cause":"why"}}', '{"answer":{"action":"block","message":"no"}}'];

/** The payload as it was read, or why it was not. The two readers place a syntax error differently. */
function reading(result: Dict): string {
  const error = result.get("error") as Dict | undefined;
  if (error) return `${error.get("kind")}: ${error.get("message")}`.replace(/see line \d+$/, "");
  return toJson((result.get("ok") as Dict).get("raw") as Dict);
}

function ending(...pieces: Uint8Array[]) {
  const scanner = new Scanner();
  return pieces.some((piece) => scanner.take(piece)) && [scanner.ending, scanner.size];
}

export function fuzz(data: Buffer): void {
  const result = parse(data, null, new Map());
  const read = reading(result);
  assert.equal(read, reading(fromWire(Buffer.from(wasm.parse(data, new Uint8Array())).toString()) as Dict));
  if (result.has("ok")) assert.equal(toJson(fromJson(read)), read);
  for (const request of REQUESTS) assert(serialize(result, fromWire(request)).has("ok"));
  const cut = (data.at(-1) ?? 0) % (data.length + 1);
  const pieces = [data.subarray(0, cut), data.subarray(cut, cut + 1), data.subarray(cut + 1)];
  assert.deepEqual(ending(...pieces), ending(data));
}
