"""The analysis pipeline. `Analyzer` is its entry point."""
