"""One frame: locating the face, its quality, its score and matching."""
