"""Trying a hook on each agent's payloads, with no agent. `hookonce check` and `hookonce.testing` share this."""
