"""The function J that optimizers minimize and model space shows."""
