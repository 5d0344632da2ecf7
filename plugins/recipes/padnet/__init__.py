"""How padnet's weights are made."""
