"""A scikit-learn classifier as an expert."""

from typing import Any

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.experts.base import SURE, Expert
from lgt.learners import attempt, fit_classifier


class Classifier(Expert):
    """Scores from `predict_proba`, or else `decision_function`, or else `predict`.

    It learns from the first `max_rows` labels. `floor` is the least chance that it can resolve.
    """

    def __init__(
        self,
        classifier: Any,
        X: Floats,
        K: int,
        rng: np.random.Generator,
        patience: float = 0.15,
        max_rows: int = 100_000,
        floor: float = 1e-4,
    ) -> None:
        self.classifier, self.X, self.K, self.rng = classifier, X, K, rng
        self.patience, self.max_rows, self.floor = patience, max_rows, floor
        self.model: Any = None
        self.fitted = 0
        # Predictions are slow, so each is kept until the next fit.
        self.cache = np.zeros((K, len(X)), dtype=np.float32)
        self.stale = np.zeros(len(X), dtype=bool)

    def fit(self, rows: Ints, labels: Ints) -> None:
        if self.model is not None and self.fitted >= self.max_rows:
            return
        rows, labels = rows[: self.max_rows], labels[: self.max_rows]
        self.fitted = len(rows)
        self.model = fit_classifier(self.classifier, self.X[rows], labels, self.rng)
        self.stale[:] = self.model is not None

    def scores(self, rows: Ints) -> Floats:
        if len(stale := rows[self.stale[rows]]):
            scores = attempt(self._predict, self.X[stale])
            self.cache[:, stale] = 0 if scores is None else np.nan_to_num(scores).clip(-SURE, SURE)
            self.stale[stale] = False
        return self.cache[:, rows]

    def _predict(self, X: Floats) -> Floats:
        model = self.model
        if hasattr(model, "predict_proba"):
            chances = np.zeros((self.K, len(X)))
            chances[model.classes_] = model.predict_proba(X).T
            return np.log(chances + self.floor)
        margins = model.decision_function(X).T if hasattr(model, "decision_function") else None
        if margins is not None and margins.ndim == 1:
            margins = np.stack([-margins, margins])
        if margins is None or len(margins) != len(model.classes_):
            return 2.0 * (np.arange(self.K)[:, None] == model.predict(X).round())
        scores = np.tile(margins.min(axis=0), (self.K, 1))
        scores[model.classes_] = margins
        return scores - scores.max(axis=0)
