"""The learners that a config can name."""

from contextlib import suppress
from typing import Any

from lgt.errors import InputError
from lgt.hypotheses import HypothesisClass
from lgt.learners import forest
from lgt_study.datasets.base import Shape, Source
from lgt_study.datasets.synthetic import CONCEPTS, Synthetic

CLASSIFIERS = ("forest", "boosting", "logistic")


def hypotheses(name: str, data: Source, shape: Shape) -> HypothesisClass:
    """The class of this name, if it can serve the data."""
    if shape.K > 2:
        raise InputError(f"a {name} has two classes, and the data have {shape.K}")
    if name in ("threshold", "interval") and shape.dim > 1:
        raise InputError(f"the {name} learner takes one feature; choose another")
    if name == "sparse" and not isinstance(data, Synthetic):
        raise InputError("the sparse class is told k, so it needs data with concept: sparse")
    return CONCEPTS[name].hypotheses(data.k if isinstance(data, Synthetic) else 1)


def classifier(name: str) -> Any:
    """The classifier of this name. Only jobs call this: the import is slow."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    if name == "logistic":
        return make_pipeline(StandardScaler(), LogisticRegression())
    if name == "boosting":
        return HistGradientBoostingClassifier(
            learning_rate=0.2, max_iter=40, l2_regularization=1, early_stopping=False
        )
    return make_pipeline(StandardScaler(), forest())  # trees merge values that are very close


def usable(learner: Any) -> bool:
    """Whether it can learn labels: a regressor, a clusterer or a scaler cannot."""
    if isinstance(learner, HypothesisClass | None):
        return True
    with suppress(AttributeError):  # a model of one's own need have no tags
        if learner.__sklearn_tags__().estimator_type not in ("classifier", None):
            return False
    answers = ("predict", "predict_proba", "decision_function")
    return hasattr(learner, "fit") and any(hasattr(learner, name) for name in answers)
