"""Code smells, checked against thresholds learned from defect history."""

__version__ = "0.1.0"
