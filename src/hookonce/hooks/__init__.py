"""Ready hooks. Each runs as `python -m hookonce.hooks.NAME`, and `hookonce install NAME` registers it."""
