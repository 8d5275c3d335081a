// The operations of the core's subset, each with Python's meaning, and throwing where Python raises.
// Positions in text count code points.
import { Decimal, type Dict, integerOf, type Value } from "./value.js";

const SHORT = 256;

/** Compiling a regular expression takes longer than spreading all the short texts of a hook. */
const hasPairs = (text: string) =>
  text.length < SHORT ? [...text].length < text.length : /[\ud800-\udfff]/.test(text);

function fault(): never {
  throw new TypeError("hookonce met a value of a type that it did not expect");
}

const textOf = (value: Value) => (typeof value === "string" ? value : fault());
const listOf = (value: Value) => (Array.isArray(value) ? value : fault());
const dictOf = (value: Value) => (value instanceof Map ? value : fault());
export const whole = (value: Value) => (typeof value === "number" || typeof value === "bigint" ? value : fault());
/** The subset has no negative index. */
const positionOf = (value: Value) => (whole(value) >= 0 ? Number(value) : fault());
const isLowSurrogate = (text: string, offset: number) => (text.charCodeAt(offset) & 0xfc00) === 0xdc00;

/** How many UTF-16 units the first so many code points take. All text in the core is well formed. */
function unitsIn(text: string, points: number): number {
  if (points === 0 || points >= text.length || !hasPairs(text.slice(0, points + 1))) return points;
  let offset = 0;
  for (let left = points; left > 0 && offset < text.length; left--) offset += isLowSurrogate(text, offset + 1) ? 2 : 1;
  return offset;
}

/** How many code points come before an offset. The -1 of a failed search stays. */
function pointsIn(text: string, units: number): number {
  if (units <= 0 || !hasPairs(text.slice(0, units))) return units;
  let points = units;
  for (let offset = 0; offset < units; offset++) if (isLowSurrogate(text, offset)) points--;
  return points;
}

export function isTrue(value: Value): boolean {
  if (typeof value !== "object" || value === null) return !!value;
  return value instanceof Decimal ? Number(value.text) !== 0 : len(value) > 0;
}

export const isStr = (value: Value) => typeof value === "string";
export const isBool = (value: Value) => typeof value === "boolean";
export const isInt = (value: Value) => typeof value === "number" || typeof value === "bigint" || isBool(value);
export const isList = Array.isArray;
export const isDict = (value: Value): value is Dict => value instanceof Map;

/** `is`, which the core uses only for None and the booleans. */
export const isIdentical = (one: Value, other: Value) => one === other && (one === null || isBool(one));

export function isEqual(one: Value, other: Value): boolean {
  return one === other || (typeof one === "object" && one !== null && hasSameContent(one, other));
}

function hasSameContent(one: Decimal | Value[] | Dict, other: Value): boolean {
  if (one instanceof Decimal) return other instanceof Decimal && Number(one.text) === Number(other.text);
  if (Array.isArray(one)) {
    return Array.isArray(other) && one.length === other.length && one.every((item, at) => isEqual(item, other[at]));
  }
  if (!(other instanceof Map) || one.size !== other.size) return false;
  return items(one).every(([key, item]) => other.has(key) && isEqual(item, index(other, key)));
}

export function isIn(item: Value, container: Value): boolean {
  if (typeof container === "string") return container.includes(textOf(item));
  if (!Array.isArray(container)) return dictOf(container).has(item as string);
  if (typeof item !== "object" || item === null) return container.includes(item);
  return container.some((each) => isEqual(each, item));
}

export function add(one: Value, other: Value): Value {
  if (typeof one === "string") return one + textOf(other);
  if (Array.isArray(one)) return one.concat(listOf(other));
  if (typeof one === "number" && typeof other === "number" && Number.isSafeInteger(one + other)) return one + other;
  return integerOf(String(BigInt(whole(one)) + BigInt(whole(other))));
}

export const subtract = (one: Value, other: Value) => add(whole(one), -whole(other));

export function index(container: Value, key: Value): Value {
  if (typeof container === "string") return slice(container, key, add(key, 1)) || fault();
  const found = Array.isArray(container) ? container[positionOf(key)] : dictOf(container).get(key as string);
  return found === undefined ? fault() : found;
}

