"""Judges a session again on a server, from the evidence that a device sends."""
