"""What every hypothesis class offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from lgt.arrays import Floats, Ints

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
