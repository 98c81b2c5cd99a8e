"""What every hypothesis class offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lgt.arrays import Floats, Ints
from lgt.queries import Kind
from lgt.sieve import Sieve

Hypothesis = Callable[[Floats], Ints]  # n × dim features to n label codes


class Labellings(NamedTuple):
    """log₂ N, where N is the number of ways in which a class can label n items."""

    log2: float
    exact: bool  # for items in general position; otherwise `log2` is an upper bound


class HypothesisClass(ABC):
    """A set of rules that label items 0 or 1."""

    @abstractmethod
    def erm(self, X: Floats, y: Ints) -> Hypothesis:
        """A rule with few training errors: none, if the class has such a rule."""

    @abstractmethod
    def vc_dimension(self, dim: int) -> int:
        """The paper's d, for items with `dim` features."""

    @abstractmethod
    def labellings(self, n: int, dim: int) -> Labellings:
        """How many labellings the class has of n items with `dim` features."""

    @property
    def or_density(self) -> float:
        """The chance that an item joins a random pool under the `or` oracle."""
        return 1 / 2

    def search_steps(self, n: int, dim: int, kind: Kind) -> float:
        """About how many array elements `search` handles; infinite if there is no search."""
        return math.inf

    def search(self, X: Floats, sieve: Sieve) -> Iterator[Ints]:
        """The positives of every labelling of X that the sieve's hash does not rule out.

        A labelling may come twice. The one with no positives is left to the caller.
        """
        raise NotImplementedError(f"{self} has no exhaustive search")


def subsets(n: int, k: int) -> int:
    """The number of ways to choose at most k of n items. It is Sauer's bound for d = k."""
    n, term, total = int(n), 1, 1
    for size in range(min(n, int(k))):
        term = term * (n - size) // (size + 1)
        total += term
    return total
