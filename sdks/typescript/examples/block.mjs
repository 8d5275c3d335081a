import { approve, block, read, respond } from "hookonce";

const event = await read({ onError: "block" });
if (event.event === "tool:before" && event.commands.some((c) => c.includes("git push --force"))) {
  respond(block("Use --force-with-lease on a branch of your own."));
}
respond(approve());
