"""The linear model, with the fast surfaces and exact optima that it allows."""
