using System.Collections;
using System.Diagnostics.CodeAnalysis;

namespace Hookonce;

/// <summary>What unreadable input or a broken hook means.</summary>
public enum OnError
{
    /// <summary>The agent goes on.</summary>
    Approve,

    /// <summary>For guards: the call is refused, at the two gates.</summary>
    Block,
}

/// <summary>One event in, and exactly one answer out, however the process ends.</summary>
public static class Hook
{
    private static readonly Lock s_answering = new();
    private static EventSource? s_source;
    private static HookEvent? s_event;
    private static OnError s_onError;
    private static int? s_exitCode;

    /// <summary>Turn an agent's payload into an event, without touching the process.</summary>
    /// <param name="payload">What the agent wrote to stdin.</param>
    /// <param name="caller">Forces the agent. Otherwise it is detected.</param>
    /// <param name="env">The hook's environment. Empty by default.</param>
    /// <param name="engine">Replaces the native library.</param>
    /// <exception cref="ParseException">The payload cannot be read.</exception>
    public static HookEvent Parse(
        ReadOnlySpan<byte> payload, string? caller = null, IReadOnlyDictionary<string, string>? env = null, IEngine? engine = null)
    {
        var variables = new JsonText();
        foreach ((string name, string value) in env ?? new Dictionary<string, string>())
        {
            variables.Add(name, value);
        }
        return new EventSource(engine ?? new NativeEngine(), payload, caller, variables).Event();
    }

    /// <summary>Put an answer into the form that the event's agent obeys, without touching the process.</summary>
    /// <exception cref="AnswerException">The answer is wrong.</exception>
    public static Response Render(HookEvent hookEvent, Answer answer) => hookEvent.Source.Serialize("answer", answer.ToJson());

    /// <summary>Read the agent's event from stdin. Call it first, and end with <see cref="Respond"/>.</summary>
    /// <param name="onError">Covers unreadable input, an unhandled exception, a failing exit and a wrong answer.</param>
    /// <param name="engine">Replaces the native library.</param>
    public static HookEvent Read(OnError onError = OnError.Approve, IEngine? engine = null) =>
        s_event ??= Begin(onError, engine ?? new NativeEngine());

    /// <summary>Write the answer in the agent's own form, and exit with its code.</summary>
    [DoesNotReturn]
    public static void Respond(Answer answer)
    {
        HookEvent hookEvent = Read(answer.Action == Actions.Approve ? OnError.Approve : OnError.Block);
        int code;
        try
        {
            code = Send(Render(hookEvent, answer));
        }
        catch (Exception error)
        {
            code = Fail("wrong answer: " + error.Message);
        }
        Environment.Exit(code);
    }

    /// <summary>Read the event, give it to the handler, and respond with what that returns. Null approves.</summary>
    [DoesNotReturn]
    public static void Run(OnError onError, Func<HookEvent, Answer?> handler)
    {
        HookEvent hookEvent = Read(onError);
        try
        {
            Respond(handler(hookEvent) ?? Answer.Approve());
        }
        catch (Exception error)
        {
            Crash(error);
        }
    }

    private static HookEvent Begin(OnError onError, IEngine engine)
    {
        var streams = new StandardStreams();
        var payload = new MemoryStream();
        string? unread = streams.ReadPayload(engine, payload);
        var env = new JsonText();
        foreach (DictionaryEntry variable in Environment.GetEnvironmentVariables())
        {
            env.Add((string)variable.Key, (string?)variable.Value);
        }
        s_onError = onError;
        s_source = new EventSource(engine, payload.GetBuffer().AsSpan(0, (int)payload.Length), null, env);
        try
        {
            HookEvent hookEvent = s_source.Event();
            StandardStreams.DivertPrints(hookEvent.ReadsStderr);
            AppDomain.CurrentDomain.UnhandledException += (_, unhandled) => Crash(unhandled.ExceptionObject);
            AppDomain.CurrentDomain.ProcessExit += (_, _) => Environment.ExitCode = s_exitCode ?? AnswerAtExit(hookEvent);
            return hookEvent;
        }
        catch (Exception error)
        {
            StandardStreams.DivertPrints(agentReadsStderr: true);
            int code = Fail(unread ?? error.Message);
            streams.Drain();
            Environment.Exit(code);
            throw;
        }
    }

    private static int AnswerAtExit(HookEvent hookEvent) => Environment.ExitCode == 0
        ? Send(Render(hookEvent, Answer.Approve()))
        : Fail($"the hook exited with {Environment.ExitCode} and no answer");

    [DoesNotReturn]
    private static void Crash(object error)
    {
        Console.Error.WriteLine(error);
        Environment.Exit(Fail($"the hook threw {error.GetType().Name}: {(error as Exception)?.Message}"));
    }

    private static int Fail(string cause)
    {
        JsonText failure = new JsonText().Add("onError", s_onError == OnError.Approve ? "approve" : "block").Add("cause", cause);
        return Send(s_source!.Serialize("failure", failure.ToString()));
    }

    // The first answer stands: a second would void both.
    private static int Send(Response response)
    {
        lock (s_answering)
        {
            if (s_exitCode is null)
            {
                s_exitCode = (int)response.ExitCode;
                StandardStreams.Write(Console.OpenStandardOutput(), response.Stdout);
                StandardStreams.Write(Console.OpenStandardError(), response.Stderr);
                foreach (string warning in response.Warnings)
                {
                    if (!response.Stderr.Contains(warning))
                    {
                        Console.Error.WriteLine("hookonce: " + warning);
                    }
                }
            }
            return s_exitCode.Value;
        }
    }
}
