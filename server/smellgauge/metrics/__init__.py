"""Text in, entities with metrics out. Knows nothing of rules, thresholds or the disk."""
