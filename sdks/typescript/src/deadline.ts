// Acting at a deadline, even if the hook is busy. JavaScript has no one way to do that, so the cheapest that fits is used.
import { limitBlockingCalls } from "./children.js";
import { builtin, errorCode, ifPossible, isNode } from "./node.js";

export interface Deadline {
  remainingMs(): number;
  /** Answers, and exits. */
  expire(): never;
}

const LONGEST_WAIT_MS = 2 ** 31 - 1;
/** Interrupting a hook comes second to its timer, and to a blocking call's own limit. */
const GRACE_MS = 100;
/** Only a thread's debugger can make another run code in the middle of a loop. */
const WATCHER = `
  const { workerData } = require("node:worker_threads");
  setInterval(() => {
    const session = new (require("node:inspector").Session)();
    session.connectToMainThread();
    session.post("Runtime.evaluate", { expression: workerData.call });
  }, workerData.wait);`;

const waitFor = (deadline: Deadline, graceMs = 0) =>
  Math.min(Math.max(Math.ceil(deadline.remainingMs()), 1) + graceMs, LONGEST_WAIT_MS);

/** Source text that calls this function. */
function callOf(name: string, call: () => unknown): string {
  Reflect.set(globalThis, Symbol.for(name), call);
  return `globalThis[Symbol.for("${name}")]()`;
}

/** Covers a hook that is busy within `work`, and costs little. */
export function runLimited<T>(deadline: Deadline, graceMs: number, work: () => T): T {
  try {
    const vm = builtin("node:vm");
    const result = vm.runInThisContext(callOf("hookonce.work", work), { timeout: waitFor(deadline, graceMs) });
    // Bun keeps the last limit running after the script, and may crash when it passes.
    if (!isNode()) vm.runInThisContext("0", { timeout: LONGEST_WAIT_MS });
    return result;
  } catch (error) {
    if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return deadline.expire();
  }
}

/** Covers one that becomes busy later, and costs a thread. */
function startWatcher(deadline: Deadline): void {
  const call = callOf("hookonce.expire", () => {
    // Node would add a line about the debugger, and some agents give stderr as the reason. On Windows it stays open.
    process.on("exit", () => builtin("node:fs").closeSync(2));
    deadline.expire();
  });
  const workerData = { call, wait: waitFor(deadline, GRACE_MS) };
  const options = { eval: true, workerData, env: {}, execArgv: [], stdout: true, stderr: true };
  // Where threads are forbidden, the timer still stands.
  ifPossible(() => new (builtin("node:worker_threads").Worker)(WATCHER, options).on("error", () => {}).unref());
}

/** A hook that has ended without an answer never goes on, and needs no thread. Seeing that slows later promises. */
function watchOnceItGoesOn(deadline: Deadline): void {
  const callbacks = builtin("node:async_hooks").createHook({
    before() {
      callbacks.disable();
      startWatcher(deadline);
    },
  });
  callbacks.enable();
}

/** Calls `start`, and holds all that follows from it to the deadline. With `mayEnd`, it need not answer. */
export function within(deadline: Deadline, start: () => void, mayEnd = false): void {
  // A tick is outside the queue of promise callbacks, which cannot be run from within one of them.
  process.nextTick(() => {
    if (isNode()) ifPossible(() => limitBlockingCalls(() => waitFor(deadline), deadline.expire));
    runLimited(deadline, GRACE_MS, () => {
      start();
      // Runs that queue now. So a hook has answered and exited here, unless it waits for I/O or a timer.
      if (isNode()) (process as { _tickCallback?(): void })._tickCallback?.();
    });
    setTimeout(deadline.expire, waitFor(deadline)).unref();
    if (isNode()) (mayEnd ? watchOnceItGoesOn : startWatcher)(deadline);
  });
}
