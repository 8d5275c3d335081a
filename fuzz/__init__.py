"""Fuzz targets. Each has `check(data)`, which raises on a fault, and `SEEDS`."""
