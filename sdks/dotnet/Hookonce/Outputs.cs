using System.Runtime.InteropServices;
using System.Text;

namespace Hookonce;

/// <summary>The stdout and stderr that the agent listens to, for <see cref="ManagedExchange"/>.</summary>
internal sealed unsafe class Outputs
{
    private const int Stdout = 1, Stderr = 2;

    private int _stdout = Stdout, _stderr = Stderr;

    /// <summary>From here on, a child's stdout goes to stderr, or nowhere if the agent reads that. Not on Windows.</summary>
    public void KeepForTheAnswer(bool agentReadsStderr)
    {
        if (OperatingSystem.IsWindows())
        {
            return;
        }
        (_stdout, _stderr) = (PrivateCopy(Stdout), PrivateCopy(Stderr));
        if (agentReadsStderr && Console.IsErrorRedirected)
        {
            using var nowhere = File.OpenHandle("/dev/null", FileMode.Open, System.IO.FileAccess.Write, FileShare.ReadWrite);
            _ = dup2((int)nowhere.DangerousGetHandle(), Stderr);
        }
        _ = dup2(Stderr, Stdout);
    }

    /// <summary>Errors are dropped: if nobody is listening, the exit code still stands.</summary>
    public void Write(string stdout, string stderr)
    {
        WriteWhole(_stdout, Encoding.UTF8.GetBytes(stdout));
        WriteWhole(_stderr, Encoding.UTF8.GetBytes(stderr));
    }

    private static int PrivateCopy(int descriptor)
    {
        // Not `fcntl`, whose variadic argument .NET cannot pass on every processor.
        nuint closeOnExec = OperatingSystem.IsLinux() ? 0x5451u : 0x20006601u;
        int copy = dup(descriptor);
        _ = ioctl(copy, closeOnExec);
        return copy;
    }

    private static void WriteWhole(int descriptor, ReadOnlySpan<byte> rest)
    {
        if (OperatingSystem.IsWindows())
        {
            WriteToConsole(descriptor == Stdout ? Console.OpenStandardOutput() : Console.OpenStandardError(), rest);
            return;
        }
        while (!rest.IsEmpty)
        {
            fixed (byte* bytes = rest)
            {
                if (write(descriptor, bytes, rest.Length) is > 0 and nint size)
                {
                    rest = rest[(int)size..];
                    continue;
                }
            }
            if (Marshal.GetLastPInvokeError() is not (4 or 11 or 35)) // EINTR, and EAGAIN of a non-blocking pipe
            {
                return;
            }
            Thread.Sleep(1);
        }
    }

    private static void WriteToConsole(Stream output, ReadOnlySpan<byte> bytes)
    {
        try
        {
            output.Write(bytes);
        }
        catch (IOException)
        {
        }
    }

    [DllImport("libc")]
    private static extern int dup(int from);

    [DllImport("libc")]
    private static extern int dup2(int from, int to);

    [DllImport("libc")]
    private static extern int ioctl(int descriptor, nuint request);

    [DllImport("libc", SetLastError = true)]
    private static extern nint write(int descriptor, byte* bytes, nint count);
}
