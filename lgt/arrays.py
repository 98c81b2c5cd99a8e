"""Array types, and index arithmetic on runs of consecutive positions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


def cuts_of(sizes: ArrayLike) -> Ints:
    """The edges of consecutive runs with these sizes: [2, 3] gives [0, 2, 5]."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.intp)])


def spans(starts: Ints, stops: Ints) -> Ints:
    """The ranges starts[i]:stops[i], one after another."""
    sizes = stops - starts
    cuts = cuts_of(sizes)
    return np.arange(cuts[-1]) + np.repeat(starts - cuts[:-1], sizes)


def matches(rows: Ints, ordered: Ints) -> tuple[Ints, Ints]:
    """The positions of the rows that a sorted array holds, and their positions in it."""
    if not len(ordered):
        return ordered, ordered
    place = ordered.searchsorted(rows).clip(max=len(ordered) - 1)
    found = np.flatnonzero(ordered[place] == rows)
    return found, place[found]
