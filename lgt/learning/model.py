"""A scikit-learn classifier, bound to the features and the labels in the form that it takes."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Floats, Ints
from lgt.labels import codes_of
from lgt.threads import one_thread


@dataclass(frozen=True, eq=False)
class Model:
    """Fits and predictions that take and give label codes, whatever the classifier sees."""

    classifier: Any
    data: Any  # a row per item
    K: int
    classes: NDArray[Any] | None = None  # the labels that it is taught; codes by default
    steps: tuple[Any, ...] = ()  # the functions that made `data` from the features

    @property
    def name(self) -> str:
        return type(self.classifier).__name__

    @property
    def frozen(self) -> bool:
        """Whether it is trained already, and ignores further labels."""
        return is_frozen(self.classifier)

    def rows(self, rows: Ints) -> Any:
        from sklearn.utils import _safe_indexing  # documented, despite its name

        return _safe_indexing(self.data, rows)

    def fit(self, rows: Ints, y: Ints, rng: np.random.Generator) -> Any | None:
        """A fitted, seeded copy of the classifier. None if the labels are all alike."""
        if self.frozen:
            return self.classifier
        if (y == y[0]).all():
            return None
        fitted = seeded(self.classifier, rng)
        with quietly():
            fitted.fit(self.rows(rows), y if self.classes is None else self.classes[y])
        return fitted

    def predict(self, fitted: Any, data: Any) -> Ints:
        """The code of the label that each row is given."""
        with quietly():
            guess = np.ravel(fitted.predict(data))
        if len(guess) != (n := data.shape[0] if hasattr(data, "shape") else len(data)):
            raise ValueError(f"it gave {len(guess):,} predictions for {n:,} rows")
        if self.classes is None and not hasattr(fitted, "classes_"):
            guess = guess.astype(float).round().clip(0, self.K - 1)  # a regressor predicts 0.3
        return self.codes(guess)

    def scores(self, fitted: Any, data: Any, floor: float) -> Floats:
        """K log-chances a row, from `predict_proba`, `decision_function` or else `predict`.

        `floor` is the least chance that the classifier can resolve.
        """
        seen = self.codes(fitted.classes_) if hasattr(fitted, "classes_") else np.arange(self.K)
        with quietly():
            if hasattr(fitted, "predict_proba"):
                known = np.asarray(fitted.predict_proba(data)).T
                chances = np.zeros((self.K, known.shape[1]))
                chances[seen] = known
                return _numbers(np.log(chances + floor))
            if hasattr(fitted, "decision_function"):
                margins = np.nan_to_num(_numbers(np.asarray(fitted.decision_function(data)).T))
                margins = np.stack([-margins, margins]) if margins.ndim == 1 else margins
                # One-against-one margins have a row per pair of classes.
                if len(margins) == len(seen):
                    scores = np.tile(margins.min(axis=0), (self.K, 1))
                    scores[seen] = margins
                    return scores - scores.max(axis=0)
        return 2.0 * (np.arange(self.K)[:, None] == self.predict(fitted, data))

    def codes(self, labels: Any) -> Ints:
        classes = np.arange(self.K) if self.classes is None else self.classes
        return codes_of(np.asarray(labels), classes)


def _numbers(scores: Floats) -> Floats:
    if np.isnan(scores).any():
        raise ValueError("its predictions hold NaN")
    return scores


@contextmanager
def quietly() -> Iterator[None]:
    """For calls to a classifier. On a few labels it warns at every fit, and to no purpose."""
    with one_thread(), warnings.catch_warnings(action="ignore"):
        yield


def is_frozen(estimator: Any) -> bool:
    from sklearn.frozen import FrozenEstimator

    return isinstance(estimator, FrozenEstimator)


def parts(value: Any) -> Iterator[Any]:
    """An estimator and all that its parameters hold: steps, splitters, the entries of a grid."""
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from parts(part)
    elif not isinstance(value, type) and not is_frozen(value):
        yield value
        if hasattr(value, "get_params"):
            yield from parts(value.get_params(deep=False))


def seeded(estimator: Any, rng: np.random.Generator) -> Any:
    """An unfitted copy, with a seed wherever the user gave none."""
    from sklearn.base import clone

    copy = clone(estimator, safe=False)
    for part in parts(copy):
        if hasattr(part, "set_params") and hasattr(part, "get_params"):
            if part.get_params(deep=False).get("random_state", 0) is None:
                part.set_params(random_state=int(rng.integers(2**31)))
        elif getattr(part, "random_state", 0) is None:
            part.random_state = int(rng.integers(2**31))
    return copy
