"""A belief about where the faces of a threshold, an interval or a rectangle lie."""

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.models.base import two_sided
from lgt.guided.models.rule import Rule
from lgt.hypotheses import HypothesisClass, Threshold

CHAINS, SWEEPS = 48, 3
MAX_NEGATIVES = 256  # the nearest ones, which are those that bind


class Box(Rule):
    """Boxes: the version space while the labels allow one, and then the class's ERM.

    An item is inside if its rank along each face's outward direction is below the face's own.
    A face lies anywhere past the last positive (`inner`), short of letting a negative in.
    """

    def __init__(self, X: Floats, hypotheses: HypothesisClass, rng: np.random.Generator) -> None:
        super().__init__(X, hypotheses)
        self.rng, self.refit_after = rng, 0.0
        self.ranks = np.array([np.unique(x, return_inverse=True)[1] for x in X.T], dtype=np.int32)
        self.top = self.ranks.max(axis=1, keepdims=True)
        self.one_sided = isinstance(hypotheses, Threshold)
        self.negatives = self._outward(np.arange(0))
        self.dimension = len(self.negatives) + 1
        self.inner = np.full(len(self.negatives), -1)
        # Room past the last item, for a face that cuts nothing off.
        self.far = np.resize(self.top, len(self.inner)) * 1.1 + 1
        self.outer = self.far[:, None]  # faces × chains
        self.seen = 0

    def _outward(self, rows: Ints) -> Ints:
        ranks = self.ranks.take(rows, axis=1)
        return self.top - ranks if self.one_sided else np.vstack([self.top - ranks, ranks])

    def fit(self, rows: Ints, labels: Ints) -> None:
        new, self.seen = slice(self.seen, None), len(rows)
        if self.erm is None and self._restrict(self._outward(rows[new]), labels[new] == 1):
            return
        self.refit_after = Rule.refit_after
        super().fit(rows, labels)

    def _restrict(self, u: Ints, positive: np.ndarray) -> bool:
        """Take new labels in. False if no box fits them all."""
        self.inner = np.maximum(self.inner, u[:, positive].max(axis=1, initial=-1))
        self.negatives = np.hstack([self.negatives, u[:, ~positive]])
        if self._unanchored():
            return True
        beyond = self.negatives > self.inner[:, None]
        faces = beyond.sum(axis=0)
        if not faces.all():
            return False
        # A negative past one face alone bounds that face. The others may choose a face.
        bound = np.where(beyond & (faces == 1), self.negatives, np.inf).min(axis=1, initial=np.inf)
        bound = np.minimum(bound, self.far)
        reach = ((self.negatives - self.inner[:, None]) / (bound - self.inner)[:, None]).max(axis=0)
        self.negatives, reach = self.negatives[:, reach <= 1], reach[reach <= 1]
        self._sample(self.negatives[:, np.argsort(reach)[:MAX_NEGATIVES]], bound)
        return True

    def _unanchored(self) -> bool:
        return not self.one_sided and self.inner[0] < 0

    def _sample(self, negatives: Ints, bound: Floats) -> None:
        """Gibbs sampling: each face in turn moves freely, up to the first negative in its way."""
        cut_off = np.repeat((negatives > self.inner[:, None])[:, None], CHAINS, axis=1)
        count = cut_off.sum(axis=0)
        self.outer = np.empty((len(bound), CHAINS))
        for f in np.concatenate([self.rng.permutation(len(bound)) for _ in range(SWEEPS)]):
            count -= cut_off[f]
            self.outer[f] = np.where(count == 0, negatives[f], bound[f]).min(1, initial=bound[f])
            face = self.rng.uniform(self.inner[f], self.outer[f])
            cut_off[f] = negatives[f] > face[:, None]
            count += cut_off[f]

    def scores(self, rows: Ints) -> Floats:
        if self.erm is not None:
            return super().scores(rows)
        if self._unanchored():
            return two_sided(np.full(len(rows), -np.log(2 * self.seen + 1)))
        inside = np.ones(len(rows))
        for u, inner, outer in zip(self._outward(rows), self.inner, self.outer, strict=True):
            # The chance that the face lies past u: a mean of ramps, one per chain.
            knots = np.unique(np.append(outer, inner))
            past = np.maximum(outer - knots[:, None], 0) / (outer - inner)
            inside *= np.interp(u, knots, past.mean(axis=1))
        return two_sided(np.log((inside + 1e-12) / (1 - inside + 1e-12)))
