"""The conformance corpus, and the Python that loads it. README.md here describes the format."""
