"""Every labelling of a few items by each class, from the classes' definitions alone."""

import itertools
from fractions import Fraction

import numpy as np

from lgt.hypotheses import Halfspace, Interval, Rectangle, Sparse, Threshold

CLASSES = [
    (Threshold(), 1),
    (Interval(), 1),
    (Rectangle(), 1),
    (Rectangle(), 2),
    (Halfspace(), 1),
    (Halfspace(), 2),
    (Sparse(1), 1),
    (Sparse(3), 1),
    (Sparse(4), 2),
]


def small_features(rng, n, dim):
    """Whole numbers, from a grid that is often so small that items tie or line up."""
    return rng.integers(rng.choice([2, 3, 5, 1000]), size=(n, dim)).astype(float)


def all_labellings(hypotheses, X):
    if isinstance(hypotheses, Halfspace):
        return _by_halfplanes(np.column_stack([X, np.zeros(len(X))])[:, :2])
    everything = itertools.product((0, 1), repeat=len(X))
    return [y for y in everything if _fits(hypotheses, X, np.array(y, dtype=bool))]


def _fits(hypotheses, X, y):
    if isinstance(hypotheses, Sparse) or not y.any():
        return y.sum() <= getattr(hypotheses, "k", 0)
    top = np.inf if isinstance(hypotheses, Threshold) else X[y].max(axis=0)
    return not ((X[~y] >= X[y].min(axis=0)) & (X[~y] <= top)).all(axis=1).any()


def _by_halfplanes(X):
    """Cut the order along (1, t), for a t in each range over which that order stays the same."""
    points = [(Fraction(a), Fraction(b)) for a, b in X.tolist()]
    pairs = itertools.combinations(points, 2)
    swaps = sorted({(c - a) / (b - d) for (a, b), (c, d) in pairs if b != d}) or [0]
    found = {(0,) * len(X), (1,) * len(X)}
    for low, high in itertools.pairwise([swaps[0] - 1, *swaps, swaps[-1] + 1]):
        heights = [a + b * Fraction(low + high, 2) for a, b in points]
        for cut in heights:
            found.add(tuple(int(height >= cut) for height in heights))
            found.add(tuple(int(height < cut) for height in heights))
    return sorted(found)
