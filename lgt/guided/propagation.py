"""Belief propagation over failed pools, which is exact if they form no loop."""

from itertools import pairwise

import numpy as np

from lgt.arrays import Floats, cuts_of
from lgt.guided.log import Failures
from lgt.search.splitting import TINY

# Overlapping pools take turns and short steps. Updated all at once, they oscillate.
SWEEPS, TURNS, STRIDE = 5, 12, 0.7
MOST_UPDATES = 700_000  # in one call, even if a wrong prior has made nearly every pool fail


class Messages:
    """What each failed pool adds to each member's log odds of being an exception."""

    def __init__(self, failures: Failures) -> None:
        self.failures = failures
        self.suspects, self.slot = np.unique(failures.members, return_inverse=True)
        # Where each member's claimed label lies, in a K × suspects array.
        self.place = failures.spread(failures.claims) * len(self.suspects) + self.slot
        self._sent = np.zeros(len(self.slot))

    def likelihood(self, before: Floats, sweeps: int = SWEEPS) -> Floats:
        """Of each suspect's labels, given all their K × suspects probabilities `before` failing."""
        sizes, place, sent = self.failures.sizes, self.place, self._sent
        fits, cuts = np.clip(before.ravel(), TINY, 1 - TINY), cuts_of(sizes)
        odds = np.log((1 - fits) / fits) + np.bincount(place, sent, len(fits))
        overlap = len(self.suspects) < len(place)
        sweeps = min(sweeps, 1 + MOST_UPDATES // len(place)) if overlap else 1
        turns, stride = (TURNS, STRIDE) if overlap else (1, 1.0)
        edges = np.unique(np.arange(turns + 1) * len(sizes) // turns)
        for _ in range(sweeps):
            for a, b in pairwise(edges):
                part = slice(cuts[a], cuts[b])
                # As far as its other pools know, a member fits with probability exp(-mass).
                mass = np.log1p(np.exp(np.minimum(odds[place[part]] - sent[part], 25)))
                total = np.repeat(np.add.reduceat(mass, cuts[a:b] - cuts[a]), sizes[a:b])
                excused = -np.expm1(-np.maximum(total - mass, TINY**2))
                step = stride * (-np.log(excused) - sent[part])
                sent[part] += step
                np.add.at(odds, place[part], step)
        return np.exp(-np.minimum(np.bincount(place, sent, len(fits)), 50)).reshape(before.shape)
