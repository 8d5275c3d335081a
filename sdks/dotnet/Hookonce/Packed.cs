using System.Text;
using System.Text.Json.Nodes;

namespace Hookonce;

/// <summary>Reads the packed form of BINDINGS.md in place. A value is its offset, and an absent one is 0.</summary>
internal static class Packed
{
    /// <summary>A value's tag, and the length of its body.</summary>
    public const int Head = 5;

    private const int LongestPlain = 1000;

    /// <summary>Where a result's <c>ok</c> is. Its error is thrown.</summary>
    public static int Ok(byte[] result) => Find(result, 0, "ok") is > 0 and int ok ? ok : throw ErrorOf(result);

    private static int End(byte[] wire, int at) => at + Head + Number(wire, at + 1);

    public static int Find(byte[] wire, int parent, string key)
    {
        for (int at = parent + Head, end = End(wire, parent); at < end;)
        {
            int item = End(wire, at);
            if (Text(wire, at) == key)
            {
                return item;
            }
            at = End(wire, item);
        }
        return 0;
    }

    /// <summary>A text, or the digits of a number. Most are short ASCII, and the decoder takes 2 ms to start.</summary>
    public static string Text(byte[] wire, int at)
    {
        at = wire[at] == 'r' ? Number(wire, at + Head) : at;
        int length = Number(wire, at + 1), plain = 0;
        char[] letters = new char[length > LongestPlain ? 0 : length];
        for (; plain < letters.Length && wire[at + Head + plain] < 0x80; plain++)
        {
            letters[plain] = (char)wire[at + Head + plain];
        }
        return plain == length ? new string(letters) : Decoded(wire, at + Head, length);
    }

    /// <summary>A list's items, or an object's keys and items in turn.</summary>
    public static int[] Members(byte[] wire, int parent)
    {
        int count = 0;
        for (int at = parent + Head; at < End(wire, parent); at = End(wire, at))
        {
            count++;
        }
        int[] members = new int[count];
        for (int position = 0; position < count; position++)
        {
            members[position] = position == 0 ? parent + Head : End(wire, members[position - 1]);
        }
        return members;
    }

    public static JsonNode? Node(byte[] wire, int at) => (char)wire[at] switch
    {
        'n' => null,
        't' or 'f' => wire[at] == 't',
        'd' => JsonNode.Parse(Text(wire, at)), // which keeps its digits
        'a' => new JsonArray(Array.ConvertAll(Members(wire, at), item => Node(wire, item))),
        'o' => Object(wire, at),
        _ => Text(wire, at),
    };

    public static JsonObject Object(byte[] wire, int at)
    {
        var built = new JsonObject();
        int[] members = Members(wire, at);
        for (int position = 0; position < members.Length; position += 2)
        {
            built[Text(wire, members[position])] = Node(wire, members[position + 1]);
        }
        return built;
    }

    private static Exception ErrorOf(byte[] result)
    {
        int error = Find(result, 0, "error");
        string message = Text(result, Find(result, error, "message"));
        return Text(result, Find(result, error, "kind")) switch
        {
            "ParseError" => new ParseException(message),
            "TooLarge" => new TooLargeException(message),
            "AnswerError" => new AnswerException(message),
            _ => new ArgumentException(message),
        };
    }

    private static string Decoded(byte[] wire, int start, int length) => Encoding.UTF8.GetString(wire, start, length);

    private static int Number(byte[] wire, int at) => wire[at] | wire[at + 1] << 8 | wire[at + 2] << 16 | wire[at + 3] << 24;
}
