using Hookonce;

string ending = args[0];
OnError onError = Enum.Parse<OnError>(args[1], ignoreCase: true);
if (ending == "clean-end")
{
    Hook.Read(onError);
    FailInATask(isObserved: true);
    return 0;
}
if (ending is "status" or "exit-code")
{
    Hook.Read(onError);
    Environment.ExitCode = 3;
    if (ending == "exit-code")
    {
        Environment.Exit(Environment.ExitCode);
    }
    return 3;
}
Hook.Run(onError, _ =>
{
    using var buffered = new StreamWriter("log");
    buffered.Write("kept");
    switch (ending)
    {
        case "crash":
            throw new InvalidOperationException("boom");
        case "unprintable":
            throw new UnprintableException();
        case "thread":
            new Thread(() => throw new InvalidOperationException("boom")).Start();
            Thread.Sleep(Timeout.Infinite);
            break;
        case "task" or "task-then-block" or "observed-task":
            FailInATask(isObserved: ending == "observed-task");
            break;
        case "reset-then-block":
            AppDomain.CurrentDomain.ProcessExit += (_, _) => Environment.ExitCode = 0;
            break;
        case "throw-at-exit-then-block":
            AppDomain.CurrentDomain.ProcessExit += (_, _) => throw new InvalidOperationException("boom");
            break;
        case "fail-fast":
            Environment.FailFast("boom");
            break;
    }
    return ending.EndsWith("then-block", StringComparison.Ordinal) ? Answer.Block("No.") : null;
});
return 0;

static void FailInATask(bool isObserved)
{
    var task = Task.Run(() => throw new InvalidOperationException("boom"));
    SpinWait.SpinUntil(() => task.IsCompleted);
    Thread.Sleep(200); // until its thread has let go of it
    if (isObserved)
    {
        Console.WriteLine(task.Exception);
    }
}

sealed class UnprintableException : Exception
{
    public override string Message => throw new InvalidOperationException("boom");
}
