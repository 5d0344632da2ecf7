"""Reports on a pack that a device has run."""
