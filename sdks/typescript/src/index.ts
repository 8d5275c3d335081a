export * from "./answers.js";
export { type Engine, wasmEngine } from "./engine.js";
export { AnswerError, type HookEvent, ParseError, parse, render, TooLarge } from "./event.js";
export type * from "./generated/types.js";
export { type ReadOptions, type RunOptions, read, respond, run } from "./hook.js";
export type { ParseOptions } from "./options.js";
