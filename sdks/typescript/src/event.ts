import type { Action, Answer, EventFields, EventKind, Response } from "./generated/types.js";
import type { ParseOptions } from "./options.js";
import { type Result, type Source, sourceOf, sourceOfEvent } from "./source.js";

/** What the agent is doing, in the same words under every agent. Testing `event` narrows it. */
export type HookEvent = EventFields &
  EventKind & {
    /** Whether this agent honours that answer on this event and tool. False when it is not known. */
    can(action: Action): boolean;
  };

/** The payload cannot be read. */
export class ParseError extends Error {
  override name = "ParseError";
}

/** The payload is past a limit on size, depth, values or files. */
export class TooLarge extends ParseError {
  override name = "TooLarge";
}

/** The answer is malformed, or was made for another event. */
export class AnswerError extends Error {
  override name = "AnswerError";
}

const ERRORS: Record<string, new (message: string) => Error> = { ParseError, TooLarge, AnswerError };
const SOURCE = Symbol.for("hookonce.source");

/** @internal */
export function unwrapped<T>({ ok, error }: Result<T>): T {
  if (error) throw new (ERRORS[error.kind] ?? TypeError)(error.message);
  return ok;
}

/** @internal */
export function eventOf(source: Source, result = source.parsed()): HookEvent {
  const event = unwrapped(result);
  const honoured = event.can;
  // As JSON, `can` is the list again.
  const can = Object.assign((action: Action) => honoured.includes(action), { toJSON: () => honoured });
  return Object.assign(event as EventFields as HookEvent, { can, [SOURCE]: source });
}

/** Turn an agent's payload into an event, without touching the process. Throws `ParseError`. */
export function parse(payload: Uint8Array | string | object, options: ParseOptions = {}): HookEvent {
  if (payload instanceof Uint8Array) return eventOf(sourceOf(payload, options));
  return eventOf(sourceOf(Buffer.from(typeof payload === "string" ? payload : JSON.stringify(payload)), options));
}

/** Put an answer into the form that the event's agent obeys, without touching the process. Throws `AnswerError`. */
export function render(event: HookEvent, answer: Answer): Response {
  const source = (event as { [SOURCE]?: Source })[SOURCE] ?? sourceOfEvent(event);
  return unwrapped(source.serialize(answerRequest(answer, source)));
}

/**
 * An argument that the hook only copied has lost its large numbers, so it must not count as changed.
 * @internal
 */
export function answerRequest(answer: Answer, source: Source): object {
  const input = (answer as { input?: unknown } | null)?.input;
  if (typeof input !== "object" || input === null || Array.isArray(input)) return { answer };
  const sent = new Map(Object.entries(source.parsed().ok?.input ?? {}));
  const isChanged = ([key, value]: [string, unknown]) => JSON.stringify(value) !== JSON.stringify(sent.get(key));
  return { answer: { ...answer, input: Object.fromEntries(Object.entries(input).filter(isChanged)) } };
}
