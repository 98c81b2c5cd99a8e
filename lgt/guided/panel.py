"""The experts that a learner or a prior stands for, and the stack that weighs them."""

import numpy as np

from lgt.arrays import Bools, Floats, Ints
from lgt.guided.experts.base import Expert, Frequencies, Prior, middle_and_span
from lgt.guided.experts.box import Box
from lgt.guided.experts.classifier import Classifier
from lgt.guided.experts.graph import NEIGHBOURS, Graph
from lgt.guided.experts.linear import Linear
from lgt.guided.stack import Stack
from lgt.hypotheses import Halfspace, HypothesisClass, Interval, Rectangle, Threshold
from lgt.learners import Learner, forest
from lgt.method import Task

# Past these sizes an expert costs more time than it is worth.
MAX_LINEAR_WEIGHTS, MAX_KERNEL_ROWS, MAX_GRAPH_ROWS = 128, 8_000, 25_000
CHUNK = 2**15  # items scored at once, to bound memory


class Panel:
    """Experts, of which the last knows only how common the classes are."""

    def __init__(self, task: Task, learner: Learner, prior: Floats | None) -> None:
        experts: list[Expert] = [] if prior is None else [Prior(prior)]
        if isinstance(learner, Halfspace):
            experts.append(Linear(task.X, 2))
        elif isinstance(learner, Threshold | Interval | Rectangle):
            experts.append(Box(task.X, learner, task.rng))
        elif learner is None and prior is None:
            experts += _default_experts(task)
        elif learner is not None and not isinstance(learner, HypothesisClass):
            experts.append(Classifier(learner, task.X, task.K, task.rng))
            experts[-1].spread = 2.0  # its scores may be on any scale
        # Sparse(k) says nothing of the features, and so adds no expert.
        self.experts = [*experts, Frequencies(task.K)]
        shares = np.append(np.ones(len(experts)) / len(experts), 0)
        self.stack = Stack(shares, np.array([expert.spread for expert in self.experts]))
        self.K = task.K
        self.learns = any(expert.patience < np.inf for expert in experts)

    def fit(self, rows: Ints, labels: Ints) -> None:
        """Fit every expert. A later call repeats these labels in order, and adds more."""
        if len(rows):
            for expert in self.experts:
                expert.fit(rows, labels)

    def chances(self, rows: Ints, possible: Bools | None = None) -> Floats:
        """K × len(rows) calibrated chances, given the K × n labels that are still `possible`."""
        chances = np.empty((self.K, len(rows)))
        for start in range(0, len(rows), CHUNK):
            some = rows[start : start + CHUNK]
            allowed = True if possible is None else possible.take(some, axis=1)
            chances[:, start : start + CHUNK] = self.stack.chances(self.scores(some), allowed)
        return chances

    def scores(self, rows: Ints) -> Floats:
        """experts × K × len(rows)."""
        scores = np.empty((len(self.experts), self.K, len(rows)))
        for e, expert in enumerate(self.experts):
            scores[e] = expert.scores(rows)
        return scores


def _default_experts(task: Task) -> list[Expert]:
    """Models that fail in different ways. No one of them is best on every table."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    X, K, rng = task.X, task.K, task.rng
    if max(X.max(), -X.min()) > 1e30:  # trees hold features as float32
        X = X / np.maximum(1, np.abs(X).max(axis=0) / 1e30)
    logistic = make_pipeline(StandardScaler(), LogisticRegression())
    boosting = HistGradientBoostingClassifier(
        learning_rate=0.2, max_iter=40, max_leaf_nodes=12, l2_regularization=1, early_stopping=False
    )
    experts: list[Expert] = [
        Classifier(forest(30), X, K, rng, max_rows=10_000, floor=0.01),
        Classifier(boosting, X, K, rng, patience=0.4),
    ]
    linear = (K - 1) * X.shape[1] <= MAX_LINEAR_WEIGHTS
    if linear:
        experts.append(Linear(X, K))
    if K > 2 or not linear:
        experts.append(Classifier(logistic, X, K, rng))
    if NEIGHBOURS < task.n <= MAX_GRAPH_ROWS:
        middle, span = middle_and_span(X)
        scaled = np.clip((X - middle) / span, -2, 2)
        experts.append(Graph(scaled, K))
        if task.n <= MAX_KERNEL_ROWS:
            experts.append(Classifier(SVC(C=5), scaled, K, rng, max_rows=2000))
    return experts
