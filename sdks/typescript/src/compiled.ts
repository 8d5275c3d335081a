// Loads the package from V8's bytecode, which its first run keeps beside it, as Python does in __pycache__.
// Compiling it at every start would more than double what a hook pays. package.json sends only Node here.
import type { Script } from "node:vm";

const fs = process.getBuiltinModule("node:fs");
const vm = process.getBuiltinModule("node:vm");

type Compile = (cachedData?: Buffer) => Script;

/** The exports of the script that build.mjs made. V8 would tell two versions of it only by their length. */
export function load(folder: string, digest: string): unknown {
  const filename = `${folder}/script.js`;
  const source = fs.readFileSync(filename, "utf8");
  const compile: Compile = (cachedData) => new vm.Script(source, { filename, cachedData });
  const cache = `${folder}/${digest}-${process.version}-${process.arch}.cache`;
  const script = fromCache(cache, compile) ?? intoCache(cache, compile) ?? compile();
  // In place of generated/dialects.ts, so that a hook reads only its caller's table.
  const dialects = { dialectText: (id: string) => fs.readFileSync(`${folder}/dialects/${id}.json`, "utf8") };
  const module = { exports: {} };
  script.runInThisContext()(module, () => dialects);
  return module.exports;
}

function fromCache(cache: string, compile: Compile): Script | undefined {
  try {
    const script = compile(fs.readFileSync(cache));
    // It was made under other options of V8's. The next run makes a new one.
    if (script.cachedDataRejected) remove(cache);
    return script;
  } catch {
    return undefined;
  }
}

/** V8 does not check what it is given, so the file gets its name only when all of it is on the disk. */
function intoCache(cache: string, compile: Compile): Script | undefined {
  const draft = `${cache}.${Math.random()}`;
  try {
    fs.writeFileSync(draft, "", { flag: "wx", mode: 0o644 }); // a read-only install stops here, before the work
    const script = withEveryFunction(compile);
    fs.writeFileSync(draft, script.createCachedData(), { flush: true });
    fs.renameSync(draft, cache);
    return script;
  } catch {
    remove(draft);
    return undefined;
  }
}

/** V8 otherwise leaves each function until it is called. */
function withEveryFunction(compile: Compile): Script {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--no-lazy");
  try {
    return compile();
  } finally {
    setFlagsFromString("--lazy");
  }
}

function remove(path: string): void {
  try {
    fs.unlinkSync(path);
  } catch {
    // The cache is only for speed.
  }
}
