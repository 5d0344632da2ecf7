"""One verdict from many frames."""
