"""The network that sees a covered face and shut eyes."""
