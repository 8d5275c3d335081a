"""What runs inside the sandbox, on the standard library and hookonce alone."""
