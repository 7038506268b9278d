"""What all of the core builds on: array types, errors, limits, settings, registries, text and jobs."""
