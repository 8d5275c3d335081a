import { approve, block, read, respond } from "@polyhook/sdk";

const event = await read();
const isRefused =
  event.event === "tool:after"
    ? event.output?.stdout?.includes("PRIVATE KEY")
    : event.input?.command?.includes("git push --force") || event.input?.content?.includes("PRIVATE KEY");
await respond(isRefused ? block("Refused by policy.") : approve());
