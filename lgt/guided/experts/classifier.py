"""A scikit-learn classifier as an expert."""

from typing import Any

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.experts.base import SURE, Expert
from lgt.learning.model import Model


class Classifier(Expert):
    """It learns from the first `max_rows` labels. `floor` is the least chance it can resolve."""

    def __init__(
        self,
        model: Model,
        n: int,
        rng: np.random.Generator,
        patience: float = 0.15,
        max_rows: int = 100_000,
        floor: float = 1e-4,
    ) -> None:
        self.model, self.rng = model, rng
        self.patience, self.max_rows, self.floor = patience, max_rows, floor
        self.fitted: Any = model.classifier if model.frozen else None
        self.final = model.frozen
        # Predictions are slow, so each is kept until the next fit.
        self.cache = np.zeros((model.K, n), dtype=np.float32)
        self.stale = np.full(n, model.frozen)

    def fit(self, rows: Ints, labels: Ints) -> None:
        if self.final:
            return
        self.fitted = self.model.fit(rows[: self.max_rows], labels[: self.max_rows], self.rng)
        self.stale[:] = self.fitted is not None
        self.final = self.fitted is not None and len(rows) >= self.max_rows

    def scores(self, rows: Ints) -> Floats:
        if len(stale := rows[self.stale[rows]]):
            self.cache[:, stale], self.stale[stale] = 0, False  # a failure is not tried again
            scores = self.model.scores(self.fitted, self.model.rows(stale), self.floor)
            self.cache[:, stale] = scores.clip(-SURE, SURE)
        return self.cache[:, rows]
