// Only type-checked.
import { type Answer, block, type Caller, read } from "hookonce";

const event = await read();
export const prompt: string = event.event === "prompt:submit" ? event.prompt : "";
export const text: string = event.event === "tool:after" ? event.output.text : "";
// @ts-expect-error: another event may have no prompt
export const unsure: string = event.prompt;
// @ts-expect-error: no such event
export const misspelt = event.event === "tool:befor";
export const future: Caller = "an-agent-of-next-year";
const answer: Answer = block("no");
export const input: object = answer.action === "modify" ? answer.input : {};
// @ts-expect-error: they may not be known
export const first = event.programs[0];
export const names: string[] | undefined = event.programs?.map((program) => program.name);
