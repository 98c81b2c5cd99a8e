"""What the classes that cut along one feature share."""

from dataclasses import dataclass

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.errors import InputError
from lgt.sieve import Keys, Sieve


@dataclass(frozen=True, eq=False)
class Box:
    """The rule low ≤ x ≤ high in every feature. Ends may be infinite; low > high is empty."""

    low: Floats
    high: Floats

    def __call__(self, X: Floats) -> Ints:
        inside = np.ones(len(X), dtype=bool)
        for x, low, high in zip(X.T, self.low, self.high, strict=True):
            inside &= (low <= x) & (x <= high)
        return inside.view(np.int8)


def require_one_feature(hypotheses: object, dim: int) -> None:
    if dim != 1:
        raise InputError(
            f"{hypotheses} takes one feature, but X has {dim}; "
            "pass one numeric column, or use Rectangle() or Halfspace()"
        )


def best_threshold(x: Floats, y: Ints) -> float:
    """A t for which x ≥ t makes the fewest errors."""
    positives, negatives = np.sort(x[y == 1]), np.sort(x[y != 1])
    starts = np.append(positives, np.inf)
    lost = np.arange(len(starts)) - negatives.searchsorted(starts)  # errors, up to a constant
    best = np.flatnonzero(lost == lost.min())
    start = starts[best[len(best) // 2]]
    return np.inf if start == np.inf else gap_below(start, negatives)


def best_interval(x: Floats, y: Ints, price: float = 1) -> tuple[float, float]:
    """The interval with the most positives less `price` times its negatives.

    At price 1 it makes the fewest errors.
    """
    positives, negatives = np.sort(x[y == 1]), np.sort(x[y != 1])
    rank = np.arange(len(positives))
    before = rank - price * negatives.searchsorted(positives)
    through = rank + 1 - price * negatives.searchsorted(positives, "right")
    gain = through - np.minimum.accumulate(before)
    if gain.max(initial=0) <= 0:
        return np.inf, -np.inf
    last = gain.argmax()
    first = before[: last + 1].argmin()
    return gap_below(positives[first], negatives), -gap_below(-positives[last], -negatives)


def gap_below(edge: float, negatives: Floats) -> float:
    """A lower end that admits `edge`, half way to the next negative down, if there is one."""
    below = negatives[negatives < edge].max(initial=-np.inf)
    middle = below / 2 + edge / 2
    return float(middle if below < middle or below == -np.inf else edge)  # neighbouring floats


def sorted_sums(x: Floats, sieve: Sieve) -> tuple[Ints, Ints, Keys]:
    """The items in order of x, the places where it can be cut, and the keys' sum up to each."""
    order = np.argsort(x)
    x = x[order]
    cuts = np.flatnonzero(np.append(-np.inf, x) < np.append(x, np.inf))
    return order, cuts, sieve.prefix(sieve.keys[order])[cuts]
