// Makes the cache that compiled.ts loads. It holds the functions that have run: loading the rest would slow each hook.
import type { Script } from "node:vm";
import { approve, block } from "./answers.js";
import { parse, render } from "./event.js";
import { USUAL_PAYLOADS } from "./generated/usual.js";
import { beforeReading } from "./hook.js";
import { builtin, ifPossible } from "./node.js";

/** A program that only imports the package, such as a test, has not run what a hook needs, and leaves none. */
export function cacheAtExit(script: Script, cache: string): void {
  const fs = builtin("node:fs");
  beforeReading.act = () =>
    ifPossible(() => {
      fs.accessSync(cache.slice(0, cache.lastIndexOf("/")), fs.constants.W_OK);
      const restoreOptions = pauseMachineCode();
      process.once("exit", () => save(script, cache, restoreOptions));
    });
}

/** The cache would mark each function that was compiled to machine code, and every hook would do that again. */
function pauseMachineCode(): () => void {
  const v8 = builtin("node:v8");
  const options = v8.cachedDataVersionTag();
  v8.setFlagsFromString("--no-sparkplug");
  return () => v8.cachedDataVersionTag() === options || v8.setFlagsFromString("--sparkplug");
}

/** V8 does not check what it is given, so the file gets its name only when all of it is on the disk. */
function save(script: Script, cache: string, restoreOptions: () => void): void {
  const fs = builtin("node:fs");
  const draft = `${cache}.${Math.random()}`;
  ifPossible(() => {
    // The first hook's event may be a rare one.
    for (const usual of USUAL_PAYLOADS) {
      for (const answer of [approve(), block("No.")]) render(parse(usual), answer);
    }
    restoreOptions(); // V8 takes a cache only under the options that made it
    fs.writeFileSync(draft, script.createCachedData(), { flag: "wx", mode: 0o644, flush: true });
    fs.renameSync(draft, cache);
  });
  ifPossible(() => fs.rmSync(draft, { force: true }));
}
