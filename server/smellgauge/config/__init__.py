"""Loads, validates and edits settings and rule files."""
