using System.Collections;
using System.Text;

namespace Hookonce;

/// <summary>What the engine gave for a payload. It takes the same bytes back to render an answer.</summary>
internal sealed class EventSource
{
    private readonly IEngine _engine;
    private readonly byte[] _wire;

    public EventSource(IEngine engine, ReadOnlySpan<byte> payload, string? caller, IDictionary env)
    {
        var variables = new StringBuilder();
        for (IDictionaryEnumerator each = env.GetEnumerator(); each.MoveNext();)
        {
            variables.Append(JsonText.Member((string)each.Key, (string?)each.Value));
        }
        _engine = engine;
        _wire = engine.Parse(payload, Wishes(JsonText.Member("caller", caller) + ",\"env\":{" + variables.ToString().TrimStart(',') + "}"));
    }

    public HookEvent Event() => new(_wire, Unwrapped(_wire)) { Source = this };

    /// <param name="request">Members, each with a comma before it.</param>
    public Response Serialize(string request)
    {
        byte[] result = _engine.Serialize(_wire, Wishes(request));
        return new Response(result, Unwrapped(result));
    }

    public string TraceLine(string request, long time, long duration)
    {
        byte[] result = _engine.Serialize(_wire, Wishes($"{request},\"trace\":{{\"time\":{time},\"durationMs\":{duration}}}"));
        return Packed.Text(result, Unwrapped(result));
    }

    private static byte[] Wishes(string members) => Encoding.UTF8.GetBytes("{\"packed\":true" + members + "}");

    private static int Unwrapped(byte[] result) => Packed.Find(result, 0, "ok") is > 0 and int ok ? ok : throw ErrorOf(result);

    private static Exception ErrorOf(byte[] result)
    {
        int error = Packed.Find(result, 0, "error");
        string message = Packed.Text(result, Packed.Find(result, error, "message"));
        return Packed.Text(result, Packed.Find(result, error, "kind")) switch
        {
            "ParseError" => new ParseException(message),
            "TooLarge" => new TooLargeException(message),
            "AnswerError" => new AnswerException(message),
            _ => new ArgumentException(message),
        };
    }
}
