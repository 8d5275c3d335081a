"""Windows's programs on Linux, under Wine. docs/windows.md says what that proves, and what it cannot."""
