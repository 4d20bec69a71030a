"""Loads and runs ONNX models."""
