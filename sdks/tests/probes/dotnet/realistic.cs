using Hookonce;

Hook.Run(OnError.Block, hookEvent => IsRefused(hookEvent) ? Answer.Block("Refused by policy.") : null);

static bool IsRefused(HookEvent hookEvent) => hookEvent.Event switch
{
    Events.ToolBefore => hookEvent.Commands.Any(command => command.Contains("git push --force"))
        || hookEvent.Files.Any(file => file.NewText?.Contains("PRIVATE KEY") == true),
    Events.ToolAfter => hookEvent.Output!.Text.Contains("PRIVATE KEY"),
    _ => false,
};
