// Decoding a payload's bytes, with the limits and errors of src/hookonce/_sdk/payload.py.
import { BadJson, firstJson, MAX_DEPTH, MAX_VALUES, SPACE, stringEnd, TooManyValues, toJson } from "./json.js";
import { lstrip, rstrip, slice } from "./ops.js";
import type { Value } from "./value.js";

export const MAX_BYTES = 64 * 1024 * 1024;
export const PIECE = 64 * 1024;
const START = PIECE / 4;
/** What may come before the value: whitespace, and a byte-order mark, also as the three bytes of its UTF-8. */
const LEADING = `${SPACE}\ufeff\xef\xbb\xbf`;

type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** The payload cannot be read. */
export class Unreadable {
  constructor(
    readonly kind: "ParseError" | "TooLarge",
    readonly cause: string,
  ) {}
}

/** JSON starts with an ASCII character, so UTF-16 shows by its mark or by a zero byte. */
function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes.length < 2) return bytes[0] === 0 ? "utf-16be" : "utf-8";
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0) return "utf-16le";
  return (bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0 ? "utf-16be" : "utf-8";
}

const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** A character for each byte, or in UTF-16 for each whole pair. */
function unitsOf(bytes: Uint8Array, encoding: Encoding): string {
  if (encoding === "utf-8") return asBuffer(bytes).toString("latin1");
  const pairs = asBuffer(bytes.subarray(0, bytes.length & ~1));
  return (encoding === "utf-16le" ? pairs : Buffer.from(pairs).swap16()).toString("utf16le");
}

/** Follows a payload that comes in pieces, until its first value is complete or cannot be. */
export class Scanner {
  ending?: "closed" | "too deep" | "no object";
  /** How many bytes it has followed. */
  size = 0;
  #encoding?: Encoding;
  /** A byte that waits for the other of its pair. */
  #held?: number;
  #depth = 0;
  #inString = false;
  #escaped = false;

  /** Gives whether there is no use in reading on. */
  take(piece: Uint8Array): boolean {
    const bytes = this.#held === undefined ? piece : Buffer.concat([Uint8Array.of(this.#held), piece]);
    if (bytes.length >= 2) this.#encoding ??= encodingOf(bytes);
    const width = this.#encoding === "utf-8" ? 1 : 2;
    this.#held = bytes.length % width === 1 ? bytes[bytes.length - 1] : undefined;
    if (this.#encoding) this.size += width * this.#follow(unitsOf(bytes, this.#encoding));
    return this.ending !== undefined;
  }

  #follow(units: string): number {
    let at = 0;
    while (at < units.length && !this.ending) {
      if (this.#inString && !this.#escaped) at = stringEnd(units, at);
      if (at < units.length) this.#step(units[at++]);
    }
    return at;
  }

  #step(letter: string): void {
    if (this.#depth === 0) {
      if (letter === "{") this.#depth = 1;
      else if (!LEADING.includes(letter)) this.ending = "no object";
      return;
    }
    const wasEscaped = this.#escaped;
    this.#escaped = letter === "\\" && !wasEscaped;
    if (letter === '"' && !wasEscaped) this.#inString = !this.#inString;
    if (this.#inString) return;
    if ((letter === "{" || letter === "[") && ++this.#depth > MAX_DEPTH) this.ending = "too deep";
    if ((letter === "}" || letter === "]") && --this.#depth === 0) this.ending = "closed";
  }
}

/** Well formed, and without what may come before the value. */
function textOf(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  const text =
    encoding === "utf-8"
      ? Buffer.prototype.utf8Slice.call(bytes, 0, bytes.length) // `toString`, without the code that Node must compile for it
      : unitsOf(bytes, encoding).toWellFormed() + "\ufffd".repeat(bytes.length % 2);
  return lstrip(text, `${SPACE}\ufeff`);
}

/** The beginning of the text, from which the caller and the event may still be told. */
export const startOf = (bytes: Uint8Array) => slice(textOf(bytes.subarray(0, PIECE)), 0, START);

/** Throws `Unreadable`. */
export function decode(bytes: Uint8Array): Value {
  const text = textOf(bytes.length > MAX_BYTES ? closedPart(bytes) : bytes);
  if (!text.startsWith("{")) throw whyNotClosed(bytes);
  try {
    return firstJson(text);
  } catch (error) {
    if (error instanceof TooManyValues) throw new Unreadable("TooLarge", `too large: it has over ${MAX_VALUES} values`);
    if (!(error instanceof BadJson)) throw error;
    closedPart(bytes); // being cut off or too deep says more than a line does
    let line = 1;
    for (let at = 0; at < error.offset; at++) if (text[at] === "\n") line++;
    throw new Unreadable("ParseError", `not valid JSON: see line ${line}`);
  }
}

/** The bytes of the first value, if it ends within the limits. */
function closedPart(bytes: Uint8Array): Uint8Array {
  const scanner = new Scanner();
  for (let at = 0; at < Math.min(bytes.length, MAX_BYTES) && !scanner.ending; at += PIECE) {
    scanner.take(bytes.subarray(at, at + PIECE));
  }
  if (scanner.ending !== "closed") throw whyNotClosed(bytes, scanner.ending === "too deep");
  return bytes.subarray(0, scanner.size);
}

function whyNotClosed(bytes: Uint8Array, isTooDeep = false): Unreadable {
  const start = (startOf(bytes) as string) || textOf(bytes.subarray(0, MAX_BYTES));
  if (start !== "" && !start.startsWith("{")) {
    const shown = toJson(rstrip(slice(start, 0, 30), "\ufffd"));
    return new Unreadable("ParseError", `not a JSON object: it starts with ${shown}`);
  }
  if (isTooDeep) return new Unreadable("TooLarge", `too deep: it is nested more than ${MAX_DEPTH} levels`);
  if (bytes.length > MAX_BYTES) return new Unreadable("TooLarge", `too large: the limit is ${MAX_BYTES >> 20} MiB`);
  if (start === "") return new Unreadable("ParseError", "empty: a hook expects the agent's JSON on stdin");
  return new Unreadable("ParseError", `cut off: its JSON is still open after ${bytes.length} bytes`);
}
