"""The two launchers, and the start of the runtime.

In a launcher, a line that starts with `[project] ` or `[user] ` is for that scope alone.
"""
