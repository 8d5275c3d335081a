namespace Hookonce;

/// <summary>For an engine of the user's, on a platform that may have no native library.</summary>
internal sealed class ManagedExchange : Exchange
{
    private const int FirstPiece = 64 * 1024, LargeInput = 4 * FirstPiece;

    private readonly long _started = Environment.TickCount64;
    private readonly Lock _answering = new();
    private readonly Outputs _outputs = new();
    private readonly IEngine _engine;
    private readonly byte[] _wire = [];
    private OnError _onError;
    private Timer? _deadline;
    private int? _sentCode;

    public ManagedExchange(OnError onError, IEngine engine)
    {
        var stdin = new StandardInput();
        var payload = new MemoryStream();
        string? unread = null;
        _onError = onError;
        _engine = engine;
        try
        {
            unread = stdin.ReadPayload(engine, payload);
            if (onError != OnError.Approve && payload.Length > LargeInput)
            {
                WatchParsing(Parse(payload.GetBuffer().AsSpan(0, FirstPiece)));
            }
            _wire = Parse(payload.GetBuffer().AsSpan(0, (int)payload.Length));
            _deadline?.Dispose();
            Event = HookEvent.Of(_wire, engine);
        }
        catch (Exception error)
        {
            Console.SetError(TextWriter.Null);
            int code = Fail(unread ?? error.Message);
            stdin.Drain();
            Environment.Exit(code);
        }
        DivertConsole();
        _outputs.KeepForTheAnswer(Event.ReadsStderr);
        WatchForTheEnd();
    }

    public override void Guard(OnError onError, long deadline)
    {
        _onError = onError;
        _deadline?.Dispose();
        long limit = deadline > 0 || onError == OnError.Approve ? deadline : Event.DeadlineMs ?? 0;
        if (limit > 0)
        {
            ExitAfter(limit, () => Expire(limit));
        }
    }

    public override int Fail(string cause)
    {
        try
        {
            return Send(Failure(cause));
        }
        catch (Exception)
        {
            // The engine itself is broken. Most agents take this for a block.
            _outputs.Write("", $"hookonce: {cause}\n");
            return _sentCode ??= _onError == OnError.Approve ? 0 : 2;
        }
    }

    private int Expire(long limit)
    {
        lock (_answering)
        {
            if (_sentCode is int code)
            {
                return code;
            }
            code = Fail(Lateness(limit));
            Descendants.End();
            return code;
        }
    }

    private static string Lateness(long limit) => $"the hook did not answer within {limit} ms";

    private Request Failure(string cause) => new Request().Add("failure", "{", isJson: true)
        .Add("onError", _onError == OnError.Approve ? "approve" : "block").Add("cause", cause).EndInner();

    private byte[] Parse(ReadOnlySpan<byte> payload) => _engine.Parse(payload, Request.Options(null, Environment.GetEnvironmentVariables()));

    private void ExitAfter(long limit, Func<int> answer)
    {
        long left = Math.Clamp(_started + limit - Environment.TickCount64, 0, int.MaxValue);
        _deadline = new Timer(_ => Environment.Exit(answer()), null, left, Timeout.Infinite);
    }

    /// <summary>Parsing a large input can outlast the agent. The engine will be busy, so this answer is made now.</summary>
    private void WatchParsing(byte[] standIn)
    {
        int told = Packed.Find(standIn, 0, "error") is > 0 and int error ? Packed.Find(standIn, error, "event") : Packed.Ok(standIn);
        if (new HookEvent(standIn, told).DeadlineMs is long limit)
        {
            byte[] refusal = _engine.Serialize(standIn, Failure(Lateness(limit)).Bytes());
            ExitAfter(limit, () => Write(refusal));
        }
    }

    protected override int Send(Request request)
    {
        lock (_answering)
        {
            if (_sentCode is int code)
            {
                return code;
            }
            code = Write(_engine.Serialize(_wire, request.Bytes()));
            Trace(request);
            return code;
        }
    }

    // The first answer stands: a second would void both.
    private int Write(byte[] result)
    {
        lock (_answering)
        {
            if (_sentCode is null)
            {
                var response = new Response(result, Packed.Ok(result));
                _sentCode = (int)response.ExitCode;
                _outputs.Write(response.Stdout, response.Stderr);
                foreach (string warning in response.Warnings.Where(warning => !response.Stderr.Contains(warning)))
                {
                    Console.Error.WriteLine("hookonce: " + warning);
                }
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
