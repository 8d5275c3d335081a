// What the translated core works on. Unlike JavaScript's own JSON, it keeps every number and the order of all keys.

/** A `number` is a safe integer, and a `bigint` any other integer. */
export type Value = null | boolean | number | bigint | Decimal | string | Value[] | Dict;
export type Dict = Map<string, Value>;

/** A number that is no integer, as its text. The core only passes these through. */
export class Decimal {
  constructor(readonly text: string) {}
}

export function integerOf(digits: string): number | bigint {
  const number = Number(digits);
  return Number.isSafeInteger(number) ? number : BigInt(digits);
}

/** A copy as `JSON.parse` would give it. */
export function plain(value: Value): unknown {
  if (typeof value !== "object" || value === null) return typeof value === "bigint" ? Number(value) : value;
  if (Array.isArray(value)) return value.map(plain);
  if (value instanceof Decimal) return Number(value.text);
  let object: Record<string, unknown> = {};
  value.forEach((item, key) => {
    // Assigning that key would set the prototype.
    if (key === "__proto__") object = { ...object, [key]: plain(item) };
    else object[key] = plain(item);
  });
  return object;
}
