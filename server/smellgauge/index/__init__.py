"""Resolves names across files, and computes the metrics that depend on them."""
