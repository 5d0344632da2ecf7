"""Makes a model file ready for a platform."""
