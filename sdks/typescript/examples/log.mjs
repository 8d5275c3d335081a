// Appends a line for each event to agent-events.jsonl, in the folder that the hook runs in.
import { appendFileSync } from "node:fs";
import { approve, read, respond } from "hookonce";

const { caller, event, commands } = await read();
appendFileSync("agent-events.jsonl", `${JSON.stringify({ caller, event, commands })}\n`);
respond(approve());
