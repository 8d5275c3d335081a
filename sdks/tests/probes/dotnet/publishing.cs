using Hookonce;

Hook.Run(OnError.Block, hookEvent =>
{
    if (hookEvent.Programs is not { } programs || hookEvent.Touched is not { } touched)
    {
        return Answer.Block("NOT-KNOWN");
    }
    if (programs.Any(program => program.Name == "npm" && program.Argv.Contains("publish")))
    {
        return Answer.Block("NO-PUBLISHING");
    }
    bool isWritten = touched.Any(file => file.IsCertain && file.Access == Accesses.Write && file.Path.EndsWith("uv.lock", StringComparison.Ordinal));
    return isWritten ? Answer.Block("NO-WRITING") : null;
});
