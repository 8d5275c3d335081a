import { approve, block, run } from "hookonce";

run(
  (event) => {
    if (event.event === "tool:before" && event.commands.some((c) => c.includes("git push --force"))) {
      return block("Use --force-with-lease on a branch of your own.");
    }
    return approve();
  },
  { onError: "block" },
);
