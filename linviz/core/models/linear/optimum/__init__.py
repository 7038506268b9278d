"""Exact optima of linear objectives."""
