"""Trains and evaluates the detectors that are learned from labelled smells."""
