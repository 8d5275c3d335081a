using System.Text;

namespace Hookonce;

/// <summary>The hook process's stdin and stdout: reading without hanging, and keeping stdout for the answer alone.</summary>
internal abstract class Streams
{
    protected const int Stdout = 1, Stderr = 2, Aside = 3;
    protected const int TimedOut = -1;
    private const int MaxBytes = 64 * 1024 * 1024;
    private const int Piece = 64 * 1024;

    protected abstract bool IsTerminal();

    /// <summary>The number of bytes, which is 0 at the end, or <see cref="TimedOut"/>.</summary>
    protected abstract int Read(byte[] buffer, int offset, int count, int milliseconds);

    /// <summary>Errors are dropped: if nobody is listening, the exit code still stands.</summary>
    protected abstract void Write(int output, byte[] bytes);

    /// <summary>From here on, what is printed goes to stderr, or nowhere if the agent reads that.</summary>
    public abstract void DivertPrints(bool agentReadsStderr);

    /// <summary>One write, so that the lines of hooks that run at once do not mix.</summary>
    public abstract void AppendToFile(string path, byte[] line);

    /// <summary>Reads to the end of the first value. Tells why it stopped before that, if it did.</summary>
    public ReadOnlySpan<byte> ReadPayload(IEngine engine, out string? unread)
    {
        unread = IsTerminal()
            ? "stdin is a terminal, and a hook expects an agent's JSON there. To try it: "
                + """echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | HOOK"""
            : null;
        byte[] payload = new byte[Piece];
        int length = 0;
        for (uint state = 0; unread is null && state != uint.MaxValue && length <= MaxBytes;)
        {
            payload = length < payload.Length ? payload : WithRoomForAll(payload);
            int size = Read(payload, length, payload.Length - length, 4000);
            if (size <= 0)
            {
                unread = size == TimedOut ? "the input is empty or cut off: stdin is open, and nothing came for 4 seconds" : null;
                break;
            }
            state = engine.Scan(state, new ReadOnlySpan<byte>(payload, length, size));
            length += size;
        }
        return new ReadOnlySpan<byte>(payload, 0, length);
    }

    /// <summary>An agent that cannot finish writing may count the hook as failed, and ignore its answer.</summary>
    public void Drain()
    {
        long deadline = Environment.TickCount64 + 2000;
        byte[] piece = new byte[Piece];
        while (!IsTerminal() && Environment.TickCount64 < deadline && Read(piece, 0, Piece, 200) > 0)
        {
        }
    }

    public void WriteAnswer(string stdout, string stderr)
    {
        Write(Stdout, Encoding.UTF8.GetBytes(stdout));
        Write(Stderr, Encoding.UTF8.GetBytes(stderr));
    }

    public void WriteAside(string line) => Write(Aside, Encoding.UTF8.GetBytes(line + "\n"));

    // Doubling would leave a copy behind at each step. Pages that are never used cost nothing.
    private static byte[] WithRoomForAll(byte[] start)
    {
        byte[] all = GC.AllocateUninitializedArray<byte>(MaxBytes + 1);
        start.CopyTo(all, 0);
        return all;
    }
}
