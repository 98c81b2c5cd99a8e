"""Thresholds on one feature."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.hypotheses.base import HypothesisClass, Labellings
from lgt.hypotheses.line import Box, best_threshold, require_one_feature, sorted_sums
from lgt.queries import Kind
from lgt.sieve import Sieve


@dataclass(frozen=True)
class Threshold(HypothesisClass):
    """The rules x ≥ t. The ERM is exact on any labels."""

    def erm(self, X: Floats, y: Ints) -> Box:
        require_one_feature(self, X.shape[1])
        return Box(np.array([best_threshold(X[:, 0], y)]), np.array([np.inf]))

    def vc_dimension(self, dim: int) -> int:
        require_one_feature(self, dim)
        return 1

    def labellings(self, n: int, dim: int) -> Labellings:
        return Labellings(math.log2(n + 1), exact=True)

    def search_steps(self, n: int, dim: int, kind: Kind) -> float:
        return n

    def search(self, X: Floats, sieve: Sieve) -> Iterator[Ints]:
        order, cuts, sums = sorted_sums(X[:, 0], sieve)
        sieve.examined += len(cuts) - 1
        for cut in cuts[:-1][sieve.minus(sums[-1], sums[:-1]) == sieve.target]:
            yield order[cut:]
