"""The Thresholds Generator, the risk classifier and the calibrated limits."""
