"""Chances for every item from a fair sample of labels, with no record of earlier fits."""

from itertools import pairwise

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.evidence import UNKNOWN
from lgt.guided.panel import Panel
from lgt.guided.stack import Guesses
from lgt.hypotheses import HypothesisClass
from lgt.learning.model import Model
from lgt.method import Task
from lgt.seeds import stream


class Forecaster:
    """A `Forecast`: a panel of experts, weighed on labels that they had not yet been fitted to."""

    def __init__(
        self,
        task: Task,
        learner: HypothesisClass | Model | None,
        prior: Floats | None,
        informed: bool,
    ) -> None:
        self.task, self.learner, self.prior, self.informed = task, learner, prior, informed
        self._seed = int(task.rng.integers(2**63))
        self._labels: Ints | None = None

    def __call__(self, labels: Ints, rows: Ints | slice = slice(None)) -> Floats:
        n, K = self.task.n, self.task.K
        if self._labels is None or not np.array_equal(labels, self._labels):
            self._labels = labels.copy()
            # An item is scored when it is first asked for, which most never are before a refit.
            self._chances = np.full((n, K), 1 / K) if self.prior is None else self.prior.copy()
            self._stale = np.full(n, (labels != UNKNOWN).any())
            if self._stale.any():
                self._panel = self._fitted(labels)
        if self._stale[rows].any():
            wanted = np.zeros(n, dtype=bool)
            wanted[rows] = self._stale[rows]
            self._chances[wanted] = self._panel.chances(np.flatnonzero(wanted)).T
            self._stale[rows] = False
        return self._chances[rows]

    def panel(self, rng: np.random.Generator) -> Panel:
        """The experts, not yet fitted."""
        return Panel(self.task, self.learner, self.prior, rng)

    def _fitted(self, labels: Ints) -> Panel:
        # A fit depends on its labels alone, so that a look at the chances changes no later pool.
        known = np.flatnonzero(labels != UNKNOWN)
        rng = stream(self._seed, len(known))
        rows = rng.permutation(known)
        y, m = labels[rows], len(rows)
        panel = self.panel(rng)
        if not panel.learns:
            cuts = [0, m]
        elif m < 3000:
            cuts = [m // 3, 2 * m // 3, m]
        else:
            cuts = [3 * m // 4, m]
        scores = []
        for start, stop in pairwise(cuts):
            panel.fit(rows[:start], y[:start])
            scores.append(panel.scores(rows[start:stop]))
        panel.fit(rows, y)
        held = y[cuts[0] :]
        yes = np.ones((self.task.K, len(held)), dtype=bool)
        guesses = Guesses(np.concatenate(scores, axis=2), yes, held, yes[0], np.ones(len(held)))
        panel.stack.fit(guesses, steps=30)
        return panel
