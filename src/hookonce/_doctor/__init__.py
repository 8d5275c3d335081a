"""Finding out why a hook would not fire."""
