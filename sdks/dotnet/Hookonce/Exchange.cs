using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Hookonce;

/// <summary>The one event of this process, and its one answer.</summary>
internal sealed class Exchange
{
    public readonly HookEvent Event = null!;

    private readonly long _started = Environment.TickCount64;
    private readonly Streams _streams = OperatingSystem.IsWindows() ? new ConsoleStreams() : new UnixStreams();
    private readonly EventSource _source;
    private OnError _onError;
    private long _deadline;
    private int _exitCode = -1;

    public Exchange(OnError onError, IEngine engine)
    {
        _onError = onError;
        _source = new EventSource(engine, _streams.ReadPayload(engine, out string? unread), null, Environment.GetEnvironmentVariables());
        try
        {
            Event = _source.Event();
        }
        catch (Exception error)
        {
            Refuse(unread ?? error.Message);
        }
        _streams.DivertPrints(Event.ReadsStderr);
        AppDomain.CurrentDomain.UnhandledException += (_, unhandled) => Crash(unhandled.ExceptionObject);
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Environment.ExitCode = _exitCode >= 0 ? _exitCode : AnswerAtExit();
    }

    /// <summary>Without a deadline, which is 0, a guard gets what the agent allows.</summary>
    public void Guard(OnError onError, long deadline)
    {
        _onError = onError;
        _deadline = deadline > 0 || onError == OnError.Approve ? deadline : Event.DeadlineMs.GetValueOrDefault();
        if (_deadline > 0)
        {
            new Thread(Watch) { IsBackground = true }.Start();
        }
    }

    /// <summary>Gives the exit code.</summary>
    public int Give(Answer answer)
    {
        try
        {
            return Send(answer.Request());
        }
        catch (Exception error)
        {
            return Fail("wrong answer: " + error.Message);
        }
    }

    [DoesNotReturn]
    public void Crash(object error)
    {
        _streams.WriteAside($"{error}");
        Environment.Exit(Fail($"the hook threw {error.GetType().Name}: {(error as Exception)?.Message}"));
    }

    private void Refuse(string cause)
    {
        _streams.DivertPrints(agentReadsStderr: true);
        int code = Fail(cause);
        _streams.Drain();
        Environment.Exit(code);
    }

    private void Watch()
    {
        long deadline = _deadline;
        Thread.Sleep((int)Math.Clamp(_started + deadline - Environment.TickCount64, 0, int.MaxValue));
        if (deadline == _deadline)
        {
            Expire();
        }
    }

    private void Expire() => Environment.Exit(Fail($"the hook did not answer within {_deadline} ms"));

    private int AnswerAtExit() =>
        Environment.ExitCode == 0 ? Give(Answer.Approve()) : Fail($"the hook exited with {Environment.ExitCode} and no answer");

    private int Fail(string cause) =>
        Send(",\"failure\":{\"onError\":" + (_onError == OnError.Approve ? "\"approve\"" : "\"block\"") + JsonText.Member("cause", cause) + "}");

    // The first answer stands: a second would void both. A `lock` would load one more assembly.
    [MethodImpl(MethodImplOptions.Synchronized)]
    private int Send(string request)
    {
        if (_exitCode >= 0)
        {
            return _exitCode;
        }
        Response response = _source.Serialize(request);
        string stderr = response.Stderr;
        _streams.WriteAnswer(response.Stdout, stderr);
        foreach (string warning in (string[])response.Warnings)
        {
            if (!stderr.Contains(warning))
            {
                _streams.WriteAside("hookonce: " + warning);
            }
        }
        if (Environment.GetEnvironmentVariable("HOOKONCE_TRACE") is { Length: > 0 } path)
        {
            Trace(path, request);
        }
        return _exitCode = (int)response.ExitCode;
    }

    private void Trace(string path, string request)
    {
        try
        {
            long duration = Environment.TickCount64 - _started;
            string line = _source.TraceLine(request, DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() - duration, duration);
            _streams.AppendToFile(path, System.Text.Encoding.UTF8.GetBytes(line));
        }
        catch (Exception error)
        {
            _streams.WriteAside("hookonce: cannot write the trace: " + error.Message);
        }
    }
}
