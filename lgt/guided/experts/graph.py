"""Labels spread along a graph of near neighbours, so unlabelled items help too."""

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.experts.base import Expert

NEIGHBOURS = 7
SURVIVAL = 0.9  # of a label's influence, per edge


class Graph(Expert):
    """Where a random walk first meets a label (Zhu, Ghahramani and Lafferty 2003).

    scikit-learn's LabelSpreading would rebuild the graph at every fit.
    """

    patience = 0.03

    def __init__(self, X: Floats, K: int) -> None:
        from scipy.sparse import diags_array
        from sklearn.neighbors import NearestNeighbors

        finder = NearestNeighbors(n_neighbors=NEIGHBOURS, algorithm="brute").fit(X)
        edges = finder.kneighbors_graph(mode="distance")
        distances = edges.data.reshape(-1, NEIGHBOURS)
        edges.data = np.exp(-2 * (distances / (distances[:, -1:] + 1e-12)) ** 2).ravel()
        edges = edges + edges.T
        self.walk = diags_array(SURVIVAL / np.ravel(edges.sum(axis=1))) @ edges
        self.reach = np.zeros((len(X), K))

    def fit(self, rows: Ints, labels: Ints) -> None:
        known = np.eye(self.reach.shape[1])[labels]
        self.reach = np.zeros_like(self.reach)
        for _ in range(20):
            self.reach[rows] = known
            self.reach = self.walk @ self.reach

    def scores(self, rows: Ints) -> Floats:
        return np.log(self.reach[rows].T + 1e-3)
