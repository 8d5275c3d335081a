using Hookonce;

HookEvent hookEvent = Hook.Read(OnError.Block);
foreach (string command in hookEvent.Commands)
{
    if (hookEvent.Event == Events.ToolBefore && command.Contains("git push --force"))
    {
        Hook.Respond(Answer.Block("Use --force-with-lease on a branch of your own."));
    }
}
Hook.Respond(Answer.Approve());
