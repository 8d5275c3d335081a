// `read`, `respond` and `run`: one event in, and exactly one answer out, however the process ends.
import { approve } from "./answers.js";
import { PIECE } from "./core/payload.js";
import { type Deadline, runLimited, within } from "./deadline.js";
import type { Engine } from "./engine.js";
import { eventOf, type HookEvent } from "./event.js";
import { Exchange } from "./exchange.js";
import type { Answer, OnError } from "./generated/types.js";
import { findBuiltins } from "./node.js";
import { divertPrints } from "./outputs.js";
import { type Source, scannerOf, sourceOf } from "./source.js";
import { drainStdin, readStdin, releaseStdin } from "./stdin.js";

export interface ReadOptions {
  /**
   * What happens if the input cannot be read, or the hook then throws, exits with a failure or gives a wrong answer.
   * "approve" (the default) lets the agent go on. "block", for guards, refuses at the two gates.
   */
  onError?: OnError;
  /** Takes the place of the built-in core. */
  engine?: Engine;
}

export interface RunOptions extends ReadOptions {
  onError: OnError;
  /** `onError` also applies once this much time has passed. Without it, "block" at a gate has `event.deadlineMs`. */
  deadlineMs?: number;
}

interface Call {
  exchange: Exchange;
  event: HookEvent;
  /** What the agent allows a guard. */
  deadlineMs?: number;
}

const LARGE_INPUT = 4 * PIECE;

let reading: Promise<Call> | undefined;
let current: Exchange | undefined;

/** @internal */
export const beforeReading: { act?(): void } = {};

function crash(error: unknown): never {
  console.error(error);
  // Not every value can be made text.
  const shown = error instanceof Error || typeof error === "string" ? error : `a value of type ${typeof error}`;
  return process.exit(current?.fail(`the hook threw ${shown}`));
}

/** Parsing a large input can outlast the agent. What its first piece tells then has to give the deadline. */
function parsingDeadline(payload: Uint8Array, started: number): Deadline | undefined {
  if (payload.length <= LARGE_INPUT) return undefined;
  const standIn = sourceOf(payload.subarray(0, PIECE), { env: process.env });
  const { ok, error } = standIn.parsed();
  const limit = (ok ?? error.event)?.deadlineMs;
  return limit ? new Exchange(standIn, "block", started).deadline(limit) : undefined;
}

async function begin({ onError = "approve", engine }: ReadOptions): Promise<Call> {
  const started = process.uptime();
  beforeReading.act?.();
  await findBuiltins();
  const { payload, unread, release } = await readStdin(scannerOf(engine));
  // A misspelt "block" must not switch a guard off, and nor must a broken engine.
  let problem = onError === "approve" || onError === "block" ? undefined : 'onError must be "approve" or "block"';
  const policy = onError === "approve" ? "approve" : "block";
  const parse = (engine?: Engine): { source: Source; result: ReturnType<Source["parsed"]> } => {
    try {
      const source = sourceOf(payload, { env: process.env, engine }, release);
      return { source, result: source.parsed() };
    } catch (error) {
      if (!engine) throw error;
      problem = `the engine threw ${error}`;
      return parse();
    }
  };
  const deadline = policy === "block" && parsingDeadline(payload, started);
  const { source, result } = deadline ? runLimited(deadline, 0, () => parse(engine)) : parse(engine);
  const exchange = new Exchange(source, policy, started);
  if (result.error) {
    divertPrints(result.error.event?.readsStderr);
    exchange.fail(unread ?? result.error.message);
    await drainStdin();
    return process.exit(exchange.exitCode);
  }
  const event = eventOf(source, result);
  divertPrints(event.readsStderr);
  if (problem) process.exit(exchange.fail(problem));
  process.on("uncaughtException", crash).on("unhandledRejection", crash);
  process.on("exit", (code) => {
    const wanted =
      exchange.exitCode ??
      (code ? exchange.fail(`the hook exited with ${code} and no answer`) : exchange.answer(approve()));
    // Not process.exitCode, which Bun no longer reads at this point.
    if (wanted !== (code ?? 0)) process.exit(wanted);
  });
  current = exchange;
  await releaseStdin();
  return { exchange, event, deadlineMs: onError === "block" ? event.deadlineMs : undefined };
}

/** Read the agent's event from stdin. Await it first, and end with `respond`. */
export function read(options: ReadOptions | OnError = {}): Promise<HookEvent> {
  reading ??= begin(typeof options === "string" ? { onError: options } : options);
  return reading.then(({ exchange, event, deadlineMs }) =>
    deadlineMs ? new Promise((resolve) => within(exchange.deadline(deadlineMs), () => resolve(event))) : event,
  );
}

/** Write the answer in the agent's own form, and exit with its code. */
export function respond(answer: Answer): never {
  if (current) return process.exit(current.answer(answer));
  console.error("hookonce: respond() came before `await read()`");
  return process.exit(answer?.action === "approve" ? 0 : 2);
}

/** Read the event, give it to `handler`, and respond with what that returns. Nothing approves. */
export async function run(
  handler: (event: HookEvent) => Answer | undefined | Promise<Answer | undefined>,
  options: RunOptions,
): Promise<never> {
  reading ??= begin({ ...options, onError: options?.onError ?? ("missing" as OnError) });
  const { exchange, event, deadlineMs } = await reading;
  const limit = options.deadlineMs ?? deadlineMs;
  if (limit !== undefined && !(limit > 0)) process.exit(exchange.fail("deadlineMs must be a number above 0"));
  process.on("beforeExit", () => process.exit(exchange.fail("the handler's promise never settled")));
  const answer = async () => respond((await handler(event)) ?? approve());
  const start = () => answer().catch(crash);
  return limit ? new Promise(() => within(exchange.deadline(limit), start)) : start();
}
