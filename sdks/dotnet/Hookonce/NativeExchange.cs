using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;

namespace Hookonce;

/// <summary>The native library does the work, as for a hook in Rust. Each method here is compiled at every start.</summary>
internal sealed unsafe class NativeExchange : Exchange
{
    public NativeExchange(OnError onError)
    {
        nint length = hook_begin(onError == OnError.Approve ? 0 : 1);
        if (length < 0)
        {
            Environment.Exit((int)(-1 - length));
        }
        byte[] wire = new byte[length];
        fixed (byte* room = wire)
        {
            hook_event(room);
        }
        Event = HookEvent.Of(wire, engine: null);
        // On Unix the descriptors have moved, but Console may have its own copies by now.
        foreach (Assembly loaded in AppDomain.CurrentDomain.GetAssemblies())
        {
            if (OperatingSystem.IsWindows() || loaded.FullName!.StartsWith("System.Console,", StringComparison.Ordinal))
            {
                DivertConsole();
                break;
            }
        }
        WatchForTheEnd();
    }

    public override void Guard(OnError onError, long deadline) => hook_guard(onError == OnError.Approve ? 0 : 1, deadline);

    public override int Fail(string cause)
    {
        byte[] text = Encoding.UTF8.GetBytes(cause);
        fixed (byte* bytes = text)
        {
            return hook_fail(bytes, text.Length);
        }
    }

    protected override int Send(Request answer)
    {
        ReadOnlySpan<byte> request = answer.Bytes();
        fixed (byte* bytes = request)
        {
            return hook_answer(bytes, request.Length);
        }
    }

    [DllImport(NativeEngine.Library)]
    private static extern nint hook_begin(int blocks);

    [DllImport(NativeEngine.Library)]
    private static extern void hook_event(byte* room);

    [DllImport(NativeEngine.Library)]
    private static extern void hook_guard(int blocks, long milliseconds);

    [DllImport(NativeEngine.Library)]
    private static extern int hook_answer(byte* request, nint length);

    [DllImport(NativeEngine.Library)]
    private static extern int hook_fail(byte* cause, nint length);
}
