"""The search for the lowest J that works on any objective."""
