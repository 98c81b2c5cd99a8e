"""Learners: a hypothesis class, or any scikit-learn classifier."""

import warnings
from typing import Any

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.errors import InputError
from lgt.hypotheses import Hypothesis, HypothesisClass
from lgt.method import Task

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
    elif task.n and task.K > 1:
        trial = np.arange(64 + 32 * task.K)
        rows = trial * task.n // len(trial)
        try:
            _fitted(learner, task.X[rows], trial % task.K, np.random.default_rng(0))
        except (TypeError, ValueError) as error:
            reason = " ".join(str(error).split())
            raise InputError(f"{type(learner).__name__} cannot learn from X: {reason}") from error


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
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a rough fit costs queries, never truth
        model.fit(X, y)
        model.predict(X[:1])
    return model


def fit_classifier(classifier: Any, X: Floats, y: Ints, rng: np.random.Generator) -> Any | None:
    """A fitted, seeded copy of the classifier, or None if these labels are too few for it."""
    if (y == y[0]).all():
        return None
    try:
        return _fitted(classifier, X, y, rng)
    except ValueError:  # such as five neighbours among three, or three folds of a rare class
        return None


def erm(learner: Learner, X: Floats, y: Ints, rng: np.random.Generator) -> Hypothesis:
    """The learner's hypothesis for these labels."""
    if isinstance(learner, HypothesisClass):
        return learner.erm(X, y)
    if (model := fit_classifier(learner, X, y, rng)) is not None:
        # Every item must land on some side, even if the "classifier" predicts 0.3.
        top = y.max()
        return lambda X: np.nan_to_num(model.predict(X)).round().clip(0, top).astype(int)
    commonest = np.bincount(y).argmax()
    return lambda X: np.full(len(X), commonest)
