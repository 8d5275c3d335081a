using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Hookonce;

/// <summary>The one event of this process, and its one answer. The methods that answer give the exit code.</summary>
internal abstract class Exchange
{
    public HookEvent Event = null!;

    private int _exitCode = -1;
    private int _hasThrown;
    private bool _isExiting;

    /// <summary>Sets the policy. Without a deadline, which is 0, a guard gets what the agent allows.</summary>
    public abstract void Guard(OnError onError, long deadline);

    public abstract int Fail(string cause);

    protected abstract int Send(Request answer);

    public int Give(Answer answer)
    {
        try
        {
            // Looking for a lost task takes a collection, and without any exception there is none.
            return _hasThrown == 1 && LostTaskBehind(answer) is Exception lost ? Fail(Thrown(lost)) : Send(answer.ToRequest());
        }
        catch (Exception error)
        {
            return Fail("wrong answer: " + error.Message);
        }
    }

    [DoesNotReturn]
    public void Exit(int code)
    {
        _exitCode = code;
        AppDomain.CurrentDomain.ProcessExit += AtExit; // again, to come after the program's own
        Environment.Exit(code);
    }

    [DoesNotReturn]
    public void Crash(object error)
    {
        int code = Fail(Thrown(error));
        if (_isExiting && !OperatingSystem.IsWindows())
        {
            _exit(code); // an exit handler has thrown, and a second Environment.Exit would wait for the first
        }
        Exit(code);
    }

    /// <summary>An objection stands, since onError may be weaker.</summary>
    private static Exception? LostTaskBehind(Answer answer) =>
        answer.Action is Actions.Block or Actions.Halt or Actions.Ask or Actions.KeepWorking or Actions.ReplaceOutput ? null : LostTasks.Find();

    /// <summary>Prints the error, and gives the cause to answer with.</summary>
    private static string Thrown(object error)
    {
        string cause = $"the hook threw {error.GetType().Name}";
        try
        {
            cause += $": {(error as Exception)?.Message}";
            Console.Error.WriteLine(error);
        }
        catch (Exception)
        {
            // Its text, and the console's writer, are the program's own code.
        }
        return cause;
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
        AppDomain.CurrentDomain.FirstChanceException += (_, _) =>
        {
            if (Interlocked.Exchange(ref _hasThrown, 1) == 0)
            {
                LostTasks.Watch();
            }
        };
        AppDomain.CurrentDomain.ProcessExit += AtExit;
    }

    private void AtExit(object? sender, EventArgs empty)
    {
        _isExiting = true;
        Environment.ExitCode = _exitCode >= 0 ? _exitCode : AnswerAtExit();
    }

    private int AnswerAtExit() =>
        Environment.ExitCode == 0 ? Give(Answer.Approve()) : Fail($"the hook exited with {Environment.ExitCode} and no answer");

    [DllImport("libc")]
    private static extern void _exit(int code);
}
