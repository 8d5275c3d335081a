// Answers lines of `[call, ...inputs in hex]` with the built-in core, as exact JSON text. See sdks/tests/javascript_host.py.
import { createInterface } from "node:readline";
import { fromWire, parse, serialize } from "../src/core/calls.js";
import { toJson } from "../src/core/json.js";
import { Scanner } from "../src/core/payload.js";
import type { Dict, Value } from "../src/core/value.js";

const calls: Record<string, (...inputs: Buffer[]) => Value> = {
  parse(payload, options) {
    const { caller = null, env = {} } = JSON.parse(options.toString() || "{}");
    return parse(payload, caller, fromWire(JSON.stringify(env)) as Dict);
  },
  serialize: (event, request) => serialize(fromWire(event.toString()), fromWire(request.toString())),
  scan(...pieces) {
    const scanner = new Scanner();
    return pieces.some((piece) => scanner.take(piece));
  },
};

createInterface(process.stdin).on("line", (line) => {
  const [name, ...inputs]: string[] = JSON.parse(line);
  console.log(toJson(calls[name](...inputs.map((hex) => Buffer.from(hex, "hex")))));
});
