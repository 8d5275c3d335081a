"""The Python SDK without its process: the event, the answers, the payload and JSON text."""
