"""J on a grid, and its colours and contours."""
