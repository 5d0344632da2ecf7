"""Evaluates face matching on any gallery and probes."""
