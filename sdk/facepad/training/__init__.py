"""Labelled captures, and fitting and calibrating a model on them."""
