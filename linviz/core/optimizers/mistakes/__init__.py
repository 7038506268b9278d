"""Methods that correct one misclassified row at a time."""
