// Acting at a deadline, even if the hook is busy. JavaScript has no one way to do that, so the cheapest that fits is used.
import { builtin, errorCode, isNode } from "./node.js";

export interface Deadline {
  remainingMs(): number;
  /** Answers, and exits. */
  expire(): never;
}

const LONGEST_WAIT_MS = 2 ** 31 - 1;
/** The watching thread lets the timer go first. */
const GRACE_MS = 100;
/** Only a thread's debugger can make another run code in the middle of a loop. */
const WATCHER = `
  const { workerData } = require("node:worker_threads");
  setInterval(() => {
    const session = new (require("node:inspector").Session)();
    session.connectToMainThread();
    session.post("Runtime.evaluate", { expression: workerData.call });
  }, workerData.wait);`;

const waitFor = (deadline: Deadline) => Math.min(Math.max(Math.ceil(deadline.remainingMs()), 1), LONGEST_WAIT_MS);

/** Source text that calls this function. */
function callOf(name: string, call: () => unknown): string {
  Reflect.set(globalThis, Symbol.for(name), call);
  return `globalThis[Symbol.for("${name}")]()`;
}

/** Covers a hook that is waiting. */
export function setTimer(deadline: Deadline): void {
  setTimeout(deadline.expire, waitFor(deadline)).unref();
}

/** Covers one that is busy within `work`, and costs little. */
export function runLimited<T>(deadline: Deadline, work: () => T): T {
  try {
    const vm = builtin("node:vm");
    const result = vm.runInThisContext(callOf("hookonce.work", work), { timeout: waitFor(deadline) });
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
    // Node would add a line about the debugger, and some agents read stderr as the answer.
    process.on("exit", () => builtin("node:fs").closeSync(2));
    deadline.expire();
  });
  const workerData = { call, wait: Math.min(waitFor(deadline) + GRACE_MS, LONGEST_WAIT_MS) };
  const options = { eval: true, workerData, env: {}, execArgv: [], stdout: true, stderr: true };
  try {
    new (builtin("node:worker_threads").Worker)(WATCHER, options).on("error", () => {}).unref();
  } catch {
    // Threads are forbidden here. The timer still stands.
  }
}

/** What `work` gives, unless the deadline comes first. */
export function within<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
  // A tick is outside the queue of promise callbacks, which cannot be run from within one of them.
  return new Promise((resolve) =>
    process.nextTick(() => {
      let outcome!: Promise<T>;
      let isSettled = false;
      const settle = () => {
        isSettled = true;
      };
      runLimited(deadline, () => {
        outcome = work();
        outcome.then(settle, settle);
        // Runs that queue now. So only a handler that waits for I/O or a timer is left unsettled.
        if (isNode()) (process as { _tickCallback?(): void })._tickCallback?.();
      });
      if (!isSettled) setTimer(deadline);
      if (!isSettled && isNode()) startWatcher(deadline);
      resolve(outcome);
    }),
  );
}
