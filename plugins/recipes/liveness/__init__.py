"""How padnet and the head on DINOv2 are made. docs/model-card.md gives the method."""
