// Keeps a child's output out of the answer. JavaScript has no `dup2`, so each runtime needs a way of its own.
import type { writeSync } from "node:fs";
import { builtin, ifPossible, isNode, nodeBinding, type Stdio } from "./node.js";
import { copySpool, spoolDescriptor } from "./spool.js";

export const STDOUT = 1;
export const STDERR = 2;

interface BunFfi {
  dlopen(
    library: string,
    functions: object,
  ): { symbols: { dup(from: number): number; dup2(from: number, to: number): number } };
}

/** Where the agent listens, and the function that still gets there once that of `fs` is diverted. */
export const answerDescriptors: { stdout: number; stderr: number; writeSync?: typeof writeSync } = {
  stdout: STDOUT,
  stderr: STDERR,
};

/** What a child writes to the hook's stdout goes to stderr. With `isMuted`, both go nowhere. */
export function divertChildren(isMuted: boolean): void {
  ifPossible(() => {
    if (isNode()) redirectEachStart(isMuted);
    else if ("Bun" in globalThis) moveDescriptors(isMuted);
  });
}

/** All of `child_process` ends in these two calls, and loading the module itself is slow. */
function redirectEachStart(isMuted: boolean): void {
  for (const starter of [nodeBinding("spawn_sync"), nodeBinding("process_wrap").Process.prototype]) {
    const { spawn } = starter;
    starter.spawn = function (this: unknown, ...given: unknown[]) {
      // Later versions of Node pass the options one by one.
      const streams = given.flatMap((each) => (each as { stdio?: unknown })?.stdio ?? each);
      for (const stream of streams as (Stdio | undefined)[]) {
        if (stream?.fd !== STDOUT && stream?.fd !== STDERR) continue;
        stream.fd = isMuted ? undefined : strayDescriptor();
        if (stream.fd === undefined) stream.type = "ignore";
      }
      const result = Reflect.apply(spawn, this, given);
      copySpool();
      return result;
    };
  }
}

const strayDescriptor = () => (process.platform === "win32" && !process.stderr.isTTY ? spoolDescriptor() : STDERR);

/** Bun's shell starts its programs in native code. */
function moveDescriptors(isMuted: boolean): void {
  const library = process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6";
  const { dup, dup2 } = (builtin("bun:ffi") as BunFfi).dlopen(library, {
    dup: { args: ["i32"], returns: "i32" },
    dup2: { args: ["i32", "i32"], returns: "i32" },
  }).symbols;
  const [outs, errors] = [copiesOf(STDOUT), isMuted ? copiesOf(STDERR) : []];
  const kept = { stdout: dup(STDOUT), stderr: dup(STDERR) };
  if (kept.stdout < 0 || kept.stderr < 0) return;
  Object.assign(answerDescriptors, kept);
  const aside = isMuted ? builtin("node:fs").openSync("/dev/null", "w") : STDERR;
  for (const descriptor of [...outs, ...errors]) dup2(aside, descriptor);
}

/** It, and the copies that Bun's streams have made of it. */
function copiesOf(descriptor: number): number[] {
  const fs = builtin("node:fs");
  const found = [descriptor];
  const own = fs.fstatSync(descriptor, { bigint: true });
  if (own.isCharacterDevice() || !own.ino) return found;
  for (const other of fs.readdirSync("/dev/fd").map(Number)) {
    ifPossible(() => {
      const { dev, ino } = fs.fstatSync(other, { bigint: true });
      if (other > STDERR && dev === own.dev && ino === own.ino) found.push(other);
    });
  }
  return found;
}
