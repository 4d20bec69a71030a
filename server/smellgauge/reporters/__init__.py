"""Renders a report. One module for each output format."""
