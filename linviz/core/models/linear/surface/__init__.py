"""Surfaces of linear objectives, each by the fastest method that the loss allows."""
