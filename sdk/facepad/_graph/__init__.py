"""The pieces of the ONNX graph, and joining them into a model file."""
