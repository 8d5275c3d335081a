// Loads the package from V8's bytecode, which its first hook keeps beside it, as Python does in __pycache__.
// Compiling it at every start would more than double what a hook pays. package.json sends only Node here.
// Node does compile this file at every start, so all that can wait is in cache.ts.
import type { cacheAtExit } from "./cache.js";

const fs = process.getBuiltinModule("node:fs");
/** Several times the largest file. Pages that are never written cost nothing. */
const room = new Uint8Array(2 ** 20);

/** Good until the next call. `readFileSync` is more code for Node to compile, and takes new pages each time. */
function contentOf(path: string): Uint8Array {
  const descriptor = fs.openSync(path, "r");
  let size = 0;
  for (let more = 1; more > 0; size += more) more = fs.readSync(descriptor, room, size, room.length - size, null);
  fs.closeSync(descriptor);
  return new Uint8Array(room.buffer, 0, size);
}

const textOf = (path: string): string => Buffer.from(room.buffer, 0, contentOf(path).length).toString();

/** The exports of the script that build.mjs made. V8 would tell two versions of it only by their length. */
export function load(folder: string, digest: string): unknown {
  const filename = `${folder}/script.js`;
  const source = textOf(filename);
  const cache = `${folder}/${digest}-${process.version}-${process.arch}.cache`;
  let cachedData: Uint8Array | undefined;
  try {
    cachedData = contentOf(cache);
  } catch {
    // There is none yet.
  }
  const script = new (process.getBuiltinModule("node:vm").Script)(source, { filename, cachedData });
  const module = {} as { exports: unknown; cacheAtExit: typeof cacheAtExit };
  // In place of generated/dialects.ts, so that a hook reads only its caller's table.
  script.runInThisContext()(module, () => ({ dialectText: (id: string) => textOf(`${folder}/dialects/${id}.txt`) }));
  if (script.cachedDataRejected !== false) module.cacheAtExit(script, cache);
  return module.exports;
}
