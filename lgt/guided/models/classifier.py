"""A scikit-learn classifier as a model."""

from typing import Any

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.log import Failures
from lgt.guided.models.base import SURE, Forecaster, Lesson
from lgt.learning.model import Model


class Classifier(Forecaster):
    """It learns from up to `max_rows` labels. `floor` is the least probability it can resolve."""

    def __init__(
        self,
        model: Model,
        surprise: Floats,
        rng: np.random.Generator,
        refit_after: float = 0.15,
        max_rows: int = 100_000,
        floor: float = 1e-4,
    ) -> None:
        self.model, self.surprise, self.rng, n = model, surprise, rng, len(surprise)
        self.refit_after, self.max_rows, self.floor = refit_after, max_rows, floor
        self.fitted: Any = model.classifier if model.frozen else None
        # Predictions are slow, so each is kept until the next fit.
        self.cache = np.zeros((model.K, n), dtype=np.float32)
        self.stale = np.full(n, model.frozen)

    def fit(self, rows: Ints, labels: Ints) -> None:
        if self.model.frozen:
            return
        if len(rows) > self.max_rows:
            # A random sample, but with the labels that came as the greatest surprise.
            order = self.rng.permutation(len(rows))
            telling = np.argsort(-self.surprise[rows[order]], kind="stable")[: self.max_rows // 10]
            kept = np.append(order[telling], np.delete(order, telling))[: self.max_rows]
            rows, labels = rows[kept], labels[kept]
        self.fitted = self.model.fit(rows, labels, self.rng)
        self.stale[:] = self.fitted is not None

    def study(self, proved: Lesson, drawn: Lesson, failures: Failures) -> None:
        self.fit(*map(np.append, proved, drawn))

    def left_out(self, rows: Ints, other: Forecaster) -> Floats:
        # It has their drawn labels by heart, so until the next fit the other's scores stand.
        self.cache[:, rows], self.stale[rows] = other.scores(rows), False
        return self.cache[:, rows]

    def scores(self, rows: Ints) -> Floats:
        if len(stale := rows[self.stale[rows]]):
            self.cache[:, stale], self.stale[stale] = 0, False  # a failure is not tried again
            scores = self.model.scores(self.fitted, self.model.rows(stale), self.floor)
            self.cache[:, stale] = scores.clip(-SURE, SURE)
        return self.cache[:, rows]
