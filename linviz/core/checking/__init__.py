"""Comparing a student's own path, loss or gradient with the true one, and naming the mistake."""
