// Reminds the model of a convention with each prompt.
import { approve, context, run } from "hookonce";

run(({ event }) => (event === "prompt:submit" ? context("This project uses pnpm.") : approve()), {
  onError: "approve",
});
