namespace Hookonce;

public sealed partial class HookEvent
{
    private IEngine? _engine;

    /// <summary>Whether this agent honours that answer on this event and tool. False when it is not known.</summary>
    /// <param name="action">One of <see cref="Actions"/>.</param>
    public bool Can(string action) => Array.IndexOf(ReadTexts("can"), action) >= 0;

    /// <summary>From the packed result of parse. No engine means the native one.</summary>
    internal static HookEvent Of(byte[] wire, IEngine? engine) => new(wire, Packed.Ok(wire)) { _engine = engine };

    internal Response Render(Answer answer)
    {
        byte[] result = (_engine ?? new NativeEngine()).Serialize(_wire, answer.ToRequest().Bytes());
        return new Response(result, Packed.Ok(result));
    }
}
