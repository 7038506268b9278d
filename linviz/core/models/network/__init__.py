"""A small network: the linear model on features that are learned."""