export function slice(sequence: Value, from: Value, to: Value): Value {
  const start = from === null ? 0 : positionOf(from);
  const end = to === null ? Infinity : positionOf(to);
  if (typeof sequence !== "string") return listOf(sequence).slice(start, end);
  return sequence.slice(unitsIn(sequence, start), unitsIn(sequence, end));
}

export function each(container: Value): ArrayLike<Value> {
  if (Array.isArray(container)) return container;
  if (typeof container !== "string") return [...dictOf(container).keys()];
  return hasPairs(container) ? [...container] : container;
}

export function len(value: Value): number {
  if (typeof value === "string") return pointsIn(value, value.length);
  return Array.isArray(value) ? value.length : dictOf(value).size;
}

export function range(...bounds: Value[]): number[] {
  const [start, end, step = 1] = (bounds.length === 1 ? [0, ...bounds] : bounds).map(whole).map(Number);
  const numbers = [];
  for (let number = start; (end - number) * step > 0; number += step) numbers.push(number);
  return numbers;
}

export function max(...values: Value[]): Value {
  const numbers = values.length === 1 ? listOf(values[0]) : values;
  return numbers.reduce((most, number) => (whole(number) > whole(most) ? number : most));
}

export function int(value: Value): Value {
  if (typeof value === "string") return /^[-+]?\d+$/.test(value) ? integerOf(value) : fault();
  return isBool(value) ? Number(value) : whole(value);
}

export const str = (value: Value) => (typeof value === "string" ? value : String(whole(value)));
export const list = (container: Value = []) => Array.from(each(container));
export const any = (values: Value) => list(values).some(isTrue);
export const all = (values: Value) => list(values).every(isTrue);

export function items(dict: Value): [string, Value][] {
  const pairs: [string, Value][] = [];
  dictOf(dict).forEach((item, key) => {
    pairs.push([key, item]);
  });
  return pairs;
}

export function get(dict: Value, key: Value, absent: Value = null): Value {
  const found = dictOf(dict).get(key as string);
  return found === undefined ? absent : found;
}

export function set(container: Value, key: Value, item: Value): void {
  if (container instanceof Map) container.set(key as string, item);
  else listOf(container)[positionOf(key) < len(container) ? Number(key) : fault()] = item;
}

/** `**` */
export function update(dict: Dict, more: Value): Dict {
  dictOf(more).forEach((item, key) => {
    dict.set(key, item);
  });
  return dict;
}

export function append(owner: Value, item: Value): null {
  listOf(owner).push(item);
  return null;
}

export function extend(owner: Value, more: Value): null {
  for (const item of list(more)) append(owner, item);
  return null;
}

export const pop = (owner: Value) => (len(owner) > 0 ? listOf(owner).pop() : fault());
export const startswith = (text: Value, start: Value) => textOf(text).startsWith(textOf(start));
export const endswith = (text: Value, end: Value) => textOf(text).endsWith(textOf(end));
export const rfind = (text: string, wanted: Value) => pointsIn(text, textOf(text).lastIndexOf(textOf(wanted)));
export const split = (text: Value, separator: Value) => textOf(text).split(textOf(separator) || fault());
export const replace = (text: Value, old: Value, fresh: Value) => split(text, old).join(textOf(fresh));
export const join = (separator: Value, parts: Value) => list(parts).map(textOf).join(textOf(separator));
export const strip = (text: Value, letters: Value) => rstrip(lstrip(text, letters), letters);

export function find(text: string, wanted: Value, from: Value = 0): number {
  return pointsIn(text, textOf(text).indexOf(textOf(wanted), unitsIn(text, positionOf(from))));
}

export function count(text: Value, wanted: Value): number {
  const [whole, part] = [textOf(text), textOf(wanted) || fault()];
  let found = 0;
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + part.length)) found++;
  return found;
}

export function lstrip(value: Value, letters: Value): string {
  const text = textOf(value);
  let start = 0;
  while (start < text.length) {
    const next = start + (isLowSurrogate(text, start + 1) ? 2 : 1);
    if (!textOf(letters).includes(text.slice(start, next))) break;
    start = next;
  }
  return text.slice(start);
}

export function rstrip(value: Value, letters: Value): string {
  const text = textOf(value);
  let end = text.length;
  while (end > 0) {
    const next = end - (isLowSurrogate(text, end - 1) ? 2 : 1);
    if (!textOf(letters).includes(text.slice(next, end))) break;
    end = next;
  }
  return text.slice(0, end);
}
