using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using Hookonce;

if (args[0] == "batch")
{
    using var output = new StreamWriter(Console.OpenStandardOutput());
    while (Console.ReadLine() is string line)
    {
        output.WriteLine(JsonSerializer.Serialize(Outcome(JsonNode.Parse(line)!), new JsonSerializerOptions { MaxDepth = 999 }));
    }
    return;
}
OnError onError = Enum.Parse<OnError>(args[1], ignoreCase: true);
if (Environment.GetEnvironmentVariable("PROBE_ENGINE") == "own")
{
    Hook.Read(onError, new NativeEngine());
}
if (args[0] == "broken-engine")
{
    Hook.Read(onError, new BrokenEngine());
}
if (args[0] == "run-crash")
{
    Hook.Run(onError, _ => throw new InvalidOperationException("boom"));
}
if (args[0] == "slow")
{
    Hook.Run(onError, _ => Spin(), args.Length > 2 ? TimeSpan.FromMilliseconds(int.Parse(args[2])) : null);
}
HookEvent hookEvent = Hook.Read(onError);
Console.WriteLine("stray");
if (args[0] == "exit")
{
    Environment.Exit(1);
}
while (args[0] == "child")
{
    using var child = System.Diagnostics.Process.Start("/bin/sh", ["-c", Environment.GetEnvironmentVariable("PROBE_SCRIPT")!]);
    child.WaitForExit();
    if (child.ExitCode == 0)
    {
        break;
    }
}
if (args[0] == "echo")
{
    hookEvent.Input!["command"] = "b";
}
Hook.Respond(args[0] switch
{
    "crash" => throw new InvalidOperationException("boom"),
    "read-slow" => Spin(),
    "size" => Answer.Block($"{(hookEvent.Output?.Text ?? hookEvent.Files[0].NewText!).Length}"),
    "wrong" => Answer.KeepWorking("on"),
    "large" => Answer.Block(new string('x', 3_000_000)),
    "echo" => Answer.Modify(hookEvent.Input!),
    _ => Answer.Block(hookEvent.Commands[0]),
});

static Answer Spin()
{
    while (true)
    {
    }
}

static Answer AnswerOf(JsonNode wanted)
{
    string Text(string key) => (string?)wanted[key] ?? "";
    JsonObject? input = wanted["input"]?.AsObject();
    Answer answer = Text("action") switch
    {
        "approve" => Answer.Approve(),
        "block" => Answer.Block(Text("message")),
        "modify" => Answer.Modify(input!),
        "context" => Answer.Context(Text("context")),
        "ask" => Answer.Ask(Text("message"), input),
        "skip_prompt" => Answer.SkipPrompt(),
        "replace_output" => Answer.ReplaceOutput(Text("output")),
        "keep_working" => Answer.KeepWorking(Text("message")),
        "halt" => Answer.Halt(Text("message")),
        _ => Answer.Native(Text("stdout"), Text("stderr"), (int?)wanted["exitCode"] ?? 0),
    };
    return answer with { ContextText = (string?)wanted["context"], Notice = (string?)wanted["notice"] };
}

// By way of the typed properties, so that those are what is tested.
static object? Plain(object? value) => value switch
{
    WireObject view => view.GetType().GetProperties(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)
        .Where(each => each.GetValue(view) is not null)
        .ToDictionary(each => each.Name == "Honoured" ? "can" : JsonNamingPolicy.CamelCase.ConvertName(each.Name), each => Plain(each.GetValue(view))),
    IEnumerable<WireObject> views => views.Select(Plain).ToList(),
    _ => value,
};

static Dictionary<string, object?> Outcome(JsonNode wanted)
{
    var result = new Dictionary<string, object?>();
    try
    {
        var env = wanted["env"].Deserialize<Dictionary<string, string>>();
        HookEvent parsed = Hook.Parse(Convert.FromHexString((string)wanted["stdin"]!), (string?)wanted["caller"], env);
        result["event"] = Plain(parsed);
        result["canBlock"] = parsed.Can(Actions.Block);
        result["response"] = Plain(Hook.Render(parsed, AnswerOf(wanted["answer"]!)));
    }
    catch (Exception error) when (error is ParseException or AnswerException or ArgumentException)
    {
        string kind = error switch { TooLargeException => "TooLarge", ParseException => "ParseError", AnswerException => "AnswerError", _ => "UsageError" };
        result["error"] = new { kind, message = error.Message };
    }
    return result;
}

sealed class BrokenEngine : IEngine
{
    public byte[] Parse(ReadOnlySpan<byte> payload, ReadOnlySpan<byte> options) => throw new InvalidOperationException("boom");

    public byte[] Serialize(ReadOnlySpan<byte> wire, ReadOnlySpan<byte> request) => throw new InvalidOperationException("boom");

    public uint Scan(uint state, ReadOnlySpan<byte> piece) => throw new InvalidOperationException("boom");
}
