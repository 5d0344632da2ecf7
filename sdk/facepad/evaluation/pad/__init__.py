"""Evaluates presentation attack detection."""
