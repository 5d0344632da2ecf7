"""The options and output helpers of the `facepad` program, for its own commands and a plugin's."""
