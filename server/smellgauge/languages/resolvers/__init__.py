"""Resolves load-time imports to the files of a project. Imports no grammar."""
