"""Learners: a hypothesis class, or any scikit-learn classifier."""

import warnings
from typing import Any

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.errors import InputError
from lgt.hypotheses import Hypothesis, HypothesisClass
from lgt.method import Task

Learner = HypothesisClass | Any  # scikit-learn has no type that is quick to import

# Some classifiers refuse a few labels: k neighbours, or cross-validation with a rare class.
FEW_PER_CLASS = 50


def check_learner(learner: Learner, task: Task) -> None:
    """Refuse, before any query is spent, a learner that cannot serve the task."""
    if isinstance(learner, HypothesisClass):
        if task.K > 2:
            raise InputError(
                f"{learner} tells two classes apart, not {task.K}; use a scikit-learn classifier"
            )
        learner.vc_dimension(task.X.shape[1])
    elif isinstance(learner, type) or not (hasattr(learner, "fit") and hasattr(learner, "predict")):
        raise InputError(
            "learner must be a hypothesis class, such as lgt.Halfspace(), "
            f"or a scikit-learn classifier, not {learner!r}"
        )


def forest(trees: int = 40) -> Any:
    """A classifier that copes with any table, without scaling or tuning."""
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(trees, max_features=0.5, max_leaf_nodes=4096)


def fit_classifier(
    classifier: Any, X: Floats, y: Ints, rng: np.random.Generator, **options: Any
) -> Any | None:
    """A fitted, seeded copy of the classifier, or None if there are too few labels for it."""
    from sklearn.base import clone

    counts = np.unique(y, return_counts=True)[1]
    if len(counts) < 2:
        return None
    model = clone(classifier, safe=False)
    params = model.get_params() if hasattr(model, "get_params") else {}
    for name, value in params.items():
        if name.endswith("random_state") and value is None:
            model.set_params(**{name: int(rng.integers(2**31))})
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a rough fit costs queries, never truth
            model.fit(X, y, **options)
            model.predict(X[:1])
    except ValueError as error:
        if counts.min() >= FEW_PER_CLASS or type(error).__name__ == "InvalidParameterError":
            raise
        return None
    return model


def erm(learner: Learner, X: Floats, y: Ints, rng: np.random.Generator) -> Hypothesis:
    """The learner's hypothesis for these labels."""
    if isinstance(learner, HypothesisClass):
        return learner.erm(X, y)
    if (model := fit_classifier(learner, X, y, rng)) is not None:
        return model.predict
    commonest = np.bincount(y).argmax()
    return lambda X: np.full(len(X), commonest)
