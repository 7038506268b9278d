"""What can be laid over the panels: one class in one file each."""
