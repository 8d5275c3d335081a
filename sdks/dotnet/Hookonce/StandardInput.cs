namespace Hookonce;

/// <summary>The hook process's stdin, for <see cref="ManagedExchange"/>.</summary>
internal sealed class StandardInput
{
    private const int MaxBytes = 64 * 1024 * 1024;

    private readonly Stream _stdin = Console.OpenStandardInput();
    private readonly byte[] _piece = new byte[64 * 1024];
    private bool _isReadPending;

    /// <summary>Reads to the end of the first value. Gives why it stopped before that, if it did.</summary>
    public string? ReadPayload(IEngine engine, MemoryStream payload)
    {
        if (!Console.IsInputRedirected)
        {
            return "stdin is a terminal, and a hook expects an agent's JSON there. To try it: "
                + """echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | HOOK""";
        }
        for (uint state = 0; state != uint.MaxValue && payload.Length <= MaxBytes;)
        {
            int size = ReadWithin(4000);
            if (size == 0)
            {
                return _isReadPending ? "the input is empty or cut off: stdin is open, and nothing came for 4 seconds" : null;
            }
            payload.Write(_piece, 0, size);
            state = engine.Scan(state, _piece.AsSpan(0, size));
        }
        return null;
    }

    /// <summary>An agent that cannot finish writing may count the hook as failed, and ignore its answer.</summary>
    public void Drain()
    {
        long deadline = Environment.TickCount64 + 2000;
        while (Console.IsInputRedirected && !_isReadPending && Environment.TickCount64 < deadline && ReadWithin(200) > 0)
        {
        }
    }

    private int ReadPiece()
    {
        while (true)
        {
            try
            {
                return _stdin.Read(_piece);
            }
            catch (IOException error) when (error.HResult is 11 or 35) // EAGAIN: the pipe is non-blocking
            {
                Thread.Sleep(1);
            }
            catch (IOException)
            {
                return 0; // as good as the end of the input
            }
        }
    }

    private int ReadWithin(int milliseconds)
    {
        int size = 0;
        var reader = new Thread(() => size = ReadPiece()) { IsBackground = true };
        reader.Start();
        _isReadPending = !reader.Join(milliseconds);
        return _isReadPending ? 0 : size;
    }
}
