"""Computes findings from facts and settings. Performs no I/O."""
