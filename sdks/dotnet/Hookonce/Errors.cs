namespace Hookonce;

/// <summary>The payload cannot be read.</summary>
public class ParseException(string message) : Exception(message);

/// <summary>The payload is past a limit on size, depth, values or files.</summary>
public sealed class TooLargeException(string message) : ParseException(message);

/// <summary>The answer is malformed, or was made for another event.</summary>
public sealed class AnswerException(string message) : Exception(message);
