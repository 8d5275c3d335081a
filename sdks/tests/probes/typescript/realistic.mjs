import { block, run } from "hookonce";

function isRefused(event) {
  if (event.event === "tool:after") return event.output.text.includes("PRIVATE KEY");
  if (event.event !== "tool:before") return false;
  const isForced = event.commands.some((command) => command.includes("git push --force"));
  return isForced || event.files.some((file) => file.newText?.includes("PRIVATE KEY"));
}

run((event) => (isRefused(event) ? block("Refused by policy.") : undefined), { onError: "block" });
