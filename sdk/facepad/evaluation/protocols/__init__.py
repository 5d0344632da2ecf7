"""Public data sets: their files, their folds, and simulated sets in their shape."""
