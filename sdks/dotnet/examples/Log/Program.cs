// Appends a line for each event to agent-events.jsonl, in the folder that the hook runs in.
using System.Text.Json;
using Hookonce;

Hook.Run(OnError.Approve, hookEvent =>
{
    var line = new { caller = hookEvent.Caller, @event = hookEvent.Event, commands = hookEvent.Commands };
    File.AppendAllText("agent-events.jsonl", JsonSerializer.Serialize(line) + "\n");
    return Answer.Approve();
});
