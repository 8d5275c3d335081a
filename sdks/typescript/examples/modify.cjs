// Runs pnpm where the model asks for npm.
const { modify, run } = require("hookonce");

run(
  ({ event, commands }) =>
    event === "tool:before" && commands.length === 1 && commands[0].startsWith("npm ")
      ? modify({ command: `p${commands[0]}` })
      : undefined,
  { onError: "approve" },
);
