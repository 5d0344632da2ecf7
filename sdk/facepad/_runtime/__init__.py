"""Runs model files."""
