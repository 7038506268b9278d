"""The manual's mathematics in plain numpy, for tests to hold pictures against. Nothing here calls linviz."""

from dataclasses import dataclass

import numpy as np

from tests.helpers import DEFINITIONS


@dataclass
class Fit:
    """A linear model on these rows, with the mean reduction. Thetas lie along the last axis, the bias last."""

    X: np.ndarray
    y: np.ndarray
    loss: str = "squared"
    lam: float = 0.0
    penalty: str = "l2"

    @property
    def terms(self):
        return np.column_stack([self.X, np.ones(len(self.X))])

    def scores(self, thetas):
        return np.asarray(thetas) @ self.terms.T

    def data_term(self, thetas):
        return DEFINITIONS[self.loss](self.scores(thetas), self.y).mean(axis=-1)

    def penalty_term(self, thetas):
        weights = np.asarray(thetas)[..., :-1]
        return self.lam / len(self.y) * (weights**2 / 2 if self.penalty == "l2" else np.abs(weights)).sum(axis=-1)

    def J(self, thetas):
        return self.data_term(thetas) + self.penalty_term(thetas)

    def gradient(self, theta):
        return slope(self.J, theta)

    def descent(self, start, eta, steps):
        path = [np.array(start, dtype=float)]
        for _ in range(steps):
            path.append(path[-1] - eta * self.gradient(path[-1]))
        return np.array(path)

    @property
    def hessian(self):
        """Of the squared loss with the l2 penalty."""
        ridge = np.diag([*[self.lam] * (self.terms.shape[1] - 1), 0])
        return (2 * self.terms.T @ self.terms + ridge) / len(self.y)

    @property
    def optimum(self):
        """Of the squared loss with the l2 penalty."""
        return np.linalg.solve(self.hessian, 2 * self.terms.T @ self.y / len(self.y))

    def wrong(self, theta, threshold=0.5):
        return (sigmoid(self.scores(theta)) >= threshold) != (self.y > 0)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def slope(function, point):
    nudges = 1e-5 * np.eye(len(point))
    return (function(point + nudges) - function(point - nudges)) / 2e-5


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def in_order(points):
    """For comparing two sets of points."""
    return points[np.lexsort(np.round(points, 6).T[::-1])]


def grid_in(box, count=9):
    """Points spread over the inside of (left, right, bottom, top)."""
    across, up = (np.linspace(low, high, count + 2)[1:-1] for low, high in (box[:2], box[2:]))
    return np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)


def in_box(box, points):
    return ((points > box[::2]) & (points < box[1::2])).all(axis=1)


def enclosed(outlines, points):
    """Whether a ray to the right from each point crosses the closed outlines an odd number of times."""
    (x, y), crossings = points.T[..., None], np.zeros(len(points), dtype=int)
    for outline in outlines:
        (x1, y1), (x2, y2) = outline.T, np.roll(outline, 1, axis=0).T
        left_of_edge = ((x2 - x1) * (y - y1) - (x - x1) * (y2 - y1)) * (y2 - y1) > 0
        crossings += (((y1 > y) != (y2 > y)) & left_of_edge).sum(axis=1)
    return crossings % 2 == 1


def correlated(features, rows=40, seed=1):
    """X and y whose bowl is long and slanted, so that descent bends on its way."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features)) * np.linspace(1.6, 0.6, features) + 0.5 * rng.normal(size=(rows, 1)) + 0.4
    return X, X @ np.linspace(1.5, -2, features) + 1 + 0.7 * rng.normal(size=rows)
