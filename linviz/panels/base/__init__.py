"""What panels and overlays share."""
