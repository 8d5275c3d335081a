"""The TOML reader. A project's runtime has tomli's own files in this module's place."""

from tomli import TOMLDecodeError, loads

__all__ = ["TOMLDecodeError", "loads"]
