"""Labels of any type, and their codes 0 … K−1."""

from collections.abc import Hashable, Iterable, Set
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Ints
from lgt.errors import InputError
from lgt.queries import KINDS, Kind

MAX_CLASSES = 256


def as_vector(values: Iterable[Any]) -> NDArray[Any]:
    """A 1-D array that keeps each value's type: NumPy alone turns [1, "a"] into text."""
    if isinstance(values, str | Set) or not isinstance(values, Iterable):
        raise InputError(f"labels and classes must be a list or a column in order, not {values!r}")
    if hasattr(values, "__array__"):
        vector = np.asarray(values)
        if vector.ndim != 1:
            raise InputError(f"labels must be one column, not an array of shape {vector.shape}")
        return vector
    values = list(values)
    if not all(issubclass(kind, Hashable) for kind in set(map(type, values))):
        raise InputError("labels must be one column of single values, such as numbers or text")
    if len(set(map(type, values))) == 1 and np.isscalar(values[0]):
        return np.array(values)
    return np.fromiter(values, dtype=object, count=len(values))


def as_list(classes: NDArray[Any]) -> list[Any]:
    """Python's own values, except for dates, which `tolist` may turn into integers."""
    return list(classes) if classes.dtype.kind in "mM" else classes.tolist()


def check_classes(classes: Iterable[Any], kind: Kind) -> NDArray[Any]:
    """The classes as an array, if this kind of oracle can tell them apart."""
    if kind not in KINDS:
        raise InputError(f"unknown oracle kind {kind!r}; choose from {', '.join(KINDS)}")
    vector = as_vector(classes)
    K = len(vector)
    if not 1 <= K <= MAX_CLASSES:
        raise InputError(f"there are {K:,} distinct labels; lgt takes 1 to {MAX_CLASSES} classes")
    if any(label is None or label != label for label in vector):
        raise InputError(f"classes {vector.tolist()} hold a missing value")
    if len(set(vector.tolist())) < K:
        raise InputError(f"classes {vector.tolist()} name a label twice")
    if kind in ("or", "parity") and K != 2:
        raise InputError(
            f"the '{kind}' oracle takes two classes, negative then positive, not {K}; "
            "name the two, or use 'verify' or 'histogram'"
        )
    return vector


def classes_of(y: NDArray[Any]) -> NDArray[Any]:
    """The distinct labels, sorted. 0/1 and boolean labels always have both."""
    if y.dtype.kind in "biuf" and ((y == 0) | (y == 1)).all():
        return np.array([0, 1], dtype=y.dtype)
    if y.dtype != object:
        return np.unique(y)
    distinct = set(y.tolist())
    if distinct <= {0, 1}:
        return np.array([0, 1], dtype=np.asarray(list(distinct) or [0]).dtype)
    numeric = all(isinstance(label, Real) for label in distinct)
    return as_vector(sorted(distinct, key=None if numeric else str))


def refuse_missing(y: NDArray[Any]) -> None:
    """Refuse None, NaN and their kin, which are no labels."""
    if y.dtype.kind in "fOMm":
        from pandas import isna

        if (missing := np.flatnonzero(isna(y))).size:
            raise InputError(f"the label at row position {missing[0]} is missing")


def index_of(values: Any) -> Any:
    """The index of a Series or a DataFrame, or else None."""
    return values.index if hasattr(values, "iloc") else None


def require_same_index(name: str, index: Any, X: Any) -> None:
    """Refuse values whose index says that they belong to other rows than their positions do.

    To align them would be a guess: a shuffled X beside a fresh 0, 1, 2, … is common too.
    """
    if index is not None and index_of(X) is not None and not X.index.equals(index):
        raise InputError(
            f"{name} and X have different indexes; use {name}.reindex(X.index) to match rows by "
            f"index, or {name}.to_numpy() to match them by position"
        )


def codes_of(y: NDArray[Any], classes: NDArray[Any]) -> Ints:
    """Each label's position in `classes`."""
    if y.dtype == object or classes.dtype == object:
        code = {label: c for c, label in enumerate(classes.tolist())}
        codes = np.fromiter((code.get(label, -1) for label in y.tolist()), np.int16, len(y))
    else:
        codes = np.full(len(y), -1, dtype=np.int16)
        for c, label in enumerate(classes):
            codes += (y == label) * np.int16(c + 1)
    if (strays := np.flatnonzero(codes < 0)).size:
        raise InputError(
            f"the label {y[strays[:1]].tolist()[0]!r} at row position {strays[0]} "
            f"is not one of the classes {classes.tolist()}"
        )
    return codes.astype(np.uint8)
