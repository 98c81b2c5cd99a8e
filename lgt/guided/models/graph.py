"""Labels spread along a graph of near neighbours, so unlabelled items help too."""

from functools import cached_property
from typing import Any

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.features import Encoding
from lgt.guided.models.base import Forecaster

SURVIVAL = 0.9  # of a label's influence, per edge


class Graph(Forecaster):
    """Where a random walk first meets a label (Zhu, Ghahramani and Lafferty 2003).

    scikit-learn's LabelSpreading would rebuild the graph at every fit.
    """

    def __init__(self, encoding: Encoding, K: int) -> None:
        self.encoding = encoding
        self.reach = np.zeros((len(encoding.columns), K))
        self.refit_after = 0.03 * max(1, K / 64)  # a fit takes time in proportion to K

    @cached_property
    def walk(self) -> Any:
        from scipy.sparse import diags_array

        edges = self.encoding.neighbours.copy()
        distances = edges.data.reshape(len(self.reach), -1)
        edges.data = np.exp(-2 * (distances / (distances[:, -1:] + 1e-12)) ** 2).ravel()
        edges = edges + edges.T
        return diags_array(SURVIVAL / np.ravel(edges.sum(axis=1))) @ edges

    def fit(self, rows: Ints, labels: Ints) -> None:
        known = np.eye(self.reach.shape[1])[labels]
        self.reach = np.zeros_like(self.reach)
        for _ in range(20):
            self.reach[rows] = known
            self.reach = self.walk @ self.reach

    def scores(self, rows: Ints) -> Floats:
        return np.log(self.reach[rows].T + 1e-3)
