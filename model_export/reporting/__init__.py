"""Renders scores as terminal tables and as the HTML model card."""
