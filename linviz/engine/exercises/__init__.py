"""Exercises: what is kept from the student, whether the task is solved, and a class's files as a table."""
