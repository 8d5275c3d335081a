namespace Hookonce;

/// <summary>Finds a task that failed and was never awaited. .NET tells of one only when it is collected.</summary>
internal static class LostTasks
{
    private static UnobservedTaskExceptionEventArgs? s_lost;

    public static void Watch() => TaskScheduler.UnobservedTaskException += (_, lost) =>
    {
        if (s_lost is null or { Observed: true })
        {
            s_lost = lost;
        }
    };

    /// <summary>Its exception, unless a handler of the program's has marked that as observed.</summary>
    public static Exception? Find()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        return s_lost is { Observed: false } ? s_lost.Exception.GetBaseException() : null;
    }
}
