using System.Diagnostics.CodeAnalysis;

namespace Hookonce;

/// <summary>The one event of this process, and its one answer. The methods that answer give the exit code.</summary>
internal abstract class Exchange
{
    public HookEvent Event = null!;

    private int _exitCode = -1;

    /// <summary>Sets the policy. Without a deadline, which is 0, a guard gets what the agent allows.</summary>
    public abstract void Guard(OnError onError, long deadline);

    public abstract int Fail(string cause);

    protected abstract int Send(Request answer);

    public int Give(Answer answer)
    {
        try
        {
            return _exitCode = Send(answer.ToRequest());
        }
        catch (Exception error)
        {
            return Fail("wrong answer: " + error.Message);
        }
    }

    [DoesNotReturn]
    public void Crash(object error)
    {
        Console.Error.WriteLine(error);
        Environment.Exit(Fail($"the hook threw {error.GetType().Name}: {(error as Exception)?.Message}"));
    }

    /// <summary>From here on, Console.Out writes to stderr, or nowhere if the agent reads that.</summary>
    protected void DivertConsole()
    {
        if (Event.ReadsStderr && Console.IsErrorRedirected)
        {
            Console.SetError(TextWriter.Null);
        }
        Console.SetOut(Console.Error);
    }

    protected void WatchForTheEnd()
    {
        AppDomain.CurrentDomain.UnhandledException += (_, unhandled) => Crash(unhandled.ExceptionObject);
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Environment.ExitCode = _exitCode >= 0 ? _exitCode : AnswerAtExit();
    }

    private int AnswerAtExit() =>
        Environment.ExitCode == 0 ? Give(Answer.Approve()) : Fail($"the hook exited with {Environment.ExitCode} and no answer");
}
