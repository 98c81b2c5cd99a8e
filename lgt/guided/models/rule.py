"""Any hypothesis class as a model."""

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.models.base import Forecaster, two_sided
from lgt.hypotheses import Hypothesis, HypothesisClass

ODDS = 4.0  # the log-odds that the rule is right, before calibration


class Rule(Forecaster):
    """The class's ERM."""

    refit_after = 0.05

    def __init__(self, X: Floats, hypotheses: HypothesisClass) -> None:
        self.X, self.hypotheses = X, hypotheses
        self.erm: Hypothesis | None = None

    def fit(self, rows: Ints, labels: Ints) -> None:
        self.erm = self.hypotheses.erm(self.X[rows], labels)

    def scores(self, rows: Ints) -> Floats:
        if self.erm is None:
            return two_sided(np.zeros(len(rows)))
        return two_sided(np.where(self.erm(self.X[rows]), ODDS, -ODDS))
