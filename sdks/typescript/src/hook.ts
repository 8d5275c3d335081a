// `read`, `respond` and `run`: one event in, and exactly one answer out, however the process ends.
import { approve } from "./answers.js";
import { type Engine, shippedEngine } from "./engine.js";
import { decoded, eventOf, type HookEvent, render, type Source, serialize, sourceOf } from "./event.js";
import type { Answer, OnError, Response } from "./generated/types.js";
import { divertPrints, drainStdin, readStdin, releaseStdin, writeWhole } from "./streams.js";

export interface ReadOptions {
  /**
   * What happens if the input cannot be read, or the hook then throws, exits with a failure or gives a wrong answer.
   * "approve" (the default) lets the agent go on. "block", for guards, refuses at the two gates.
   */
  onError?: OnError;
  engine?: Engine;
}

let reading: Promise<HookEvent> | undefined;
let exchange: { event: HookEvent; fail(cause: string): number } | undefined;
let exitCode: number | undefined;

/** The first answer stands: a second would void both. */
function send(response: Response): number {
  if (exitCode !== undefined) return exitCode;
  exitCode = response.exitCode;
  writeWhole(1, response.stdout);
  writeWhole(2, response.stderr);
  for (const warning of response.warnings) {
    if (!response.stderr.includes(warning)) console.error("hookonce: %s", warning);
  }
  return exitCode;
}

const failure = (source: Source, onError: OnError) => (cause: string) =>
  send(serialize(source, { failure: { onError, cause } }));

function crash(error: unknown): never {
  console.error(error);
  return process.exit(exchange?.fail(`the hook threw ${error}`));
}

async function begin({ onError = "approve", engine = shippedEngine() }: ReadOptions): Promise<HookEvent> {
  const { payload, unread } = await readStdin(engine);
  const source = sourceOf(payload, { env: process.env, engine });
  const fail = failure(source, onError === "approve" ? "approve" : "block");
  let event: HookEvent;
  try {
    event = eventOf(source);
  } catch (error) {
    divertPrints(decoded(source.wire).error.event?.readsStderr);
    fail(unread ?? (error as Error).message);
    await drainStdin();
    return process.exit(exitCode);
  }
  releaseStdin();
  divertPrints(event.readsStderr);
  // A misspelt "block" must not switch a guard off.
  if (onError !== "approve" && onError !== "block") process.exit(fail('onError must be "approve" or "block"'));
  exchange = { event, fail };
  process.on("uncaughtException", crash).on("unhandledRejection", crash);
  process.on("exit", (code) => {
    const wanted =
      exitCode ?? (code ? fail(`the hook exited with ${code} and no answer`) : send(render(event, approve())));
    // Not process.exitCode, which Bun no longer reads at this point.
    if (wanted !== (code ?? 0)) process.exit(wanted);
  });
  return event;
}

/** Read the agent's event from stdin. Await it first, and end with `respond`. */
export function read(options: ReadOptions | OnError = {}): Promise<HookEvent> {
  reading ??= begin(typeof options === "string" ? { onError: options } : options);
  return reading;
}

/** Write the answer in the agent's own form, and exit with its code. */
export function respond(answer: Answer): never {
  if (!exchange) {
    writeWhole(2, "hookonce: respond() came before `await read()`\n");
    return process.exit(answer?.action === "approve" ? 0 : 2);
  }
  try {
    send(render(exchange.event, answer));
  } catch (error) {
    exchange.fail(`wrong answer: ${(error as Error).message}`);
  }
  return process.exit(exitCode);
}

/** Read the event, give it to `handler`, and respond with what that returns. Nothing approves. */
export async function run(
  handler: (event: HookEvent) => Answer | undefined | Promise<Answer | undefined>,
  options: ReadOptions & { onError: OnError },
): Promise<never> {
  const event = await read({ ...options, onError: options?.onError ?? ("missing" as OnError) });
  return respond((await (async () => handler(event))().catch(crash)) ?? approve());
}
