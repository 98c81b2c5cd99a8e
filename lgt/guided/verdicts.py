"""What yes/no answers prove."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Bools, Ints, cuts_of
from lgt.errors import Contradiction
from lgt.guided.evidence import UNKNOWN, Evidence, Forecast
from lgt.queries import Kind, Pools, Round


class Verdicts(Evidence):
    """The labels each item may still have, and the failed pools that no item explains yet."""

    def __init__(self, n: int, K: int, kind: Kind) -> None:
        super().__init__(n, K, kind)
        self.possible: Bools = np.ones((n, K), dtype=bool)
        self.asked: Bools = np.zeros(n, dtype=bool)
        # Open pool j has sizes[j] of the members, and one of them lacks the label claims[j].
        self._members: Ints = np.empty(0, dtype=np.intp)
        self._sizes: Ints = np.empty(0, dtype=np.intp)
        self._claims: Ints = np.empty(0, dtype=np.intp)

    def grant(self, items: Ints, labels: Ints) -> None:
        self._prove(items, labels)
        self._deduce()

    def absorb(self, pools: Pools, answers: NDArray[Any]) -> None:
        assert pools.label is not None and pools.design is None
        failed, sizes = ~np.asarray(answers, dtype=bool), pools.sizes
        suspect = np.repeat(failed, sizes)
        self.asked[pools.items] = True
        self._prove(pools.items[~suspect], pools.label)
        self._members = np.append(self._members, pools.items[suspect])
        self._sizes = np.append(self._sizes, sizes[failed])
        self._claims = np.append(self._claims, np.full(failed.sum(), pools.label))
        self._deduce()

    def next_round(
        self,
        forecast: Forecast,
        rng: np.random.Generator,
        max_pool: int | None,
        rounds_left: int | None,
    ) -> Round:
        ask = self.possible & (self.possible.cumsum(axis=1) < self.possible.sum(axis=1)[:, None])
        return [
            Pools.singly(np.flatnonzero(ask[:, c]), c) for c in range(self.K) if ask[:, c].any()
        ]

    def _prove(self, items: Ints, labels: Ints | int) -> None:
        if not self.possible[items, labels].all():
            raise Contradiction("an item is given a label that other answers rule out")
        self.possible[items] = False
        self.possible[items, labels] = True
        self.labels[items] = labels

    def _rule_out(self, items: Ints, labels: Ints) -> None:
        self.possible[items, labels] = False
        left = self.possible[items]
        count = left.sum(axis=1)
        if not count.all():
            raise Contradiction("the answers rule out every label of an item")
        self.labels[items] = np.where(count == 1, left.argmax(axis=1), UNKNOWN)

    def _deduce(self) -> None:
        """Close the pools that an exception explains, and convict the last suspect of a pool."""
        while len(self._sizes):
            members, sizes, claims = self._members, self._sizes, self._claims
            starts, claim = cuts_of(sizes)[:-1], np.repeat(claims, sizes)
            suspect = self.labels[members] != claim
            count = np.add.reduceat(suspect, starts, dtype=np.intp)
            if not count.all():
                raise Contradiction(
                    "a pool has an exception, yet other answers clear all its items"
                )
            unexplained = np.logical_and.reduceat(self.possible[members, claim], starts)
            stays, ends = unexplained & (count > 1), unexplained & (count == 1)
            self._members = members[suspect & np.repeat(stays, sizes)]
            self._sizes, self._claims = count[stays], claims[stays]
            if not ends.any():
                return
            self._rule_out(members[suspect & np.repeat(ends, sizes)], claims[ends])
