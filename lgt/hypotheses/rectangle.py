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

SAMPLE = 10_000  # rows beyond which a noisy fit starts from a sample
STRIDE = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio: its multiples spread well


@dataclass(frozen=True)
class Rectangle(HypothesisClass):
    """The rules a_j ≤ x_j ≤ b_j for every feature j.

    If no box fits the labels, the ERM is a surrogate: coordinate descent on the training
    error, each step of which is an exact interval fit.
    """

    def erm(self, X: Floats, y: Ints) -> Box:
        X = np.asfortranarray(X)  # every step reads one feature
        positives = X[y == 1]
        hull = Box(positives.min(axis=0, initial=np.inf), positives.max(axis=0, initial=-np.inf))
        if not len(positives):
            return hull
        if np.array_equal(hull(X), y):
            return _descend(X, y, hull, sweeps=1)  # this moves each face to the middle of its gap
        return _fit_noisy(X, y)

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
            # Edges are numbered slab × height + row.
            edges = np.flatnonzero(np.logical_or.accumulate(filled[left:]))
            slab = edges // height
            # A box must reach an item in both of its outer columns.
            lowest_top = np.maximum(reach[left], reach[left:]).take(edges)
            bottoms = np.flatnonzero(lowest_top < height)
            s = slab[bottoms]
            first = edges.searchsorted(s * height + lowest_top[bottoms])
            sieve.examined += int((np.bincount(slab).cumsum()[s] - first).sum())

            below = sieve.minus(sums[left + 1 :], sums[left])  # one longer in each slab
            apart = slab.view(np.uint64) * STRIDE  # so that only edges of one slab pair up
            wanted = sieve.plus(below.take(edges[bottoms] + s), sieve.target) + apart[bottoms]
            for i, j in equal_pairs(wanted, below.take(edges + slab + 1) + apart, first):
                low, high = edges[bottoms[i]] % height, edges[j] % height
                across = (left <= column) & (column <= left + s[i])
                yield np.flatnonzero(across & (low <= row) & (row <= high))


def _fit_noisy(X: Floats, y: Ints) -> Box:
    if len(X) > SAMPLE:  # a box that a sample shows clearly only needs its faces adjusted
        box = _fit_noisy(X[::5], y[::5])
        if 100 < np.count_nonzero(box(X[::5])) < len(X[::5]) - 100:
            return _descend(X, y, box, sweeps=2)

    # A small box in noise is a minority of every slab, and plain descent would drop it.
    # So first seek where positives are denser than elsewhere, and only then count errors.
    everything = Box(np.full(X.shape[1], -np.inf), np.full(X.shape[1], np.inf))
    box, share = everything, _share(y)
    for _ in range(3):
        box = _descend(X, y, box, sweeps=2, price=share / (1 - share))
        inside = box(X) == 1
        share = (_share(y[inside]) + _share(y[~inside])) / 2
    boxes = [_descend(X, y, start, sweeps=4) for start in (box, everything)]
    return min(boxes, key=lambda box: np.count_nonzero(box(X) != y))


def _share(y: Ints) -> float:
    """The share of positives, kept off 0 and 1."""
    return (np.count_nonzero(y) + 1) / (len(y) + 2)


def _descend(X: Floats, y: Ints, start: Box, sweeps: int, price: float = 1) -> Box:
    """Refit each feature's interval in turn, to the items that the other features admit."""
    low, high = start.low.copy(), start.high.copy()
    outside = ((low > X) | (high < X)).T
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
