"""Learns thresholds from defect history: mining, calibration, training, evaluation, export."""
