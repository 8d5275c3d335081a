using System.Text.Json;
using System.Text.Json.Nodes;

namespace Hookonce;

/// <summary>Writes the little JSON that the engine takes. Loading System.Text.Json would slow every hook.</summary>
internal static class JsonText
{
    private const int WireDepth = 256 + 16;

    /// <summary>A member with a comma before it, or nothing for null.</summary>
    public static string Member(string key, string? text) => text is null ? "" : "," + Quoted(key) + ":" + Quoted(text);

    // The engine takes control characters as they are.
    public static string Quoted(string text) => "\"" + text.Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";

    /// <summary>Takes a JsonObject. Naming that type here would load it for every caller.</summary>
    public static string Of(object node) =>
        ((JsonObject)node).ToJsonString(new JsonSerializerOptions(JsonSerializerOptions.Default) { MaxDepth = WireDepth });
}
