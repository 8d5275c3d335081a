"""Registering hooks with the agents, and finding out why one does not fire. docs/install.md has the stored formats."""


class InstallError(Exception):
    """Something that the person can put right. Its text says what."""
