"""Compares findings with recorded metrics, so that only regressions fail."""
