using System.Buffers.Binary;
using System.Runtime.InteropServices;

namespace Hookonce;

/// <summary>The calls of BINDINGS.md, without their pointers. Implement it to run hookonce.wasm on a runtime of your own.</summary>
public interface IEngine
{
    /// <summary>The result: an event or an error.</summary>
    byte[] Parse(ReadOnlySpan<byte> payload, ReadOnlySpan<byte> options);

    /// <summary>The result: a response or an error.</summary>
    byte[] Serialize(ReadOnlySpan<byte> hookEvent, ReadOnlySpan<byte> request);

    /// <summary>The state after one more piece of a payload.</summary>
    uint Scan(uint state, ReadOnlySpan<byte> piece);
}

/// <summary>The same exports as hookonce.wasm, in the native library of this package.</summary>
public sealed unsafe class NativeEngine : IEngine
{
    internal const string Library = "hookonce_abi";

    /// <inheritdoc/>
    public byte[] Parse(ReadOnlySpan<byte> payload, ReadOnlySpan<byte> options)
    {
        fixed (byte* first = payload, second = options)
        {
            return Take(parse(first, payload.Length, second, options.Length));
        }
    }

    /// <inheritdoc/>
    public byte[] Serialize(ReadOnlySpan<byte> hookEvent, ReadOnlySpan<byte> request)
    {
        fixed (byte* first = hookEvent, second = request)
        {
            return Take(serialize(first, hookEvent.Length, second, request.Length));
        }
    }

    /// <inheritdoc/>
    public uint Scan(uint state, ReadOnlySpan<byte> piece)
    {
        fixed (byte* bytes = piece)
        {
            return scan(state, bytes, piece.Length);
        }
    }

    private static byte[] Take(byte* result)
    {
        int length = BinaryPrimitives.ReadInt32LittleEndian(new ReadOnlySpan<byte>(result, 4));
        byte[] copy = new ReadOnlySpan<byte>(result + 4, length).ToArray();
        dealloc(result, 4 + length);
        return copy;
    }

    [DllImport(Library)]
    private static extern byte* parse(byte* payload, nint payloadLength, byte* options, nint optionsLength);

    [DllImport(Library)]
    private static extern byte* serialize(byte* hookEvent, nint eventLength, byte* request, nint requestLength);

    [DllImport(Library)]
    private static extern uint scan(uint state, byte* piece, nint length);

    [DllImport(Library)]
    private static extern void dealloc(byte* pointer, nint length);
}
