namespace Hookonce;

/// <summary>For an engine of the user's, on a platform that may have no native library.</summary>
internal sealed class ManagedExchange : Exchange
{
    private readonly long _started = Environment.TickCount64;
    private readonly Lock _answering = new();
    private readonly IEngine _engine;
    private readonly byte[] _wire;
    private OnError _onError;
    private Timer? _deadline;
    private int? _sentCode;

    public ManagedExchange(OnError onError, IEngine engine)
    {
        var streams = new StandardStreams();
        var payload = new MemoryStream();
        string? unread = streams.ReadPayload(engine, payload);
        _onError = onError;
        _engine = engine;
        _wire = engine.Parse(payload.GetBuffer().AsSpan(0, (int)payload.Length), Request.Options(null, Environment.GetEnvironmentVariables()));
        try
        {
            Event = HookEvent.Of(_wire, engine);
        }
        catch (Exception error)
        {
            Console.SetError(TextWriter.Null);
            int code = Fail(unread ?? error.Message);
            streams.Drain();
            Environment.Exit(code);
        }
        DivertConsole();
        WatchForTheEnd();
    }

    public override void Guard(OnError onError, long deadline)
    {
        _onError = onError;
        _deadline?.Dispose();
        long limit = deadline > 0 || onError == OnError.Approve ? deadline : Event.DeadlineMs ?? 0;
        if (limit > 0)
        {
            long left = Math.Clamp(_started + limit - Environment.TickCount64, 0, int.MaxValue);
            _deadline = new Timer(_ => Environment.Exit(Fail($"the hook did not answer within {limit} ms")), null, left, Timeout.Infinite);
        }
    }

    public override int Fail(string cause) => Send(new Request().Add("failure", "{", isJson: true)
        .Add("onError", _onError == OnError.Approve ? "approve" : "block").Add("cause", cause).EndInner());

    // The first answer stands: a second would void both.
    protected override int Send(Request request)
    {
        lock (_answering)
        {
            if (_sentCode is null)
            {
                byte[] result = _engine.Serialize(_wire, request.Bytes());
                var response = new Response(result, Packed.Ok(result));
                _sentCode = (int)response.ExitCode;
                StandardStreams.Write(Console.OpenStandardOutput(), response.Stdout);
                StandardStreams.Write(Console.OpenStandardError(), response.Stderr);
                foreach (string warning in response.Warnings.Where(warning => !response.Stderr.Contains(warning)))
                {
                    Console.Error.WriteLine("hookonce: " + warning);
                }
                Trace(request);
            }
            return _sentCode.Value;
        }
    }

    private void Trace(Request request)
    {
        if (Environment.GetEnvironmentVariable("HOOKONCE_TRACE") is not { Length: > 0 } path)
        {
            return;
        }
        try
        {
            long duration = Environment.TickCount64 - _started;
            long time = DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() - duration;
            request.Add("trace", $$"""{"time":{{time}},"durationMs":{{duration}}}""", isJson: true);
            byte[] result = _engine.Serialize(_wire, request.Bytes());
            TraceFile.Append(path, result.AsSpan(Packed.Ok(result) + Packed.Head));
        }
        catch (Exception error)
        {
            Console.Error.WriteLine("hookonce: cannot write the trace: " + error.Message);
        }
    }
}
