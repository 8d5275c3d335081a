using System.Text.Json;

namespace Hookonce;

public sealed partial class HookEvent
{
    internal EventSource Source { get; init; } = null!;

    /// <summary>Whether this agent honours that answer on this event and tool. False when it is not known.</summary>
    /// <param name="action">One of <see cref="Actions"/>.</param>
    public bool Can(string action) => Array.IndexOf(ReadTexts("can"), action) >= 0;
}

/// <summary>What the engine gave for a payload. It takes the same text back to render an answer.</summary>
internal sealed class EventSource
{
    public const int WireDepth = 256 + 16;

    private readonly IEngine _engine;
    private readonly byte[] _wire;

    public EventSource(IEngine engine, ReadOnlySpan<byte> payload, string? caller, JsonText env)
    {
        _engine = engine;
        _wire = engine.Parse(payload, new JsonText().Add("caller", caller).AddRaw("env", env.ToString()).ToBytes());
    }

    public HookEvent Event() => new(Unwrapped(_wire)) { Source = this };

    public Response Serialize(string key, string json) =>
        new(Unwrapped(_engine.Serialize(_wire, new JsonText().AddRaw(key, json).ToBytes())));

    private static JsonElement Unwrapped(byte[] wire)
    {
        JsonElement result = JsonDocument.Parse(wire, new JsonDocumentOptions { MaxDepth = WireDepth }).RootElement;
        return result.TryGetProperty("ok", out JsonElement ok) ? ok : throw ErrorOf(result.GetProperty("error"));
    }

    private static Exception ErrorOf(JsonElement error)
    {
        string message = error.GetProperty("message").GetString()!;
        return error.GetProperty("kind").GetString() switch
        {
            "ParseError" => new ParseException(message),
            "TooLarge" => new TooLargeException(message),
            "AnswerError" => new AnswerException(message),
            _ => new ArgumentException(message),
        };
    }
}
