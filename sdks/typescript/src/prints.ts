// Keeps what the script prints out of the answer.
import type { Writable } from "node:stream";
import { answerDescriptors, divertChildren, STDERR, STDOUT } from "./descriptors.js";
import { hasFileStreams } from "./files.js";
import { builtin, deno, ifPossible, isNode, mayHaveLoaded, wrap } from "./node.js";

const WRITERS = ["write", "writev", "writeFile", "appendFile"].flatMap((name) => [name, `${name}Sync`]);
const STDOUT_PATHS: unknown[] = ["/dev/stdout", "/dev/fd/1"];

/** From here on, what the script and its children print goes to stderr, or nowhere if the agent reads that. */
export function divertPrints(agentReadsStderr?: boolean): void {
  const isMuted = Boolean(agentReadsStderr) && !process.stderr.isTTY;
  if (isMuted) console.error = console.warn = () => {};
  divertChildren(isMuted);
  const haveMoved = answerDescriptors.stdout !== STDOUT;
  if (!haveMoved) {
    divertStreams(isMuted);
    divertDescriptors(isMuted);
  }
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
  // Bun's and Deno's consoles do not go through process.stdout.
  console.log = console.info = console.debug = console.error;
}

function divertStreams(isMuted: boolean): void {
  if (isMuted) redirect(process.stderr);
  // A logger may hold the stream by now. Making one that nobody holds would be slow.
  if (mayHaveLoaded("net") || mayHaveLoaded("internal/fs/sync_write_stream")) {
    redirect(process.stdout, isMuted ? undefined : process.stderr);
  }
}

/** Beneath `write`, of which a logger may have a bound copy. */
function redirect(stream: Writable, target?: Writable): void {
  stream._write = (chunk, encoding, done) => {
    target?.write(chunk, encoding);
    done();
  };
  stream._writev = undefined;
  if (!isNode()) Reflect.deleteProperty(stream, "write"); // Bun has one that goes past `_write`
  stream._final = (done) => done(); // ending it would shut the agent's socket
}

/** Loggers such as pino write to a descriptor by its number. */
function divertDescriptors(isMuted: boolean): void {
  const fs = builtin("node:fs");
  answerDescriptors.writeSync = fs.writeSync;
  let nowhere: number | undefined;
  const diverted = (file: unknown) => {
    if (file !== STDOUT && file !== STDERR && !STDOUT_PATHS.includes(file)) return file;
    if (!isMuted) return STDERR;
    nowhere ??= fs.openSync(process.platform === "win32" ? "\\\\.\\nul" : "/dev/null", "r+");
    return nowhere;
  };
  for (const name of WRITERS) {
    wrap(fs, name, (call, [file, ...rest]) => call([diverted(file), ...rest]));
  }
  const own = deno();
  if (own) {
    const write = (_: unknown, [bytes]: unknown[]) => fs.writeSync(STDERR, bytes as Uint8Array);
    wrap(own.stdout, "writeSync", write);
    wrap(own.stdout, "write", async (call, given) => write(call, given));
  }
  // For `import { writeSync } from "node:fs"`, which has loaded the streams too.
  if (hasFileStreams()) ifPossible(builtin("node:module").syncBuiltinESMExports);
}
