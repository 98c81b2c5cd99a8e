"""The explicit state from which a guided round is planned."""

from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Floats, Ints
from lgt.queries import Kind, Pools, Round

UNKNOWN = -1


class Forecast(Protocol):
    """Chances for every item, as a function of the labels it is shown and of nothing else."""

    @property
    def prior(self) -> Floats | None:
        """The user's own chances."""

    @property
    def informed(self) -> bool:
        """Whether to plan from the prior, with no pilot to train a learner."""

    def __call__(self, labels: Ints, rows: Ints | slice = slice(None)) -> Floats:
        """Calibrated chances, rows × K. The labels that are not UNKNOWN must be a fair sample."""


class Evidence(ABC):
    """What the answers so far prove. It follows from the pools and their answers alone."""

    def __init__(self, n: int, K: int, kind: Kind) -> None:
        self.K, self.kind = K, kind
        self.labels: Ints = np.full(n, UNKNOWN, dtype=np.int16)

    @abstractmethod
    def grant(self, items: Ints, labels: Ints) -> None:
        """Take labels that were known before any query."""

    @abstractmethod
    def absorb(self, pools: Pools, answers: NDArray[Any]) -> None:
        """Draw the conclusions from a group's answers, or raise `Contradiction`."""

    @abstractmethod
    def chances(self, forecast: Forecast) -> Floats:
        """n × K chances, given the forecast and the answers so far."""

    @abstractmethod
    def next_round(
        self,
        forecast: Forecast,
        rng: np.random.Generator,
        max_pool: int | None,
        rounds_left: int | None,
    ) -> Round:
        """The pools to ask next. With one round left, their answers prove every label."""
