// The tables of codegen/javascript.py. A hook reads a small part of one, so only that is decoded.
//
// A table's text has a line for each dict, with its keys and items in turn, and for each list that is not flat, after
// a null. The first line is the table. A negative number stands for the line at that distance from the end.
import type { Dict, Value } from "./value.js";

/** The core's operations reach a dict's items only through these two methods. */
class Table extends Map<string, Value> {
  declare lines: string[];

  override get(key: string): Value | undefined {
    const item = super.get(key);
    return isLine(item) ? this.set(key, decoded(this.lines, item)).get(key) : item;
  }

  override forEach(visit: (item: Value, key: string, dict: Dict) => void): void {
    super.forEach((_, key) => {
      visit(this.get(key) as Value, key, this);
    });
  }
}

const isLine = (item?: Value): item is number => typeof item === "number" && item < 0;

function decoded(lines: string[], line: number): Value {
  const members: Value[] = JSON.parse(lines[lines.length + line]);
  if (members[0] === null) return members.slice(1).map((item) => (isLine(item) ? decoded(lines, item) : item));
  const table = new Table();
  table.lines = lines;
  for (let at = 0; at < members.length; at += 2) table.set(members[at] as string, members[at + 1]);
  return table;
}

/** Decodes on first use. */
export function table(text: () => string): () => Value {
  let value: Value;
  return () => {
    if (value) return value;
    const lines = text().split("\n");
    value = decoded(lines, -lines.length);
    return value;
  };
}

export const fromTable = (decode: () => Value) => decode();
