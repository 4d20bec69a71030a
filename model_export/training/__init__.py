"""Trains Thresholds Generators in torch."""
