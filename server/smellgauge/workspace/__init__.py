"""Finds projects, their settings and their source files."""
