"""The panels of a network: its diagram, and the data as its last hidden layer sees it."""
