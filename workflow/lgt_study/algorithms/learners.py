"""The learners that a config can name."""

from typing import Any, Literal, get_args

from lgt.errors import InputError
from lgt.hypotheses import HypothesisClass
from lgt.learners import forest
from lgt_study.datasets.base import Source
from lgt_study.datasets.synthetic import CONCEPTS, ClassName, Synthetic

ClassifierName = Literal["forest", "boosting", "logistic"]
LearnerName = Literal[ClassName, ClassifierName]


def hypotheses(name: str | None, data: Source) -> HypothesisClass | None:
    """The class of this name, or with no name the concept's. Other learners have none."""
    if name is None:
        return data.hypotheses() if isinstance(data, Synthetic) else None
    if name not in get_args(ClassName):
        return None
    if data.shape.K > 2:
        raise InputError(f"a {name} has two classes, and the data have {data.shape.K}")
    if name in ("threshold", "interval") and data.shape.dim > 1:
        raise InputError(f"the {name} learner takes one feature; choose another")
    if name == "sparse" and not isinstance(data, Synthetic):
        raise InputError("the sparse class is told k, so it needs data with concept: sparse")
    return CONCEPTS[name].hypotheses(getattr(data, "k", 1))


def told(name: str | None, data: Source) -> list[str]:
    """What a method learns of the data from being given this learner."""
    if isinstance(data, Synthetic) and name in (None, data.concept):
        return ["the class"]
    return [f"to fit the {name} class"] if name in CONCEPTS else []


def classifier(name: str | None) -> Any:
    """The classifier of this name, if it names one. Only jobs call this: the import is slow."""
    if name not in get_args(ClassifierName):
        return None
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
    return forest()
