// Decoding a payload's bytes, with the limits and errors of src/hookonce/_payload.py.
import { BadJson, firstJson, MAX_DEPTH, SPACE, toJson } from "./json.js";
import { lstrip, rstrip, slice } from "./ops.js";
import type { Value } from "./value.js";

export const MAX_BYTES = 64 * 1024 * 1024;
export const PIECE = 64 * 1024;
const START = PIECE / 4;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
// Whitespace, and the bytes of a byte-order mark in UTF-8.
const LEADING = [0x20, 0x09, 0x0d, 0x0a, 0xef, 0xbb, 0xbf];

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

/** A byte for each unit of UTF-16: itself if it is ASCII, and a space for a byte-order mark. */
function narrowed(bytes: Uint8Array, encoding: Encoding): Uint8Array {
  const low = encoding === "utf-16le" ? 0 : 1;
  const letters = new Uint8Array(bytes.length >> 1);
  for (let at = 0; at < letters.length; at++) {
    const unit = bytes[2 * at + low] | (bytes[2 * at + 1 - low] << 8);
    letters[at] = unit < 0x80 ? unit : unit === 0xfeff ? 0x20 : 0;
  }
  return letters;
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
    const bytes = this.#held === undefined ? piece : new Uint8Array(Buffer.concat([Uint8Array.of(this.#held), piece]));
    if (bytes.length >= 2) this.#encoding ??= encodingOf(bytes);
    this.#held = this.#encoding !== "utf-8" && bytes.length % 2 === 1 ? bytes[bytes.length - 1] : undefined;
    if (this.#encoding === "utf-8") this.size += this.#follow(bytes);
    else if (this.#encoding) this.size += 2 * this.#follow(narrowed(bytes, this.#encoding));
    return this.ending !== undefined;
  }

  #follow(letters: Uint8Array): number {
    let at = 0;
    while (at < letters.length && !this.ending) {
      if (this.#inString && !this.#escaped) at = this.#skipText(letters, at);
      if (at < letters.length) this.#step(letters[at++]);
    }
    return at;
  }

  /** Goes to the next quote in one search, since most of a large payload is in strings. */
  #skipText(letters: Uint8Array, start: number): number {
    const quote = letters.indexOf(QUOTE, start);
    const end = quote < 0 ? letters.length : quote;
    for (let at = end - 1; at >= start && letters[at] === BACKSLASH; at--) this.#escaped = !this.#escaped;
    return end;
  }

  #step(letter: number): void {
    if (this.#depth === 0) {
      if (letter === OPEN_BRACE) this.#depth = 1;
      else if (!LEADING.includes(letter)) this.ending = "no object";
      return;
    }
    const wasEscaped = this.#escaped;
    this.#escaped = letter === BACKSLASH && !wasEscaped;
    if (letter === QUOTE && !wasEscaped) this.#inString = !this.#inString;
    if (this.#inString) return;
    if ((letter === OPEN_BRACE || letter === OPEN_BRACKET) && ++this.#depth > MAX_DEPTH) this.ending = "too deep";
    if ((letter === CLOSE_BRACE || letter === CLOSE_BRACKET) && --this.#depth === 0) this.ending = "closed";
  }
}

/** Well formed, and without what may come before the value. */
function textOf(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = encoding === "utf-8" ? buffer.toString() : utf16Text(buffer, encoding);
  return lstrip(text, `${SPACE}\ufeff`);
}

function utf16Text(bytes: Buffer, encoding: Encoding): string {
  const pairs = bytes.subarray(0, bytes.length & ~1);
  const text = (encoding === "utf-16le" ? pairs : Buffer.from(pairs).swap16()).toString("utf16le").toWellFormed();
  return pairs.length < bytes.length ? `${text}\ufffd` : text;
}

/** The beginning of the text, from which the caller and the event may still be told. */
export const startOf = (bytes: Uint8Array) => slice(textOf(bytes.subarray(0, PIECE)), 0, START);

/** Throws `Unreadable`. */
export function decode(bytes: Uint8Array): Value {
  const scanner = new Scanner();
  // Not a Buffer, whose own `indexOf` is slower to call.
  scanner.take(new Uint8Array(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, MAX_BYTES)));
  if (scanner.ending !== "closed") throw whyNotClosed(bytes, scanner);
  const text = textOf(bytes.subarray(0, scanner.size));
  if (!text.startsWith("{")) throw notAnObject(bytes);
  try {
    return firstJson(text);
  } catch (error) {
    if (!(error instanceof BadJson)) throw error;
    let line = 1;
    for (let at = 0; at < error.offset; at++) if (text[at] === "\n") line++;
    throw new Unreadable("ParseError", `not valid JSON: see line ${line}`);
  }
}

function notAnObject(bytes: Uint8Array): Unreadable {
  const shown = toJson(rstrip(slice(startOf(bytes), 0, 30), "\ufffd"));
  return new Unreadable("ParseError", `not a JSON object: it starts with ${shown}`);
}

function whyNotClosed(bytes: Uint8Array, { ending }: Scanner): Unreadable {
  const start = (startOf(bytes) as string) || textOf(bytes.subarray(0, MAX_BYTES));
  if (start !== "" && !start.startsWith("{")) return notAnObject(bytes);
  if (ending === "too deep") return new Unreadable("TooLarge", `too deep: it is nested more than ${MAX_DEPTH} levels`);
  if (bytes.length > MAX_BYTES) return new Unreadable("TooLarge", `too large: the limit is ${MAX_BYTES >> 20} MiB`);
  if (start === "") return new Unreadable("ParseError", "empty: a hook expects the agent's JSON on stdin");
  return new Unreadable("ParseError", `cut off: its JSON is still open after ${bytes.length} bytes`);
}
