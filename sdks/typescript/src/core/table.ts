// The tables of codegen/javascript.py. A hook reads a small part of one, so only that is decoded.
//
// A table's text has a line for each dict, with its keys and items in turn, and for each list that is not flat, after
// a null. The first line is the table. A negative number stands for the line that starts so far from the end.
import type { Dict, Value } from "./value.js";

/** The core's operations reach a dict's items only through these two methods. */
class Table extends Map<string, Value> {
  declare text: string;

  override get(key: string): Value | undefined {
    const item = super.get(key);
    return typeof item === "number" && item < 0 ? this.set(key, lineOf(this.text, item)).get(key) : item;
  }

  override forEach(visit: (item: Value, key: string, dict: Dict) => void): void {
    super.forEach((_, key) => {
      visit(this.get(key) as Value, key, this);
    });
  }
}

function lineOf(text: string, start: number): Value {
  const members: Value[] = JSON.parse(text.slice(start, text.indexOf("\n", text.length + start)));
  if (members[0] === null) {
    return members.slice(1).map((item) => (typeof item === "number" && item < 0 ? lineOf(text, item) : item));
  }
  const table = new Table();
  table.text = text;
  for (let at = 0; at < members.length; at += 2) table.set(members[at] as string, members[at + 1]);
  return table;
}

/** Gives the table of a name, or the only one, which it decodes on first use. */
export function tables(textOf: (name: string) => string): (name?: string) => Value {
  const decoded: Dict = new Map();
  return (name = "") => {
    if (!decoded.has(name)) {
      const text = textOf(name);
      decoded.set(name, lineOf(text, -text.length));
    }
    return decoded.get(name) as Value;
  };
}
