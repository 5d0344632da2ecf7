"""Enrolled people. docs/matching.md is the guide."""
