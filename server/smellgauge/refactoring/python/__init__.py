"""Python's binding rules and edits. They use CPython's own parser, and never run the code."""
