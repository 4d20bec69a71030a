"""Scores thresholds on code that they were not fitted to."""
