using System.Text;

namespace Hookonce;

/// <summary>Writes the little JSON that the engine takes. Loading Utf8JsonWriter would slow every hook.</summary>
internal sealed class JsonText
{
    private readonly StringBuilder _text = new("{");

    public JsonText Add(string key, string? text) => text is null ? this : AddRaw(key, Quoted(text));

    public JsonText AddRaw(string key, string? json)
    {
        if (json is not null)
        {
            _text.Append(_text.Length > 1 ? "," : "").Append(Quoted(key)).Append(':').Append(json);
        }
        return this;
    }

    public override string ToString() => _text.ToString() + "}";

    public byte[] ToBytes() => Encoding.UTF8.GetBytes(ToString());

    // The engine takes control characters as they are.
    private static string Quoted(string text) => "\"" + text.Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";
}
