using System.Reflection;
using System.Runtime.InteropServices;

namespace Hookonce;

/// <summary>By way of the C library. System.Console takes longer to start than all the rest of a hook.</summary>
internal sealed unsafe class UnixStreams : Streams
{
    private const string Library = "libc";
    private const int Readable = 1, Writable = 4, WriteOnly = 1;
    private const int SetDescriptorFlags = 2, CloseOnExec = 1;

    private int _stdout = Stdout, _stderr = Stderr;

    public override void DivertPrints(bool agentReadsStderr)
    {
        _stdout = Keep(Stdout);
        _stderr = Keep(Stderr);
        if (agentReadsStderr && isatty(Stderr) == 0)
        {
            _ = dup2(Open("/dev/null", WriteOnly), Stderr);
        }
        _ = dup2(Stderr, Stdout);
        foreach (Assembly loaded in AppDomain.CurrentDomain.GetAssemblies())
        {
            // It writes to copies of the descriptors, which it may have made already.
            if (loaded.FullName!.StartsWith("System.Console,", StringComparison.Ordinal))
            {
                ConsoleStreams.DivertConsole(agentReadsStderr);
            }
        }
    }

    // .NET's own appending seeks, and then writes. It only creates the file: `open` takes its mode as a variadic argument.
    public override void AppendToFile(string path, byte[] line)
    {
        if (!OperatingSystem.IsWindows() && !Path.Exists(path))
        {
            const UnixFileMode Private = UnixFileMode.UserRead | UnixFileMode.UserWrite;
            File.Open(path, new FileStreamOptions
            {
                Mode = FileMode.OpenOrCreate,
                Access = System.IO.FileAccess.Write,
                Share = FileShare.ReadWrite,
                UnixCreateMode = Private,
            }).Dispose();
        }
        int appendWithoutBlocking = OperatingSystem.IsLinux() ? 0x400 | 0x800 : 0x8 | 0x4;
        int file = Open(path, WriteOnly | appendWithoutBlocking);
        fixed (byte* bytes = line)
        {
            if (file < 0 || write(file, bytes, line.Length) != line.Length)
            {
                throw new IOException(file < 0 ? "it cannot be opened" : "the line was cut short");
            }
        }
    }

    protected override bool IsTerminal() => isatty(0) != 0;

    protected override int Read(byte[] buffer, int offset, int count, int milliseconds)
    {
        fixed (byte* bytes = buffer)
        {
            return Await(0, Readable, milliseconds) ? (int)Math.Max(read(0, bytes + offset, count), 0) : TimedOut;
        }
    }

    protected override void Write(int output, byte[] bytes)
    {
        int descriptor = output == Stdout ? _stdout : output == Stderr ? _stderr : Stderr;
        fixed (byte* start = bytes)
        {
            // The descriptor may be non-blocking. When it has room, a write fails only for good.
            for (nint done = 0, size = 1; done < bytes.Length && size > 0 && Await(descriptor, Writable, -1); done += size)
            {
                size = write(descriptor, start + done, bytes.Length - done);
            }
        }
    }

    private static bool Await(int descriptor, short wanted, int milliseconds)
    {
        var watched = new Watched { Descriptor = descriptor, Wanted = wanted };
        int ready;
        while ((ready = poll(&watched, 1, milliseconds)) < 0)
        {
            // A signal interrupted it.
        }
        return ready > 0;
    }

    private static int Keep(int descriptor) => dup(descriptor);

    private static int Open(string path, int flags)
    {
        fixed (byte* name = System.Text.Encoding.UTF8.GetBytes(path + "\0"))
        {
            return open(name, flags);
        }
    }

    private struct Watched
    {
        public int Descriptor;
        public short Wanted, Happened;
    }

    [DllImport(Library)]
    private static extern int isatty(int descriptor);

    [DllImport(Library)]
    private static extern int poll(Watched* watched, nint count, int milliseconds);

    [DllImport(Library)]
    private static extern nint read(int descriptor, byte* bytes, nint count);

    [DllImport(Library)]
    private static extern nint write(int descriptor, byte* bytes, nint count);

    [DllImport(Library)]
    private static extern int open(byte* path, int flags);

    [DllImport(Library)]
    private static extern int dup(int descriptor);

    [DllImport(Library)]
    private static extern int dup2(int descriptor, int replaced);
}
