"""Feature space: the data, with the models on it."""
