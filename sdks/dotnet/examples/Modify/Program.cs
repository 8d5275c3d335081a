// Runs pnpm where the model asks for npm.
using Hookonce;

Hook.Run(OnError.Approve, hookEvent =>
    hookEvent is { Event: Events.ToolBefore, Commands: [string command] } && command.StartsWith("npm ", StringComparison.Ordinal)
        ? Answer.Modify(new() { ["command"] = "p" + command })
        : null);
