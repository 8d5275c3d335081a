"""Running a real agent against a scripted model, for `doctor --live` and the live suite."""
