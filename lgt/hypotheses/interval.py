"""Intervals of one feature."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.hypotheses.base import HypothesisClass, Labellings, subsets
from lgt.hypotheses.line import Box, best_interval, require_one_feature, sorted_sums
from lgt.queries import Kind
from lgt.sieve import Sieve, equal_pairs


@dataclass(frozen=True)
class Interval(HypothesisClass):
    """The rules a ≤ x ≤ b. The ERM is exact on any labels."""

    def erm(self, X: Floats, y: Ints) -> Box:
        require_one_feature(self, X.shape[1])
        a, b = best_interval(X[:, 0], y)
        return Box(np.array([a]), np.array([b]))

    def vc_dimension(self, dim: int) -> int:
        require_one_feature(self, dim)
        return 2

    def labellings(self, n: int, dim: int) -> Labellings:
        return Labellings(math.log2(subsets(n, 2)), exact=True)

    def search_steps(self, n: int, dim: int, kind: Kind) -> float:
        return 2 * n

    def search(self, X: Floats, sieve: Sieve) -> Iterator[Ints]:
        """Look for two prefix sums that differ by the target."""
        order, cuts, sums = sorted_sums(X[:, 0], sieve)
        sieve.examined += math.comb(len(cuts), 2)
        later = np.arange(len(cuts)) + 1
        for a, b in equal_pairs(sieve.plus(sums, sieve.target), sums, later):
            yield order[cuts[a] : cuts[b]]
