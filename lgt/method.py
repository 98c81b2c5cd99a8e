"""What a method is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.errors import InputError
from lgt.queries import Kind, Plan

Status = Literal["certified", "unique", "ambiguous", "unproved"]


@dataclass
class Task:
    """All that a method may know: the features, the kind of oracle and the number of classes.

    A method calls `proved(count)` whenever the answers prove that many more labels.
    """

    features: Any
    kind: Kind
    K: int
    rng: np.random.Generator
    proved: Callable[[int], None] = lambda count: None

    def __post_init__(self) -> None:
        given = self.features
        if not hasattr(given, "shape"):
            self.features = np.asarray(given, dtype=object)
        if not self.features.shape:
            raise InputError(
                f"X must be an array or a DataFrame with a row per item, not {given!r}"
            )

    @cached_property
    def n(self) -> int:
        return int(self.features.shape[0])

    @cached_property
    def X(self) -> Floats:
        """The features as an n × dim array of finite numbers."""
        from lgt.features import encode

        return encode(self.features)


@dataclass(frozen=True)
class Side:
    """The items of one stage of Algorithm 1 that its hypothesis gave one label."""

    stage: int  # i, from 1
    trained_on: int  # labels known before the stage: K_{i-1}
    guess: int  # the predicted label's code
    items: Ints
    errors: int
    queries: int
    hypothesis: Callable[[Floats], Ints] | None  # none in the first stage


@dataclass(frozen=True)
class Recovery:
    """A method's label codes in row order, and how far they can be trusted."""

    labels: Ints
    status: Status = "certified"
    sides: tuple[Side, ...] = ()  # Algorithm 1's record
    work: int = 0  # a non-adaptive decoder's steps


class Method(ABC):
    """A way to recover every label."""

    @property
    @abstractmethod
    def oracles(self) -> tuple[Kind, ...]:
        """The kinds of oracle that can serve this method."""

    @abstractmethod
    def plan(self, task: Task) -> Plan[Recovery]:
        """Ask rounds of pools until the labels are found."""

    def require(self, kind: Kind) -> None:
        """Refuse an oracle that cannot serve this method."""
        if kind not in self.oracles:
            raise InputError(
                f"{type(self).__name__} cannot run under the '{kind}' oracle; "
                f"it takes {', '.join(map(repr, self.oracles))}"
            )
