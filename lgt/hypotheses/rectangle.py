"""Axis-aligned boxes in any dimension."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.hypotheses.base import HypothesisClass, Labellings, subsets
from lgt.hypotheses.interval import Interval
from lgt.hypotheses.line import Box, best_interval
from lgt.queries import Kind
from lgt.sieve import Sieve, equal_pairs

MAX_SWEEPS = 4  # over all the features, at one price
STRIDE = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio: its multiples spread well


@dataclass(frozen=True)
class Rectangle(HypothesisClass):
    """The rules a_j ≤ x_j ≤ b_j for every feature j.

    If no box fits the labels, the ERM is a surrogate: coordinate descent on the training
    error, each step of which is an exact interval fit.
    """

    def erm(self, X: Floats, y: Ints) -> Box:
        positives = X[y == 1]
        hull = Box(positives.min(axis=0, initial=np.inf), positives.max(axis=0, initial=-np.inf))
        if not len(positives):
            return hull
        if np.array_equal(hull(X), y):
            return _descend(X, y, hull, sweeps=1)  # this moves each face to the middle of its gap

        # A small box in noise is a minority of every slab, and plain descent would drop it.
        # So first seek where positives are denser than elsewhere, and only then count errors.
        everything = Box(np.full(X.shape[1], -np.inf), np.full(X.shape[1], np.inf))
        box, share = everything, y.mean()
        for _ in range(3):
            box = _descend(X, y, box, sweeps=2, price=share / (1 - share))
            inside = box(X) == 1
            share = np.mean([(y[side].sum() + 1) / (side.sum() + 2) for side in (inside, ~inside)])
        boxes = [_descend(X, y, start, MAX_SWEEPS) for start in (box, everything)]
        return min(boxes, key=lambda box: np.count_nonzero(box(X) != y))

    def vc_dimension(self, dim: int) -> int:
        return 2 * dim

    def labellings(self, n: int, dim: int) -> Labellings:
        """Sauer's bound. Beyond one feature, the true number depends on where the items lie."""
        return Labellings(math.log2(subsets(n, 2 * dim)), exact=dim == 1)

    def search_steps(self, n: int, dim: int, kind: Kind) -> float:
        return {1: Interval().search_steps(n, 1, kind), 2: n**3 / 6}.get(dim, math.inf)

    def search(self, X: Floats, sieve: Sieve) -> Iterator[Ints]:
        """Search each slab of columns as intervals, for boxes with an item on every side."""
        if X.shape[1] == 1:
            yield from Interval().search(X, sieve)
            return
        column, row = (np.unique(x, return_inverse=True)[1] for x in X.T)
        width, height = column.max(initial=-1) + 1, row.max(initial=-1) + 1
        cells = np.zeros((height, width), dtype=np.uint64)
        sieve.plus.at(cells, (row, column), sieve.keys)
        sums = sieve.prefix(sieve.prefix(cells).T)
        filled = np.zeros((width, height), dtype=bool)
        filled[column, row] = True
        # The first filled row of each column, from each row up.
        reach = np.where(filled, np.arange(height), height)
        reach = np.minimum.accumulate(reach[:, ::-1], axis=1)[:, ::-1]

        for left in range(width):
            # Slab s spans columns left … left + s. Any filled row of it is a bottom or a top.
            edges = np.logical_or.accumulate(filled[left:])
            slab, level = edges.nonzero()
            below = sieve.minus(sums[left + 1 :], sums[left])
            rank = edges.cumsum().reshape(edges.shape)
            lowest_top = np.maximum(reach[left], reach[left:])[edges]
            bottoms = np.flatnonzero(lowest_top < height)
            s = slab[bottoms]
            first = rank[s, lowest_top[bottoms]] - 1
            sieve.examined += int((rank[s, -1] - first).sum())

            apart = slab.astype(np.uint64) * STRIDE  # so that only edges of one slab pair up
            wanted = sieve.plus(below[s, level[bottoms]], sieve.target) + apart[bottoms]
            for i, top in equal_pairs(wanted, below[:, 1:][edges] + apart, first):
                across = (left <= column) & (column <= left + s[i])
                yield np.flatnonzero(across & (level[bottoms[i]] <= row) & (row <= level[top]))


def _descend(X: Floats, y: Ints, start: Box, sweeps: int, price: float = 1) -> Box:
    """Refit each feature's interval in turn, to the items that the other features admit."""
    low, high = start.low.copy(), start.high.copy()
    outside = (X.T < low[:, None]) | (X.T > high[:, None])
    faults = outside.sum(axis=0, dtype=np.int32)
    for _ in range(sweeps):
        before = faults.copy()
        for j, x in enumerate(X.T):
            faults -= outside[j]
            admitted = np.flatnonzero(faults == 0)
            low[j], high[j] = best_interval(x[admitted], y[admitted], price)
            if low[j] > high[j]:
                return Box(low, high)
            outside[j] = (x < low[j]) | (x > high[j])
            faults += outside[j]
        if np.array_equal(before, faults):
            break
    return Box(low, high)
