using System.Text.Json;
using System.Text.Json.Nodes;

namespace Hookonce;

/// <summary>A view of an object of schema.json. Reading fields on demand starts far faster than a serializer.</summary>
public abstract class WireObject
{
    private Dictionary<string, JsonObject?>? _objects;

    private protected WireObject(JsonElement wire) => Wire = wire;

    /// <summary>The wire form, with any keys that have no property.</summary>
    public JsonElement Wire { get; }

    /// <summary>The wire form, as JSON text.</summary>
    public override string ToString() => Wire.GetRawText();

    private protected string? ReadText(string key) => Wire.TryGetProperty(key, out JsonElement value) ? value.GetString() : null;

    private protected bool? ReadFlag(string key) => Wire.TryGetProperty(key, out JsonElement value) ? value.GetBoolean() : null;

    private protected long? ReadNumber(string key) =>
        Wire.TryGetProperty(key, out JsonElement value) && value.TryGetInt64(out long number) ? number : null;

    private protected T? ReadRecord<T>(string key, Func<JsonElement, T> make) where T : class =>
        Wire.TryGetProperty(key, out JsonElement value) ? make(value) : null;

    // The same object each time, so that a change to it is kept.
    private protected JsonObject? ReadObject(string key)
    {
        _objects ??= [];
        return _objects.TryGetValue(key, out JsonObject? known) ? known : _objects[key] = ReadRecord(key, wire => JsonObject.Create(wire)!);
    }

    private protected string[] ReadTexts(string key) => ReadRecords(key, wire => wire.GetString()!);

    private protected T[] ReadRecords<T>(string key, Func<JsonElement, T> make) where T : class
    {
        JsonElement list = Wire.GetProperty(key);
        var items = new T[list.GetArrayLength()];
        int position = 0;
        foreach (JsonElement item in list.EnumerateArray())
        {
            items[position++] = make(item);
        }
        return items;
    }
}
