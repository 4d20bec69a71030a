"""Detectors trained on reviewers' labels. Imported only when one is selected."""
