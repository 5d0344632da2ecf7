"""UHDB11, a benchmark of 3D-2D face recognition. docs/uhdb11.md is the guide."""
