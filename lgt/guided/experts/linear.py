"""Halfspaces as an expert."""

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.experts.base import SURE, Expert, two_sided
from lgt.guided.experts.gaussians import NoisyLogistic, VersionSpace
from lgt.learning.scaling import middle_and_span, standard

MAX_ROWS = 100_000  # more labels than this hardly move the noisy model


class Linear(Expert):
    """One class against the rest: the version space while there is one, then a noisy model."""

    def __init__(self, X: Floats, K: int) -> None:
        self.X, self.K = X, K
        self.centre, span = middle_and_span(X)
        self.unit = span / 4.65  # a normal feature gets unit variance
        self.D = X.shape[1] + 1
        self.beliefs: dict[int, VersionSpace | NoisyLogistic] = {
            label: VersionSpace(self.D) for label in (range(K) if K > 2 else [1])
        }
        self.seen = self.seen_by_noisy = 0

    def _standard(self, rows: Ints) -> Floats:
        """D × len(rows): standardised features, and a one for the offset."""
        Z = np.empty((self.D, len(rows)))
        standard(self.X.take(rows, axis=0).T, self.centre[:, None], self.unit[:, None], out=Z[:-1])
        Z[-1] = 1
        return Z

    def fit(self, rows: Ints, labels: Ints) -> None:
        def signed(part: slice, label: int) -> Floats:
            return self._standard(rows[part]) * np.where(labels[part] == label, 1, -1)

        new, self.seen = slice(self.seen, None), len(rows)
        # A noisy model is slow to fit, so it waits while others still learn from every answer.
        due = self.patience > 0 or len(rows) > 1.1 * self.seen_by_noisy
        for label, belief in self.beliefs.items():
            if isinstance(belief, VersionSpace):
                if belief.restrict(signed(new, label)):
                    continue
                self.beliefs[label] = belief = NoisyLogistic(self.D)
            elif not due:
                continue
            belief.fit(signed(slice(MAX_ROWS), label))
            self.seen_by_noisy = len(rows)
        if not any(isinstance(belief, VersionSpace) for belief in self.beliefs.values()):
            self.patience = 0.05 * (self.K - 1)

    def scores(self, rows: Ints) -> Floats:
        odds = np.empty((len(self.beliefs), len(rows)))
        for start in range(0, len(rows), 4096):  # small chunks stay in the processor's cache
            Z = self._standard(rows[start : start + 4096])
            odds[:, start : start + 4096] = [belief.log_odds(Z) for belief in self.beliefs.values()]
        return two_sided(odds[0]) if self.K == 2 else -np.logaddexp(0, np.minimum(-odds, SURE))
