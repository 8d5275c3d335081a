// What realistic.mjs does, for Claude Code alone.
import { readFileSync } from "node:fs";

const { hook_event_name: event, tool_input: input, tool_response: output } = JSON.parse(readFileSync(0, "utf8"));
const isRefused =
  (event === "PreToolUse" && (input.command?.includes("git push --force") || input.content?.includes("PRIVATE KEY"))) ||
  (event === "PostToolUse" && output.stdout?.includes("PRIVATE KEY"));
if (isRefused) console.log(JSON.stringify({ decision: "block", reason: "Refused by policy." }));
