// Reminds the model of a convention with each prompt.
import { approve, context, read, respond } from "hookonce";

const { event } = await read();
respond(event === "prompt:submit" ? context("This project uses pnpm.") : approve());
