// `read`, `respond` and `run`: one event in, and exactly one answer out, however the process ends.
import { approve } from "./answers.js";
import { followAwaiter } from "./awaiting.js";
import { PIECE } from "./core/payload.js";
import { type Deadline, runLimited, within } from "./deadline.js";
import { Ending } from "./ending.js";
import type { Engine } from "./engine.js";
import { eventOf, type HookEvent } from "./event.js";
import { Exchange } from "./exchange.js";
import { fileCallsDone, hasFileStreams, watchFileStreams } from "./files.js";
import type { Answer, OnError } from "./generated/types.js";
import { builtin, findBuiltins, isNode } from "./node.js";
import { divertPrints } from "./prints.js";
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
  ending: Ending;
  event: HookEvent;
  /** What the agent allows a guard. */
  deadlineMs?: number;
}

const LARGE_INPUT = 4 * PIECE;

let reading: Promise<Call> | undefined;
let current: Exchange | undefined;

/** @internal */
export const beforeReading: { act?(): void } = {};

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
  // A misspelt "block" must not switch a guard off, and nor must a broken engine.
  let problem = onError === "approve" || onError === "block" ? undefined : 'onError must be "approve" or "block"';
  const policy = onError === "approve" ? "approve" : "block";
  const ending = new Ending(policy);
  await findBuiltins();
  watchFileStreams();
  const { payload, unread, release } = await readStdin(scannerOf(engine));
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
    ending.answerWith(exchange);
    await drainStdin();
    return process.exit(exchange.exitCode);
  }
  const event = eventOf(source, result);
  divertPrints(event.readsStderr);
  ending.answerWith(exchange);
  if (problem) process.exit(exchange.fail(problem));
  current = exchange;
  // A stream from before may be opening its file on another thread.
  if (hasFileStreams()) await fileCallsDone();
  await releaseStdin();
  // An error that nothing has caught is reported only when the runtime's turn ends, and must come before an approval.
  await new Promise((resolve) => builtin("node:timers").setImmediate(resolve));
  return { exchange, ending, event, deadlineMs: onError === "block" ? event.deadlineMs : undefined };
}

/** Read the agent's event from stdin. Await it first, and end with `respond`. `run` sees more ways to fail. */
export function read(options: ReadOptions | OnError = {}): Promise<HookEvent> {
  const given = typeof options === "string" ? { onError: options } : options;
  reading ??= begin(given);
  const call = reading;
  const deliver = () =>
    call.then(({ exchange, event, deadlineMs }) =>
      deadlineMs
        ? new Promise<HookEvent>((resolve) => within(exchange.deadline(deadlineMs), () => resolve(event), true))
        : event,
    );
  if (given.onError !== "block" || !isNode() || !builtin) return deliver();
  const { promise, isWaiting } = followAwaiter(deliver);
  call.then(({ ending }) => {
    ending.isWaiting = isWaiting;
  });
  return promise;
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
  const { exchange, ending, event, deadlineMs } = await reading;
  const limit = options.deadlineMs ?? deadlineMs;
  if (limit !== undefined && !(limit > 0)) process.exit(exchange.fail("deadlineMs must be a number above 0"));
  ending.isWaiting = () => true;
  const answer = async () => {
    const code = exchange.answer((await handler(event)) ?? approve());
    await fileCallsDone();
    process.exit(code);
  };
  const start = () => answer().catch((error) => ending.crash(error));
  return new Promise(() => (limit ? within(exchange.deadline(limit), start) : start()));
}
