using System.Collections;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Hookonce;

/// <summary>
/// Writes the little JSON that the engine takes, in ASCII. The library's ways to escape and encode text each take
/// a millisecond or two to start, and System.Text.Json fifteen.
/// </summary>
internal sealed class Request
{
    private const int WireDepth = 256 + 16;
    private const int LongestEscape = 6;

    private byte[] _bytes = new byte[4096];
    private int _length;

    public Request() => Append("{\"packed\":true", isQuoted: false);

    public static ReadOnlySpan<byte> Options(string? caller, IDictionary env)
    {
        Request options = new Request().Add("caller", caller).Add("env", "{", isJson: true);
        foreach (DictionaryEntry variable in env)
        {
            options.Add((string)variable.Key, (string?)variable.Value);
        }
        return options.EndInner().Bytes();
    }

    /// <summary>Takes a JsonObject. Naming that type here would load it for every caller.</summary>
    public static string Json(object node) =>
        ((JsonObject)node).ToJsonString(new JsonSerializerOptions(JsonSerializerOptions.Default) { MaxDepth = WireDepth });

    /// <summary>Adds a member, unless its text is null. To start an inner object, give "{" as JSON.</summary>
    public Request Add(string key, string? text, bool isJson = false)
    {
        if (text is not null)
        {
            Append(_bytes[_length - 1] == '{' ? "\"" : ",\"", isQuoted: false);
            Append(key, isQuoted: true);
            Append(isJson ? "\":" : "\":\"", isQuoted: false);
            Append(text, isQuoted: !isJson);
            Append(isJson ? "" : "\"", isQuoted: false);
        }
        return this;
    }

    public Request EndInner()
    {
        Append("}", isQuoted: false);
        return this;
    }

    /// <summary>The whole object so far. More can still be added.</summary>
    public ReadOnlySpan<byte> Bytes()
    {
        _bytes[_length] = (byte)'}';
        return new ReadOnlySpan<byte>(_bytes, 0, _length + 1);
    }

    // The engine takes control characters as they are.
    private void Append(string text, bool isQuoted)
    {
        foreach (char letter in text)
        {
            if (_length + LongestEscape >= _bytes.Length)
            {
                Grow();
            }
            if (letter > '~' || (isQuoted && letter is ('"' or '\\')))
            {
                Escape(letter);
            }
            else
            {
                _bytes[_length++] = (byte)letter;
            }
        }
    }

    private void Grow() => Array.Resize(ref _bytes, _bytes.Length * 2);

    private void Escape(char letter)
    {
        _bytes[_length++] = (byte)'\\';
        _bytes[_length++] = (byte)'u';
        for (int shift = 12; shift >= 0; shift -= 4)
        {
            _bytes[_length++] = (byte)"0123456789abcdef"[letter >> shift & 15];
        }
    }
}
