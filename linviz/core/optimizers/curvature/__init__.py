"""Methods that use second derivatives, or estimate them."""
