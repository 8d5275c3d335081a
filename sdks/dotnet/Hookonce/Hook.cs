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
    private static Exchange? s_exchange;

    /// <summary>Turn an agent's payload into an event, without touching the process.</summary>
    /// <param name="payload">What the agent wrote to stdin.</param>
    /// <param name="caller">Forces the agent. Otherwise it is detected.</param>
    /// <param name="env">The hook's environment. Empty by default.</param>
    /// <param name="engine">Replaces the native library.</param>
    /// <exception cref="ParseException">The payload cannot be read.</exception>
    public static HookEvent Parse(
        ReadOnlySpan<byte> payload, string? caller = null, IReadOnlyDictionary<string, string>? env = null, IEngine? engine = null) =>
        HookEvent.Of((engine ?? new NativeEngine()).Parse(payload, Request.Options(caller, env?.ToDictionary() ?? [])), engine);

    /// <summary>Put an answer into the form that the event's agent obeys, without touching the process.</summary>
    /// <exception cref="AnswerException">The answer is wrong.</exception>
    public static Response Render(HookEvent hookEvent, Answer answer) => hookEvent.Render(answer);

    /// <summary>Read the agent's event from stdin. Call it first, and end with <see cref="Respond"/>.</summary>
    /// <param name="onError">Covers unreadable input, an unhandled exception, a failing exit, a wrong answer and the deadline.</param>
    /// <param name="engine">Replaces the native library.</param>
    public static HookEvent Read(OnError onError = OnError.Approve, IEngine? engine = null)
    {
        s_exchange ??= engine is null ? new NativeExchange(onError) : new ManagedExchange(onError, engine);
        s_exchange.Guard(onError, 0);
        return s_exchange.Event;
    }

    /// <summary>Write the answer in the agent's own form, and exit with its code. As at any exit, no finally block runs.</summary>
    [DoesNotReturn]
    public static void Respond(Answer answer)
    {
        s_exchange ??= new NativeExchange(answer.Action == Actions.Approve ? OnError.Approve : OnError.Block);
        s_exchange.Exit(s_exchange.Give(answer));
    }

    /// <summary>Read the event, give it to the handler, and respond with what that returns. Null approves.</summary>
    /// <param name="onError">As in <see cref="Read"/>.</param>
    /// <param name="handler">The hook.</param>
    /// <param name="deadline">After this, onError applies. Without it, a guard has the event's DeadlineMs.</param>
    [DoesNotReturn]
    public static void Run(OnError onError, Func<HookEvent, Answer?> handler, TimeSpan? deadline = null)
    {
        s_exchange ??= new NativeExchange(onError);
        try
        {
            s_exchange.Guard(onError, deadline is TimeSpan limit ? Math.Max((long)limit.TotalMilliseconds, 1) : 0);
            Respond(handler(s_exchange.Event) ?? Answer.Approve());
        }
        catch (Exception error)
        {
            s_exchange.Crash(error);
        }
    }
}
