"""hookonce.toml."""


class SetupError(Exception):
    """Something that the person can put right. Its text says what."""
