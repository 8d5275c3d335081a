import type { Answer } from "./generated/types.js";

/** What every portable answer can also carry. */
export interface Extras {
  /** Text to add to the model's context. */
  context?: string;
  /** Text for the person. */
  notice?: string;
}

type Input = Record<string, unknown>;

/** No objection. The agent's own permission prompt still applies. */
export const approve = (extras?: Extras): Answer => ({ ...extras, action: "approve" });

/** Refuse, and tell the model why. */
export const block = (message: string, extras?: Extras): Answer => ({ ...extras, action: "block", message });

/** Run the tool with these arguments changed. Where the agent cannot, the call is blocked. */
export const modify = (input: Input, extras?: Extras): Answer => ({ ...extras, action: "modify", input });

/** Add text to the model's context. */
export const context = (text: string, extras?: Pick<Extras, "notice">): Answer => ({
  ...extras,
  action: "context",
  context: text,
});

/** Let the person decide. Where the agent cannot ask safely, the call is blocked. */
export const ask = (message: string, extras?: Extras & { input?: Input }): Answer => ({
  ...extras,
  action: "ask",
  message,
});

/** Run the tool without asking the person. This is the only answer that grants a permission. */
export const skipPrompt = (extras?: Extras): Answer => ({ ...extras, action: "skip_prompt" });

/** After a tool, show the model this text in place of the result. */
export const replaceOutput = (output: string, extras?: Extras): Answer => ({
  ...extras,
  action: "replace_output",
  output,
});

/** At a stop, go on with this instruction. Check `stopHookActive`, or it may never end. */
export const keepWorking = (message: string, extras?: Extras): Answer => ({
  ...extras,
  action: "keep_working",
  message,
});

/** Refuse, and end the turn. */
export const halt = (message: string, extras?: Extras): Answer => ({ ...extras, action: "halt", message });

/** The agent's own answer, sent as it is. */
export const native = (stdout: string, stderr = "", exitCode = 0): Answer => ({
  action: "native",
  stdout,
  stderr,
  exitCode,
});
