"""Decision trees: the model, its neighbours, and the best tree."""
