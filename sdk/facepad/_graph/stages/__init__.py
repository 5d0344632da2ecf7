"""The plugin interfaces, recipes, the registry and pinned weights."""
