"""Parses the command line and dispatches to the pipelines."""
