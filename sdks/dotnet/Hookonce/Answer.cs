using System.Text.Json.Nodes;

namespace Hookonce;

/// <summary>What a hook answers. Add a context or a notice with <c>with { Notice = "…" }</c>.</summary>
/// <param name="Action">One of <see cref="Actions"/>.</param>
public sealed record Answer(string Action)
{
    private readonly object? _input;

    /// <summary>Text for the model, or the question of an ask.</summary>
    public string? Message { get; init; }

    /// <summary>The arguments to change, under the keys of the event's input.</summary>
    public JsonObject? Input { get => (JsonObject?)_input; init => _input = value; }

    /// <summary>Text to add to the model's context.</summary>
    public string? ContextText { get; init; }

    /// <summary>Text for the person.</summary>
    public string? Notice { get; init; }

    /// <summary>What the model sees in place of a tool's result.</summary>
    public string? Output { get; init; }

    /// <summary>For a native answer: its stdout.</summary>
    public string? Stdout { get; init; }

    /// <summary>For a native answer: its stderr.</summary>
    public string? Stderr { get; init; }

    /// <summary>For a native answer: its exit code.</summary>
    public int? ExitCode { get; init; }

    /// <summary>No objection. The agent's own permission prompt still applies.</summary>
    public static Answer Approve() => new(Actions.Approve);

    /// <summary>Refuse, and tell the model why.</summary>
    public static Answer Block(string message) => new(Actions.Block) { Message = message };

    /// <summary>Run the tool with these arguments changed. Where the agent cannot, the call is blocked.</summary>
    public static Answer Modify(JsonObject input) => new(Actions.Modify) { Input = input };

    /// <summary>Add text to the model's context.</summary>
    public static Answer Context(string text) => new(Actions.Context) { ContextText = text };

    /// <summary>Let the person decide. Where the agent cannot ask safely, the call is blocked.</summary>
    public static Answer Ask(string message, JsonObject? input = null) => new(Actions.Ask) { Message = message, Input = input };

    /// <summary>Run the tool without asking the person. This is the only answer that grants a permission.</summary>
    public static Answer SkipPrompt() => new(Actions.SkipPrompt);

    /// <summary>After a tool, show the model this text in place of the result.</summary>
    public static Answer ReplaceOutput(string text) => new(Actions.ReplaceOutput) { Output = text };

    /// <summary>At a stop, go on with this instruction. Check StopHookActive, or it may never end.</summary>
    public static Answer KeepWorking(string message) => new(Actions.KeepWorking) { Message = message };

    /// <summary>Refuse, and end the turn.</summary>
    public static Answer Halt(string message) => new(Actions.Halt) { Message = message };

    /// <summary>The agent's own answer, sent as it is.</summary>
    public static Answer Native(string stdout, string stderr = "", int exitCode = 0) =>
        new(Actions.Native) { Stdout = stdout, Stderr = stderr, ExitCode = exitCode };

    internal Request ToRequest() => new Request().Add("answer", "{", isJson: true)
        .Add("action", Action).Add("message", Message).Add("context", ContextText).Add("notice", Notice)
        .Add("output", Output).Add("stdout", Stdout).Add("stderr", Stderr)
        .Add("exitCode", ExitCode?.ToString(System.Globalization.CultureInfo.InvariantCulture), isJson: true)
        .Add("input", _input is null ? null : Request.Json(_input), isJson: true).EndInner();
}
