"""A hook as a process: its streams, its deadline, its ending, its trace, and the children that it starts."""
