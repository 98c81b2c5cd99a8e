"""Learners: a hypothesis class, or any scikit-learn classifier."""

import warnings
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.errors import InputError
from lgt.hypotheses import Hypothesis, HypothesisClass
from lgt.method import Task

T = TypeVar("T")
Learner = HypothesisClass | Any  # scikit-learn has no type that is quick to import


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
    elif task.n and task.K > 1 and np.ptp(task.X, axis=0).any():
        trial = np.arange(64 + 32 * task.K)
        rows = trial * task.n // len(trial)
        try:
            with warnings.catch_warnings(action="ignore"):
                _fitted(learner, task.X[rows], trial % task.K, np.random.default_rng(0))
        except Exception as error:
            reason = " ".join(str(error).split())
            raise InputError(
                f"{type(learner).__name__} cannot learn from X as a numeric array: {reason}"
            ) from error


def forest(trees: int = 40) -> Any:
    """A classifier that copes with any table, without scaling or tuning."""
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(trees, max_features=0.5, max_leaf_nodes=4096)


def _fitted(classifier: Any, X: Floats, y: Ints, rng: np.random.Generator) -> Any:
    from sklearn.base import clone

    model = clone(classifier, safe=False)
    params = model.get_params() if hasattr(model, "get_params") else {}
    for name, value in params.items():
        if name.endswith("random_state") and value is None:
            model.set_params(**{name: int(rng.integers(2**31))})
    model.fit(X, y)
    return model


def attempt(call: Callable[..., T], *args: Any) -> T | None:
    """The result of a classifier's fit or prediction, or None if it fails.

    Classifiers fail on a few labels in many ways: five neighbours among three, a category not yet
    seen, no variance in a class. By then answers are paid for, so the run goes on without it.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            return call(*args)
    except Exception:
        return None


def fit_classifier(classifier: Any, X: Floats, y: Ints, rng: np.random.Generator) -> Any | None:
    """A fitted, seeded copy of the classifier, or None if it cannot learn from these labels."""
    return None if (y == y[0]).all() else attempt(_fitted, classifier, X, y, rng)


def erm(learner: Learner, X: Floats, y: Ints, rng: np.random.Generator) -> Hypothesis:
    """The learner's hypothesis for these labels."""
    if isinstance(learner, HypothesisClass):
        return learner.erm(X, y)
    model, counts = fit_classifier(learner, X, y, rng), np.bincount(y)

    def hypothesis(X: Floats) -> Ints:
        if model is None or (guess := attempt(model.predict, X)) is None:
            return np.full(len(X), counts.argmax())
        # Every item must land on some side, even if the "classifier" predicts 0.3.
        return np.nan_to_num(guess).round().clip(0, len(counts) - 1).astype(int)

    return hypothesis
