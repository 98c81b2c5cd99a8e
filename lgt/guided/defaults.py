"""The default models. They fail in different ways, and no one of them is best on every table."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lgt.features import NEIGHBOURS, WIDE
from lgt.guided.experts.base import Expert
from lgt.guided.experts.classifier import Classifier
from lgt.guided.experts.graph import Graph
from lgt.guided.experts.linear import Linear
from lgt.learners import forest
from lgt.learning.model import Model
from lgt.learning.scaling import for_trees
from lgt.method import Task

# Past these sizes an expert costs more time than it is worth.
MAX_LINEAR_WEIGHTS, MAX_KERNEL_ROWS, MAX_GRAPH_ROWS = 128, 8_000, 25_000
SELECTED = 4  # wide features per class, for trees: a keyword or one column may decide the label


def default_experts(task: Task, rng: np.random.Generator) -> dict[str, Expert]:
    """Each model that suits the task, by the name that a warning would give it."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.feature_selection import SelectKBest
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC, LinearSVC

    def expert(classifier: Any, data: Any, **options: Any) -> Expert:
        return Classifier(Model(classifier, data, K), task.n, rng, **options)

    encoding, K = task.encoding, task.K
    X = for_trees(encoding.narrow)(encoding.narrow)
    trees: Callable[..., Expert] = partial(expert, max_rows=10_000, floor=0.01)
    boosting = HistGradientBoostingClassifier(
        learning_rate=0.2, max_iter=40, max_leaf_nodes=12, l2_regularization=1, early_stopping=False
    )
    experts = {"forest": trees(forest(30), X), "boosting": expert(boosting, X, patience=0.4)}
    linear = (K - 1) * X.shape[1] <= MAX_LINEAR_WEIGHTS
    if linear:
        experts["halfspace"] = Linear(X, K)
    if K > 2 or not linear:
        experts["logistic"] = expert(make_pipeline(StandardScaler(), LogisticRegression()), X)
    if NEIGHBOURS < task.n <= MAX_GRAPH_ROWS:
        experts["graph"] = Graph(encoding, K)
        if task.n <= MAX_KERNEL_ROWS:
            experts["kernel"] = expert(SVC(C=5), encoding.scaled, max_rows=2000)
    if encoding.sparse is not None and 0 < (dim := encoding.columns.shape[1]) <= WIDE:
        # A table's text may be only names or remarks, which would drown its few columns.
        columns = np.ascontiguousarray(X[:, :dim])
        experts["column forest"] = trees(forest(30), columns)
        if (K - 1) * dim <= MAX_LINEAR_WEIGHTS:
            experts["column halfspace"] = Linear(columns, K)
    for wide in encoding.wide:
        kind = "dense" if isinstance(wide, np.ndarray) else "sparse"
        experts[f"{kind} linear"] = expert(LinearSVC(), wide, max_rows=10_000)
        experts[f"{kind} linear"].spread = 1.0
        select = SelectKBest(k=min(SELECTED * K, wide.shape[1]))
        experts[f"{kind} forest"] = trees(make_pipeline(select, forest(15)), wide)
        if kind == "dense":  # unlike the forest, it finds a threshold exactly
            selective = make_pipeline(select, boosting)
            experts["dense boosting"] = expert(selective, wide, patience=0.4, max_rows=10_000)
    return experts
