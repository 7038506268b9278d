"""Methods that follow the gradient."""
