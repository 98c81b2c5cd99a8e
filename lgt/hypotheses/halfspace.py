"""Affine halfspaces in any dimension."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.hypotheses.base import HypothesisClass, Labellings, subsets
from lgt.hypotheses.planes import Frame, Plane, fit_flips, separate
from lgt.hypotheses.threshold import Threshold
from lgt.queries import Kind
from lgt.sieve import Sieve

SWEEP_BLOCK = 50_000  # pairs of items swept at once


@dataclass(frozen=True)
class Halfspace(HypothesisClass):
    """The rules w·x + b ≥ 0.

    The ERM is a plane of widest margin. If no plane fits the labels, it is a surrogate: logistic
    regression that allows for flipped labels, with the offset that makes the fewest errors.
    """

    def erm(self, X: Floats, y: Ints) -> Plane:
        if y.all() or not y.any():
            return Plane(np.zeros(X.shape[1]), np.zeros(X.shape[1]), 1.0 if y.any() else -1.0)
        frame = Frame.of(X)
        return separate(X, y, frame) or fit_flips(X, y, frame)

    def vc_dimension(self, dim: int) -> int:
        return dim + 1

    def labellings(self, n: int, dim: int) -> Labellings:
        """Cover's count."""
        return Labellings(math.log2(2 * subsets(n - 1, dim)) if n else 0.0, exact=True)

    def search_steps(self, n: int, dim: int, kind: Kind) -> float:
        return {1: 2 * n, 2: n**2}.get(dim, math.inf)

    def search(self, X: Floats, sieve: Sieve) -> Iterator[Ints]:
        if X.shape[1] == 1:
            yield from Threshold().search(X, sieve)
            yield from (found for found in Threshold().search(-X, sieve) if len(found) < len(X))
            sieve.examined -= bool(len(X))  # both have the labelling with no negatives
        elif len(X):
            sieve.examined += 1
            yield np.arange(len(X))
            pivots = np.unique(X, axis=0)
            for block in np.array_split(pivots, len(pivots) * len(X) // SWEEP_BLOCK + 1):
                yield from _sweep(X, block, sieve)


def _sweep(X: Floats, pivots: Floats, sieve: Sieve) -> Iterator[Ints]:
    """Turn a line about each pivot, which is positive, with the items on either side of it.

    Any separating line can slide until it meets a positive, so this misses no labelling.
    Slopes order the turn, for unlike angles they are exactly equal for collinear items.
    """
    dx, dy = X[:, 0] - pivots[:, :1], X[:, 1] - pivots[:, 1:]
    upright = dx == 0
    on_pivot = upright & (dy == 0)
    with np.errstate(over="ignore"):
        slope = np.divide(dy, dx, out=np.full(dx.shape, np.inf), where=~upright)
    slope[on_pivot] = np.nan  # sorts last
    order = np.argsort(slope, axis=1)
    slope = np.take_along_axis(slope, order, axis=1)
    stops = (slope[:, :-1] != slope[:, 1:]) & ~np.isnan(slope[:, :-1])

    # The line starts upright. An item changes sides as the line's slope passes its own.
    starts_above = (dx > 0) | (upright & (dy > 0))
    change = np.where(starts_above, sieve.minus(np.uint64(0), sieve.keys), sieve.keys)
    change = sieve.plus.accumulate(np.take_along_axis(change, order[:, :-1], axis=1), axis=1)
    # Each stop has two sides, but a labelling begins only on the side that an item just left.
    sieve.examined += int(stops.sum())
    for side, move in ((starts_above, sieve.plus), (~starts_above, sieve.minus)):
        side = side | on_pivot
        at_start = sieve.plus.reduce(sieve.keys * side, axis=1, keepdims=True)
        for pivot, stop in np.argwhere(stops & (move(at_start, change) == sieve.target)):
            positive = side[pivot].copy()
            positive[order[pivot, : stop + 1]] ^= True
            yield np.flatnonzero(positive)
