namespace Hookonce;

public sealed partial class HookEvent
{
    /// <summary>Whether this agent honours that answer on this event and tool. False when it is not known.</summary>
    /// <param name="action">One of <see cref="Actions"/>.</param>
    public bool Can(string action) => Array.IndexOf(ReadTexts("can"), action) >= 0;

    internal EventSource Source = null!;
}
