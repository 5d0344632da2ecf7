"""OULU-NPU (Boulkenafet et al., FG 2017): its protocols, its files, and the tables of its paper."""
