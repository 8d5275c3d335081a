"""The bridges. Those in Python run in an agent's own interpreter, so they import only the standard library, the
agent and, relatively, each other."""
