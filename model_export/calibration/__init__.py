"""Thresholds from statistics alone: one number for each metric."""
