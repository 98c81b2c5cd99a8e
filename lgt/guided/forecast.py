"""Chances for every item from a fair sample of labels, with no record of earlier fits."""

from itertools import pairwise

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.evidence import UNKNOWN
from lgt.guided.panel import Panel
from lgt.guided.stack import Guesses
from lgt.learners import Learner
from lgt.method import Task


class Forecaster:
    """A `Forecast`: a panel of experts, weighed on labels that they had not yet been fitted to."""

    def __init__(self, task: Task, learner: Learner = None, prior: Floats | None = None) -> None:
        self.task, self.learner, self.prior = task, learner, prior
        self.informed = prior is not None
        self._last: tuple[Ints, Floats] | None = None

    def __call__(self, labels: Ints) -> Floats:
        if self._last is None or not np.array_equal(labels, self._last[0]):
            self._last = labels.copy(), self._chances(labels)
        return self._last[1]

    def _chances(self, labels: Ints) -> Floats:
        n, K = self.task.n, self.task.K
        rows = self.task.rng.permutation(np.flatnonzero(labels != UNKNOWN))
        y, m = labels[rows], len(rows)
        if not m:
            return np.full((n, K), 1 / K) if self.prior is None else self.prior
        panel = Panel(self.task, self.learner, self.prior)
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
        yes = np.ones((K, len(held)), dtype=bool)
        guesses = Guesses(np.concatenate(scores, axis=2), yes, held, yes[0], np.ones(len(held)))
        panel.stack.fit(guesses, steps=30)
        return panel.chances(np.arange(n)).T
