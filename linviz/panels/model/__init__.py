"""Model space: J over the parameters, with the runs on it."""
