"""Tensors, branches, loops and the sampler: what every graph is written with."""
