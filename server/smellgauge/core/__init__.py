"""Data types and errors that every other package may import."""
