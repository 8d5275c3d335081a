using System.Diagnostics;
using Microsoft.Win32.SafeHandles;

namespace Hookonce;

/// <summary>The processes that a hook started. While one holds the hook's stderr open, an agent may go on waiting.</summary>
internal static class Descendants
{
    /// <summary>For the last moment before exiting.</summary>
    public static void End()
    {
        // Windows keeps a dead parent's id and gives it out again, so a listing there could name a stranger.
        if (OperatingSystem.IsWindows())
        {
            return;
        }
        IfPossible(() =>
        {
            // The handler still runs, and its next child must inherit neither.
            new SafeFileHandle(1, ownsHandle: true).Dispose();
            new SafeFileHandle(2, ownsHandle: true).Dispose();
            foreach (int child in Children())
            {
                IfPossible(() => Process.GetProcessById(child).Kill(entireProcessTree: true));
            }
        });
    }

    private static List<int> Children()
    {
        if (!OperatingSystem.IsLinux())
        {
            var listing = new ProcessStartInfo("/usr/bin/pgrep", $"-P {Environment.ProcessId}") { RedirectStandardOutput = true };
            return [.. Process.Start(listing)!.StandardOutput.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries).Select(int.Parse)];
        }
        List<int> children = [];
        foreach (Process process in Process.GetProcesses())
        {
            IfPossible(() =>
            {
                if (File.ReadAllText($"/proc/{process.Id}/stat").Split(") ")[^1].Split(' ')[1] == $"{Environment.ProcessId}")
                {
                    children.Add(process.Id);
                }
            });
        }
        return children;
    }

    private static void IfPossible(Action work)
    {
        try
        {
            work();
        }
        catch (Exception)
        {
            // A process may have ended meanwhile, and the answer is out.
        }
    }
}
