"""Uncertainty sampling (Lewis and Gale 1994): the active learner's baseline."""

import math
from dataclasses import dataclass, field

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.method import Method, Recovery, Task
from lgt.queries import KINDS, Kind, Plan
from lgt.search.simple import Individual

RIDGE = 1e-8  # next to none, which was best on clean halfspaces
MAX_FITTED = 20_000  # labels in one fit


@dataclass(frozen=True, eq=False)
class UncertaintySampling(Method):
    """Ask the item nearest the boundary of a logistic regression, refit, and go on.

    It cannot know when it is done. So `truth`, the hidden labels, stops it at the first query
    after which its guesses are all right, and serves for nothing else.
    """

    truth: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))

    @property
    def oracles(self) -> tuple[Kind, ...]:
        return KINDS

    def plan(self, task: Task) -> Plan[Recovery]:
        n, d = task.n, task.X.shape[1] + 1
        V = np.ones((d, n), dtype=np.float32)
        V[1:] = ((task.X - task.X.mean(axis=0)) / (task.X.std(axis=0) + 1e-300)).T
        asked, answers = np.zeros(0, dtype=int), np.zeros(0, dtype=int)
        w = task.rng.normal(size=d)
        while True:
            score = w.astype(np.float32) @ V
            guess, distance = score > 0, np.abs(score)
            guess[asked], distance[asked] = answers, np.inf
            wrong = guess != self.truth
            if not wrong.any():
                return Recovery(guess.view(np.int8), "unproved")

            # A clean halfspace is done within about d log₂ n labels. Past those, the batches
            # grow by a quarter, for noisy labels would otherwise take n refits.
            size = min(1 + max(0, len(asked) - round(d * math.log2(n))) // 4, n - len(asked))
            batch = np.argpartition(distance, size - 1)[:size] if size > 1 else [distance.argmin()]
            batch = np.take(batch, distance[batch].argsort())
            if (met := np.flatnonzero(wrong[batch])).size == np.count_nonzero(wrong):
                batch = batch[: met[-1] + 1]  # the truth may stop it inside a batch
                guess[batch] = yield from Individual().find(task, batch, 0, None)
                return Recovery(guess.view(np.int8), "unproved")

            answers = np.append(answers, (yield from Individual().find(task, batch, 0, None)))
            asked = np.append(asked, batch)
            some = slice(None, None, 1 + len(asked) // MAX_FITTED)
            w = fit_logistic(V[:, asked[some]] * (2.0 * answers[some] - 1), w)


def fit_logistic(signed: Floats, w: Floats) -> Floats:
    """Newton's method from w, on columns ±(1, x). One call to scikit-learn takes ten of these."""

    def loss(w: Floats) -> float:
        return np.logaddexp(0, -w @ signed).sum() + RIDGE * w @ w / 2

    now = loss(w)
    for _ in range(100):
        miss = np.exp(-np.logaddexp(0, w @ signed))
        descent = signed @ miss - RIDGE * w
        curvature = (signed * (miss * (1 - miss))) @ signed.T + RIDGE * np.eye(len(w))
        step = np.linalg.solve(curvature, descent)
        if step @ descent < 1e-3 * now:
            break
        while (then := loss(w + step)) > now:
            step /= 2
        w, now = w + step, then
    return w
