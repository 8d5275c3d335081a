// The hook process's stdin and stdout: reading without hanging, and keeping stdout for the answer alone.
import type { Engine } from "./engine.js";
import { fs } from "./node.js";

const MAX_BYTES = 64 * 1024 * 1024;
const SCAN_DONE = 0xffffffff;
const TERMINAL = `stdin is a terminal, and a hook expects an agent's JSON there. To try it: echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | HOOK`;
const SILENCE = "the input is empty or cut off: stdin is open, and nothing came for 4 seconds";

/** Gives each piece of stdin to `take` until that says it has enough. Resolves to why it ended early, if it did. */
function listen(patience: number, take: (piece: Buffer) => boolean): Promise<string | undefined> {
  const { stdin } = process;
  if (stdin.isTTY) return Promise.resolve(TERMINAL);
  return new Promise((resolve) => {
    const timer = setTimeout(() => finish(SILENCE), patience);
    const onData = (piece: Buffer) => (take(piece) ? finish() : timer.refresh());
    function finish(cause?: string) {
      clearTimeout(timer);
      stdin.off("data", onData).pause();
      resolve(cause);
    }
    stdin.on("data", onData).on("end", finish).resume();
    stdin.on("error", (error) => finish(`stdin cannot be read: ${error.message}`));
  });
}

export async function readStdin(engine: Engine): Promise<{ payload: Buffer; unread?: string }> {
  const pieces: Buffer[] = [];
  let size = 0;
  let state = 0;
  const unread = await listen(4000, (piece) => {
    pieces.push(piece);
    size += piece.length;
    state = engine.scan(state, piece);
    return state === SCAN_DONE || size > MAX_BYTES;
  });
  return { payload: Buffer.concat(pieces), unread };
}

/** A pipe that the agent leaves open must not keep the process alive. */
export function releaseStdin(): void {
  process.stdin.destroy();
}

/** An agent that cannot finish writing may count the hook as failed, and ignore its answer. */
export async function drainStdin(): Promise<void> {
  const deadline = Date.now() + 2000;
  if (!process.stdin.readableEnded) await listen(200, () => Date.now() > deadline);
}

/** From here on, what the script prints goes to stderr, or nowhere if the agent reads that. */
export function divertPrints(agentReadsStderr: boolean): void {
  if (agentReadsStderr && !process.stderr.isTTY) {
    process.stderr.write = () => true;
    console.error = console.warn = () => {};
  }
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
  // Bun's and Deno's consoles do not go through process.stdout.
  console.log = console.info = console.debug = console.error;
}

/** Synchronously, so that all of it is out before the process exits. */
export function writeWhole(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += fs.writeSync(descriptor, bytes, written);
    } catch (error) {
      if ((error as { code?: string }).code !== "EAGAIN") return; // nobody is listening; the exit code still stands
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
