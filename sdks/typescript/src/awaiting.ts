// A function that awaits a promise which never settles ends the process as quietly as one that returns.
// Only Node's promise hooks tell the two apart.
import { builtin } from "./node.js";

/** The hooks slow every promise, so a program that makes more is left alone. */
const MOST_FOLLOWED = 2000;

/** Follows the function that awaits the promise from `make`, from each `await` to its next. */
export function followAwaiter<T>(make: () => Promise<T>): { promise: Promise<T>; isWaiting(): boolean } {
  // An `await` makes a promise, whose callback is the rest of the function.
  const continuations = new Set<number>();
  let newest: number | undefined;
  let running: number | undefined;
  let source: number | undefined;
  let count = 0;
  const hooks = builtin("node:async_hooks").createHook({
    init(id, type, parent) {
      if (type !== "PROMISE") return;
      // One that follows no other has the running callback for its parent.
      newest = parent === running ? undefined : id;
      if (parent === source && newest) continuations.add(id);
      if (++count < MOST_FOLLOWED) return;
      hooks.disable();
      continuations.clear();
    },
    before(id) {
      running = id;
      newest = undefined;
    },
    // A function's last act is to make the promise of its next `await`, or else to resolve its own.
    promiseResolve(id) {
      if (id !== running) newest = undefined;
    },
    after(id) {
      if (continuations.delete(id) && newest !== undefined) continuations.add(newest);
      running = undefined;
    },
  });
  hooks.enable();
  const promise = make();
  source = newest;
  return { promise, isWaiting: () => continuations.size > 0 };
}
