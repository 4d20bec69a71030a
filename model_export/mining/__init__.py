"""Turns git history into measured code, labelled by whether a fix later changed it."""
