using System.Globalization;
using System.Text.Json.Nodes;

namespace Hookonce;

/// <summary>A view of an object of schema.json. Only a property that gives a JsonObject loads System.Text.Json.</summary>
public abstract class WireObject
{
    private protected readonly byte[] _wire;
    private readonly int _at;
    private Dictionary<string, JsonObject?>? _objects;

    private protected WireObject(byte[] wire, int at)
    {
        _wire = wire;
        _at = at;
    }

    /// <summary>The wire form, with any keys that have no property.</summary>
    public JsonObject ToJsonObject() => Packed.Object(_wire, _at);

    /// <summary>The wire form, as JSON text.</summary>
    public override string ToString() => Request.Json(ToJsonObject());

    private protected string? ReadText(string key) => Packed.Find(_wire, _at, key) is > 0 and int at ? Packed.Text(_wire, at) : null;

    private protected bool? ReadFlag(string key) => Packed.Find(_wire, _at, key) is > 0 and int at ? _wire[at] == 't' : null;

    private protected long? ReadNumber(string key) =>
        long.TryParse(ReadText(key), NumberFormatInfo.InvariantInfo, out long number) ? number : null;

    // The same object each time, so that a change to it is kept.
    private protected JsonObject? ReadObject(string key)
    {
        _objects ??= [];
        return _objects.TryGetValue(key, out JsonObject? known) ? known : _objects[key] = ReadRecord(key, Packed.Object);
    }

    private protected T? ReadRecord<T>(string key, Func<byte[], int, T> make) where T : class =>
        Packed.Find(_wire, _at, key) is > 0 and int at ? make(_wire, at) : null;

    private protected T[] ReadRecords<T>(string key, Func<byte[], int, T> make) =>
        Array.ConvertAll(Packed.Members(_wire, Packed.Find(_wire, _at, key)), at => make(_wire, at));

    private protected T[]? ReadOptionalRecords<T>(string key, Func<byte[], int, T> make) =>
        Packed.Find(_wire, _at, key) > 0 ? ReadRecords(key, make) : null;

    private protected string[] ReadTexts(string key)
    {
        int[] items = Packed.Members(_wire, Packed.Find(_wire, _at, key));
        string[] texts = new string[items.Length];
        for (int position = 0; position < items.Length; position++)
        {
            texts[position] = Packed.Text(_wire, items[position]);
        }
        return texts;
    }
}
