import { type Engine, shippedEngine } from "./engine.js";
import type { Action, Answer, Caller, EventFields, EventKind, Response } from "./generated/types.js";

/** What the agent is doing, in the same words under every agent. Testing `event` narrows it. */
export type HookEvent = EventFields &
  EventKind & {
    /** Whether this agent honours that answer on this event and tool. False when it is not known. */
    can(action: Action): boolean;
  };

export interface ParseOptions {
  /** Forces the agent. Otherwise it is detected. */
  caller?: Caller;
  /** The hook's environment, which helps detection and gives `projectDir`. Empty by default. */
  env?: Record<string, string | undefined>;
  engine?: Engine;
}

/** The payload cannot be read. */
export class ParseError extends Error {
  override name = "ParseError";
}

/** The payload is past 64 MiB, or a nesting of 256. */
export class TooLarge extends ParseError {
  override name = "TooLarge";
}

/** The answer is malformed, or was made for another event. */
export class AnswerError extends Error {
  override name = "AnswerError";
}

/** The engine's own text of an event. JavaScript's copy has lost large numbers and the order of some keys. */
export interface Source {
  engine: Engine;
  wire: Uint8Array;
}

const ERRORS: Record<string, new (message: string) => Error> = { ParseError, TooLarge, AnswerError };
const SOURCE = Symbol.for("hookonce.source");

const encoded = (value: unknown) => Buffer.from(JSON.stringify(value));
export const decoded = (bytes: Uint8Array) =>
  JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());

function unwrapped(bytes: Uint8Array) {
  const { ok, error } = decoded(bytes);
  if (error) throw new (ERRORS[error.kind] ?? TypeError)(error.message);
  return ok;
}

export function sourceOf(payload: Uint8Array, { caller, env, engine = shippedEngine() }: ParseOptions): Source {
  return { engine, wire: engine.parse(payload, encoded({ caller, env })) };
}

export function eventOf(source: Source): HookEvent {
  const event = unwrapped(source.wire);
  const honoured: Action[] = event.can;
  // As JSON, `can` is the list again.
  event.can = Object.assign((action: Action) => honoured.includes(action), { toJSON: () => honoured });
  event[SOURCE] = source;
  return event;
}

export function serialize({ engine, wire }: Source, request: object): Response {
  return unwrapped(engine.serialize(wire, encoded(request)));
}

/** Turn an agent's payload into an event, without touching the process. Throws `ParseError`. */
export function parse(payload: Uint8Array | string | object, options: ParseOptions = {}): HookEvent {
  if (payload instanceof Uint8Array) return eventOf(sourceOf(payload, options));
  return eventOf(sourceOf(typeof payload === "string" ? Buffer.from(payload) : encoded(payload), options));
}

/** Put an answer into the form that the event's agent obeys, without touching the process. Throws `AnswerError`. */
export function render(event: HookEvent, answer: Answer): Response {
  const source = (event as { [SOURCE]?: Source })[SOURCE] ?? { engine: shippedEngine(), wire: encoded(event) };
  const input = (answer as { input?: unknown } | null)?.input;
  if (typeof input !== "object" || input === null || Array.isArray(input)) return serialize(source, { answer });
  const sent = decoded(source.wire).ok?.input ?? {};
  const changes = Object.entries(input).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(sent[key]));
  return serialize(source, { answer: { ...answer, input: Object.fromEntries(changes) } });
}
