using System.Runtime.InteropServices;

namespace Hookonce;

/// <summary>Appends in one write, so that the lines of hooks that run at once do not mix.</summary>
internal static unsafe class TraceFile
{
    public static void Append(string path, ReadOnlySpan<byte> line)
    {
        var options = new FileStreamOptions { Mode = FileMode.Append, Access = System.IO.FileAccess.Write, BufferSize = 0 };
        if (OperatingSystem.IsWindows())
        {
            using var only = new FileStream(path, options); // refused while another hook writes
            only.Write(line);
            return;
        }
        // .NET appends by seeking, so it only creates the file: `open` takes the mode as a variadic argument.
        if (!Path.Exists(path))
        {
            options.Share = FileShare.ReadWrite;
            options.UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite;
            new FileStream(path, options).Dispose();
        }
        const int WriteOnly = 1;
        int appendWithoutBlocking = OperatingSystem.IsLinux() ? 0x400 | 0x800 : 0x8 | 0x4;
        int file = open(path, WriteOnly | appendWithoutBlocking);
        fixed (byte* bytes = line)
        {
            if (file < 0 || write(file, bytes, line.Length) != line.Length)
            {
                throw new IOException(file < 0 ? "it cannot be opened" : "the line was cut short");
            }
        }
    }

    [DllImport("libc")]
    private static extern int open(string path, int flags);

    [DllImport("libc")]
    private static extern nint write(int descriptor, byte* bytes, nint count);
}
