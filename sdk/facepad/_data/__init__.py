"""Labelled captures: manifests, clips, folds and the cached parallel runner."""
