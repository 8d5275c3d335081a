"""The two launchers, and the start of the runtime.

In a launcher, a line that starts with `[project] ` or `[user] ` is for that scope alone. A launcher gives `exec` the
source of the runtime's start: `compile`, and so running the zip as an application, costs a tenth of an empty Python.
So does reading the zip's directory, which is why the start must stay its first member.
"""
