// JSON text to values and back, as src/hookonce/_json_text.py does it: numbers keep their text, a lone surrogate
// becomes U+FFFD, and a repeated key keeps its first place and its last value.
import { checkHeap } from "./heap.js";
import { Decimal, type Dict, integerOf, type Value } from "./value.js";

export const MAX_DEPTH = 256;
/** Counted as the commas and opening brackets outside strings. */
export const MAX_VALUES = 1_000_000;
export const SPACE = " \t\r\n";
const MOST_INT_DIGITS = 4300;
const WORD_ENDS = `,]}${SPACE}`;
/** Longer than any safe integer. */
const LONGEST_USUAL_WORD = 20;
const VALUES_BETWEEN_HEAP_CHECKS = 2 ** 16;
// Each escape takes room on the matcher's stack, so one match takes only so many.
const IN_STRING = /[^"\\]*(?:\\.[^"\\]*){0,1024}/sy;
// Agents written in Python send NaN and Infinity, which JSON cannot hold.
const NUMBER = /NaN|-?Infinity|-?(?:0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?/y;

/** The text is no JSON from this offset on. */
export class BadJson {
  constructor(readonly offset: number) {}
}

export class TooManyValues {}

/** From within a string: where its closing quote is, or else the text's end, or a last backslash that is unpaired. */
export function stringEnd(text: string, start: number): number {
  let end = text.indexOf('"', start);
  if (end >= 0 && text[end - 1] !== "\\") return end;
  end = start;
  do {
    IN_STRING.lastIndex = end;
    IN_STRING.test(text);
    end = IN_STRING.lastIndex;
  } while (text[end] === "\\" && end + 1 < text.length);
  return end;
}

class Reader {
  at = 0;
  #values = 0;

  constructor(
    readonly text: string,
    readonly mostValues: number,
  ) {}

  /** The next character that is no whitespace. */
  peek(): string | undefined {
    let letter = this.text[this.at];
    while (letter === " " || letter === "\n" || letter === "\r" || letter === "\t") letter = this.text[++this.at];
    return letter;
  }

  #take(mark: string): boolean {
    if (this.peek() !== mark) return false;
    this.at++;
    return true;
  }

  #fail(): never {
    throw new BadJson(this.at);
  }

  #count(): true {
    if (++this.#values > this.mostValues) throw new TooManyValues();
    if (this.#values % VALUES_BETWEEN_HEAP_CHECKS === 0) checkHeap();
    return true;
  }

  value(depth: number): Value {
    const first = this.peek();
    if (first === '"') return this.#string();
    if (first !== "[" && first !== "{") return this.#word();
    if (depth === 0) this.#fail();
    this.#count();
    this.at++;
    return first === "[" ? this.#list(depth - 1) : this.#dict(depth - 1);
  }

  #list(depth: number): Value[] {
    const list: Value[] = [];
    if (this.#take("]")) return list;
    do list.push(this.value(depth));
    while (this.#take(",") && this.#count());
    return this.#take("]") ? list : this.#fail();
  }

  #dict(depth: number): Dict {
    const dict: Dict = new Map();
    if (this.#take("}")) return dict;
    do {
      const key = this.peek() === '"' ? this.#string() : this.#fail();
      dict.set(key, this.#take(":") ? this.value(depth) : this.#fail());
    } while (this.#take(",") && this.#count());
    return this.#take("}") ? dict : this.#fail();
  }

  /** A small whole number is read without `NUMBER`, which would have to be compiled. */
  #word(): Value {
    let end = this.at;
    while (end < this.at + LONGEST_USUAL_WORD && !WORD_ENDS.includes(this.text[end] ?? ",")) end++;
    const word = this.text.slice(this.at, end);
    const value = word === "null" ? null : word === "true" || (word === "false" ? false : Number(word));
    if (String(value) !== word || (typeof value === "number" && !Number.isSafeInteger(value))) return this.#number();
    this.at = end;
    return value;
  }

  #number(): Value {
    NUMBER.lastIndex = this.at;
    const found = NUMBER.exec(this.text) ?? this.#fail();
    const word = found[0];
    this.at += word.length;
    if (word === "NaN" || word.endsWith("Infinity")) return word;
    return found[1] || found[2] || word === "-0" || word.length > MOST_INT_DIGITS ? new Decimal(word) : integerOf(word);
  }

  #string(): string {
    const { text, at: start } = this;
    const end = stringEnd(text, start + 1);
    if (text[end] !== '"') this.#fail();
    const inside = text.slice(start + 1, end);
    const string = inside.includes("\\") ? (unescaped(text.slice(start, end + 1)) ?? this.#fail()) : inside;
    this.at = end + 1;
    return string;
  }
}

function unescaped(quoted: string): string | undefined {
  try {
    return JSON.parse(quoted).toWellFormed();
  } catch {
    return leniently(quoted.slice(1, -1));
  }
}

/** Takes raw control characters too. In parts, because a replacement first lists all of its matches. */
function leniently(inside: string): string | undefined {
  const escaped = (found: string) => (found.length > 1 ? found : JSON.stringify(found).slice(1, -1));
  let string = "";
  try {
    for (const [part] of inside.matchAll(/(?:\\u.{4}|\\.|.){1,4096}/gs)) {
      string += JSON.parse(`"${part.replace(/\\.|[^ -\uffff]/gs, escaped)}"`);
    }
  } catch {
    return undefined;
  }
  return string.toWellFormed();
}

/** The value that starts a well-formed text. Throws `BadJson` or `TooManyValues`. */
export const firstJson = (text: string) => new Reader(text, MAX_VALUES).value(MAX_DEPTH);

/** The value of a well-formed text that is all JSON and within the limits, or else null. */
export function fromJson(text: string, depth = MAX_DEPTH, mostValues = MAX_VALUES): Value {
  const reader = new Reader(text, mostValues);
  try {
    const value = reader.value(depth);
    return reader.peek() === undefined ? value : null;
  } catch (error) {
    if (error instanceof BadJson || error instanceof TooManyValues) return null;
    throw error;
  }
}

/** Compact and all ASCII, so that no code page between us and the agent can harm it. */
export function toJson(value: Value): string {
  const json = written(value);
  return /[^ -~]/.test(json) ? asciiOnly(json) : json;
}

function written(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Decimal) return value.text;
  if (Array.isArray(value)) return `[${value.map(written).join()}]`;
  const members: string[] = [];
  value.forEach((item, key) => {
    members.push(`${written(key)}:${written(item)}`);
  });
  return `{${members.join()}}`;
}

function asciiOnly(json: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  let ascii = "";
  // In parts, as above.
  for (let at = 0; at < json.length; at += 65536) ascii += json.slice(at, at + 65536).replace(/[^ -~]/g, escaped);
  return ascii;
}
