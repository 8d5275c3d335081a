"""Making the agents' settings agree with hookonce.toml. docs/formats.md has what is stored."""
