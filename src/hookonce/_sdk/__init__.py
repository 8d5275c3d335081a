"""The Python SDK without its process: the event, the answers and the payload."""
