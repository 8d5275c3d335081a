// Sees that a process which ends without an answer gets `onError`, whatever a library does to `process`.
import { approve } from "./answers.js";
import type { Exchange } from "./exchange.js";
import { flushFileStreams } from "./files.js";
import type { OnError } from "./generated/types.js";
import { deno, ifPossible, wrap } from "./node.js";

type Listener = (...given: unknown[]) => unknown;

const events: NodeJS.EventEmitter = process;
/** By these the runtime learns that there are listeners to call. */
const RUNTIMES_OWN: unknown[] = ["newListener", "removeListener"];

export class Ending {
  /** Whether the hook is still on its way to an answer. That matters once nothing is left to wake it. */
  isWaiting = () => false;
  #exchange?: Exchange;
  /** The cause of the first uncaught error. */
  #failure?: string;
  #isDrained = false;
  #isExiting = false;
  readonly #exit = process.exit.bind(process);
  /** Each comes first and calls those after it, since it ends the process and Node then would not. */
  readonly #listeners: Record<string, Listener> = {
    // Unlike the next, this one also hears what a capture callback takes.
    uncaughtExceptionMonitor: (...given) => this.#crash(["uncaughtExceptionMonitor", "uncaughtException"], given),
    uncaughtException: (...given) => this.#crash(["uncaughtException"], given),
    unhandledRejection: (...given) => this.#crash(["unhandledRejection"], given),
    beforeExit: () => (this.#isDrained = true),
    exit: (code) => this.#atExit(Number(code ?? 0)),
  };

  constructor(readonly onError: OnError) {
    this.#listen();
    for (const method of ["off", "removeListener", "removeAllListeners"]) {
      wrap(events, method, (call, given) => {
        if (given.length > 0) call(given);
        else for (const name of events.eventNames().filter((name) => !RUNTIMES_OWN.includes(name))) call([name]);
        this.#listen();
        return events;
      });
    }
    // Deno's own exit tells `process` nothing.
    wrap(deno() ?? {}, "exit", (call, given) => (this.#isExiting ? call(given) : this.#exit(given[0] as number)));
  }

  /** An error from before this has had to wait for the event. */
  answerWith(exchange: Exchange): void {
    this.#exchange = exchange;
    if (this.#failure) this.#exit(exchange.fail(this.#failure));
  }

  /** For an error that the SDK has caught itself. */
  crash(error: unknown): void {
    this.#crash([], [error]);
  }

  #listen(): void {
    for (const [name, listener] of Object.entries(this.#listeners)) {
      if (!events.listeners(name).includes(listener)) events.prependListener(name, listener);
    }
  }

  #callOthers(name: string, given: unknown[]): void {
    const listeners = events.listeners(name);
    for (const listener of listeners.slice(listeners.indexOf(this.#listeners[name] as Listener) + 1)) {
      try {
        Reflect.apply(listener, process, given);
      } catch (error) {
        this.#note(error);
      }
    }
  }

  #note(error: unknown): void {
    if (this.#failure) return;
    this.#failure = `the hook threw a value of type ${typeof error}`;
    // Not every value can be made text.
    ifPossible(() => {
      if (error instanceof Error || typeof error === "string") this.#failure = `the hook threw ${error}`;
      console.error(error);
    });
  }

  #crash(names: string[], given: unknown[]): void {
    this.#note(given[0]);
    if (!this.#exchange) return;
    for (const name of names) this.#callOthers(name, given);
    this.#exit(this.#finalCode(1));
  }

  #atExit(code: number): void {
    this.#isExiting = true;
    const finish = (last?: unknown): never => {
      ifPossible(flushFileStreams);
      // Not process.exitCode, which Bun no longer reads at this point.
      return this.#exit(this.#finalCode(code || Number(last ?? 0)));
    };
    process.exit = finish; // a listener's own code would void the answer
    this.#callOthers("exit", [code]);
    finish(process.exitCode);
  }

  /** Answers, if that is still to do. */
  #finalCode(code: number): number {
    const exchange = this.#exchange;
    if (!exchange) return (code || this.#failure) && this.onError === "block" ? 2 : code;
    if (exchange.exitCode !== undefined) return exchange.exitCode;
    if (this.#failure) return exchange.fail(this.#failure);
    if (this.#isDrained && this.isWaiting()) return exchange.fail("the hook waited for a promise that never settled");
    return code ? exchange.fail(`the hook exited with ${code} and no answer`) : exchange.answer(approve());
  }
}
