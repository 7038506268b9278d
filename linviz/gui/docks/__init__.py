"""What stands beside the figure: the controls, the explanations and the lesson editor."""
