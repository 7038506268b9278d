"""Running optimizers on a problem, and judging where they end."""
