// Reading stdin without hanging, also where the agent leaves it open.
import { MAX_BYTES, PIECE } from "./core/payload.js";
import { builtin, errorCode, isNode, nodeBinding, sleep } from "./node.js";

// Agents let a call run when its hook times out, and the shortest default that we know is 5 seconds.
const IDLE_MS = 4000;
const DRAIN_MS = 2000;
const DRAIN_IDLE_MS = 200;
const CLOSING_MS = 20;
const FIRST_PAUSE_MS = 0.02;
const LONGEST_PAUSE_MS = 5;
const TERMINAL = `stdin is a terminal, and a hook expects an agent's JSON there. To try it: echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | HOOK`;
const SILENCE = "the input is empty or cut off: stdin is open, and nothing came for 4 seconds";

/** Says whether it has had enough. The piece is only lent. */
type Take = (piece: Uint8Array) => boolean;
/** Gives each piece of stdin to `take`, and asks `isComplete` before it waits. Its result is why it ended early. */
type Listen = (
  patience: number,
  take: Take,
  isComplete: () => boolean,
) => string | undefined | Promise<string | undefined>;

let listen: Listen;

/**
 * A blocking read cannot be given up, and Node's one public way to avoid it is a stream, which takes as long to load
 * as all of hookonce. So this opens the handle that such a stream would, wherever Node lets it.
 */
function makeNonBlocking(): boolean {
  if (!isNode() || process.platform === "win32") return false;
  try {
    return new (nodeBinding("pipe_wrap").Pipe)(0).open(0) === 0;
  } catch {
    return false;
  }
}

function poll(patience: number, take: Take, isComplete: () => boolean): string | undefined {
  const room = new Uint8Array(PIECE);
  let idleSince: number | undefined;
  let pause = FIRST_PAUSE_MS;
  for (;;) {
    try {
      const size = builtin("node:fs").readSync(0, room, 0, PIECE, null);
      if (size === 0 || take(new Uint8Array(room.buffer, 0, size))) return undefined;
      idleSince = undefined;
      pause = FIRST_PAUSE_MS;
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") return unreadable(error as Error);
      if (isComplete()) return undefined;
      if (idleSince === undefined && builtin("node:fs").fstatSync(0).isCharacterDevice()) return TERMINAL;
      idleSince ??= process.uptime();
      if (process.uptime() - idleSince > patience / 1000) return SILENCE;
      sleep(pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
    }
  }
}

function stream(patience: number, take: Take, isComplete: () => boolean): ReturnType<Listen> {
  const { stdin } = process;
  if (stdin.isTTY) return TERMINAL;
  if (stdin.readableEnded) return undefined;
  return new Promise((resolve) => {
    const timer = setTimeout(() => finish(SILENCE), patience);
    const onData = (piece: Buffer) => (take(piece) || isComplete() ? finish() : timer.refresh());
    function finish(cause?: string) {
      clearTimeout(timer);
      stdin.off("data", onData).pause();
      resolve(cause);
    }
    stdin.on("data", onData).on("end", finish).resume();
    stdin.on("error", (error) => finish(unreadable(error)));
  });
}

const unreadable = (error: Error) => `stdin cannot be read: ${error.message}`;

interface Input {
  payload: Uint8Array;
  /** Why reading failed, if it did. */
  unread?: string;
  /** Frees all but the first piece of the payload. */
  release(): void;
}

/** All that comes until `isEnough`, the limit or the end. */
export async function readStdin(isEnough: Take): Promise<Input> {
  listen = makeNonBlocking() ? poll : stream;
  // It grows in place and shrinks at once. Joining pieces would leave two copies for the garbage collector.
  // Bun is slow at that, and gets all the room at once: pages that are never written cost nothing.
  const most = MAX_BYTES + 1;
  const store = isNode() ? new ArrayBuffer(0, { maxByteLength: most }) : new ArrayBuffer(most);
  let size = 0;
  let scanned = 0;
  const keep: Take = (piece) => {
    const kept = piece.subarray(0, most - size);
    if (store.resizable) store.resize(size + kept.length);
    new Uint8Array(store).set(kept, size);
    size += kept.length;
    return size > MAX_BYTES;
  };
  // Most agents close stdin. Their payloads are then never scanned.
  const isComplete = () => {
    while (scanned < size) {
      const piece = new Uint8Array(store, scanned, Math.min(size - scanned, PIECE));
      scanned += piece.length;
      if (isEnough(piece)) return true;
    }
    return false;
  };
  const unread = await listen(IDLE_MS, keep, isComplete);
  const release = () => store.resizable && store.resize(Math.min(size, PIECE));
  return { payload: new Uint8Array(store, 0, size), unread, release };
}

/** A pipe that the agent leaves open must not keep the process alive. */
export function releaseStdin(): Promise<void> | undefined {
  if (listen !== stream || process.stdin.destroyed) return undefined;
  process.stdin.destroy();
  if (!isNode()) return undefined;
  // The deadline would take the closing's callbacks for the hook's own, and start a thread.
  return new Promise((resolve) => {
    const timer = setTimeout(finish, CLOSING_MS);
    function finish() {
      clearTimeout(timer);
      resolve();
    }
    process.stdin.once("close", finish);
  });
}

/** An agent that cannot finish writing may count the hook as failed, and ignore its answer. */
export async function drainStdin(): Promise<void> {
  const deadline = Date.now() + DRAIN_MS;
  const isOver = () => Date.now() > deadline;
  await listen(DRAIN_IDLE_MS, isOver, isOver);
}
