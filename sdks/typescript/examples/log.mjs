// Appends a line for each event to agent-events.jsonl, in the folder that the hook runs in.
import { appendFileSync } from "node:fs";
import { run } from "hookonce";

run(
  ({ caller, event, commands }) => {
    appendFileSync("agent-events.jsonl", `${JSON.stringify({ caller, event, commands })}\n`);
  },
  { onError: "approve" },
);
