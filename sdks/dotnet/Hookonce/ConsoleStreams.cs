namespace Hookonce;

/// <summary>By way of System.Console, for Windows.</summary>
internal sealed class ConsoleStreams : Streams
{
    private readonly Stream _stdin = Console.OpenStandardInput();
    private Task<int>? _reading;

    public static void DivertConsole(bool agentReadsStderr)
    {
        if (agentReadsStderr && Console.IsErrorRedirected)
        {
            Console.SetError(TextWriter.Null);
        }
        Console.SetOut(Console.Error);
    }

    public override void DivertPrints(bool agentReadsStderr) => DivertConsole(agentReadsStderr);

    // .NET appends by seeking, so two writers must not have the file open at once.
    public override void AppendToFile(string path, byte[] line)
    {
        for (int attempt = 1; ; attempt++)
        {
            try
            {
                using var file = new FileStream(path, FileMode.Append, System.IO.FileAccess.Write, FileShare.Read, bufferSize: 0);
                file.Write(line);
                return;
            }
            catch (IOException error) when (attempt < 100 && (error.HResult & 0xFFFF) == 32) // in use
            {
                Thread.Sleep(1);
            }
        }
    }

    protected override bool IsTerminal() => !Console.IsInputRedirected;

    protected override int Read(byte[] buffer, int offset, int count, int milliseconds)
    {
        if (_reading is { IsCompleted: false })
        {
            return TimedOut;
        }
        _reading = Task.Run(() => _stdin.Read(buffer, offset, count));
        return Task.WaitAny([_reading], milliseconds) < 0 ? TimedOut : _reading.IsFaulted ? 0 : _reading.Result;
    }

    protected override void Write(int output, byte[] bytes)
    {
        try
        {
            if (output == Aside)
            {
                Console.Error.Write(System.Text.Encoding.UTF8.GetString(bytes));
                return;
            }
            (output == Stdout ? Console.OpenStandardOutput() : Console.OpenStandardError()).Write(bytes);
        }
        catch (IOException)
        {
        }
    }
}
