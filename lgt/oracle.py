"""Oracles: the only holders of hidden labels."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Ints
from lgt.errors import InputError
from lgt.labels import (
    as_list,
    as_vector,
    check_classes,
    classes_of,
    codes_of,
    index_of,
    refuse_missing,
)
from lgt.queries import Kind, Pools


class Oracle:
    """Answers pooled queries with your own function, which is called once per query.

    answer: the function. Its `rows` is an integer array of row positions in X, whatever the
        index of a DataFrame. Its answers are taken to be free of error.
    kind: the question that it answers.

        | kind        | call                  | returns                                      |
        | `or`        | `answer(rows)`        | whether any row has `classes[1]`             |
        | `verify`    | `answer(rows, label)` | whether every row has `label`                |
        | `histogram` | `answer(rows)`        | a count per class: in order, or as a mapping |
        | `parity`    | `answer(rows)`        | the number of rows with `classes[1]`, mod 2  |

    classes: every label that occurs, up to 256, since the last one possible is proved by
        elimination. `or` and `parity` take two: negative, then positive.

    >>> import lgt, numpy as np
    >>> hidden = np.array(["well", "well", "ill", "well"])
    >>> oracle = lgt.Oracle(lambda rows: "ill" in hidden[rows], "or", classes=["well", "ill"])
    >>> lgt.recover([36.6, 36.9, 39.2, 36.4], oracle).labels.tolist()
    ['well', 'well', 'ill', 'well']
    """

    n: int | None = None  # how many labels it holds, if that is known
    index: Any = None  # theirs, if they came as a Series

    def __init__(
        self, answer: Callable[..., Any], kind: Kind = "verify", classes: Iterable[Any] = (0, 1)
    ) -> None:
        if not callable(answer):
            raise InputError("Oracle takes a function; for labels you have, use Oracle.simulated")
        self._function = answer
        self.kind = kind
        self.classes = check_classes(classes, kind)

    @staticmethod
    def simulated(
        y: Iterable[Any], kind: Kind = "verify", classes: Iterable[Any] | None = None
    ) -> "Oracle":
        """An oracle for labels you already have.

        y: a label for each row of X, in order. A Series must have the index of X.
        kind, classes: as for `Oracle`. `classes` defaults to those in `y`, sorted.
        """
        return _Simulated(y, kind, classes)

    def answer(self, pools: Pools) -> NDArray[Any]:
        """The answers to a group of pools, in the form that `Pools` describes."""
        if self.kind == "or" and pools.label != 0:
            raise InputError("the 'or' oracle can only say whether a pool is all negative")
        return as_answers(self._replies(pools), self.kind, pools.label)

    def _replies(self, pools: Pools) -> NDArray[Any]:
        """What the table above returns for each pool."""
        classes = as_list(self.classes)
        asked = [classes[pools.label or 0]] if self.kind == "verify" else []
        replies = [
            check_reply(self._function(rows, *asked), self.kind, classes, len(rows))
            for rows in map(pools.rows, range(len(pools)))
        ]
        if self.kind == "histogram":
            return np.array(replies, dtype=np.int64).reshape(-1, len(classes))
        return np.array(replies, dtype=np.int64 if self.kind == "parity" else bool)


def check_reply(reply: Any, kind: Kind, classes: list[Any], size: int) -> bool | list[int]:
    """The reply about a pool of `size` rows as plain values, if this kind of oracle can give it."""
    K, given = len(classes), reply
    if kind == "histogram" and hasattr(reply, "items"):
        # A Counter, or the Series of value_counts(), names its classes in an order of its own.
        named = dict(reply.items())
        by_name = named.keys() <= set(classes)
        given = [named.get(c, 0) for c in (classes if by_name else range(K))]
    try:
        value = np.asarray(given)
    except ValueError:  # ragged
        value = np.asarray(None)
    whole = value.dtype.kind in "biuf" and ((value >= 0) & (value % 1 == 0)).all()
    if kind == "histogram":
        if whole and value.shape == (K,) and value.sum() == size:
            return value.astype(int).tolist()
        expected = f"{K} counts, one per class, that add up to {size}"
    else:
        if whole and value.shape == () and value <= 1:
            return bool(value)
        expected = "True or False (1 or 0)"
    raise InputError(
        f"the answer for a pool of {size} rows is {reply!r}; "
        f"the '{kind}' oracle must return {expected}"
    )


def as_answers(replies: NDArray[Any], kind: Kind, label: int | None) -> NDArray[Any]:
    """An oracle's replies to a group of pools, in the form that `Pools` describes."""
    if label is None or kind == "verify":
        return replies
    if kind == "histogram":
        return replies[:, label] == replies.sum(axis=1)
    return ~replies


class _Simulated(Oracle):
    """Answers whole groups from block sums, and never expands a design's rows."""

    def __init__(self, y: Iterable[Any], kind: Kind, classes: Iterable[Any] | None) -> None:
        self.index = index_of(y)
        y = as_vector(y)
        refuse_missing(y)
        self.kind = kind
        self.classes = check_classes(classes_of(y) if classes is None else classes, kind)
        self.n = len(y)
        self._codes = codes_of(y, self.classes)

    def _replies(self, pools: Pools) -> NDArray[Any]:
        codes = self._codes[pools.items]

        def count(wanted: NDArray[np.bool_]) -> Ints:
            return pools.join(np.add.reduceat(wanted, pools.cuts[:-1], dtype=np.int64))

        if self.kind == "verify":
            return count(codes != pools.label) == 0
        if self.kind == "histogram":
            others = [count(codes == c) for c in range(1, len(self.classes))]
            return np.column_stack([pools.sizes - sum(others), *others])
        positives = count(codes == 1)
        return positives > 0 if self.kind == "or" else positives % 2
