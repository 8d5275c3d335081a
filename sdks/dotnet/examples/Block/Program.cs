using Hookonce;

Hook.Run(OnError.Block, hookEvent =>
{
    foreach (string command in hookEvent.Commands)
    {
        if (hookEvent.Event == Events.ToolBefore && command.Contains("git push --force"))
        {
            return Answer.Block("Use --force-with-lease on a branch of your own.");
        }
    }
    return Answer.Approve();
});
