"""What yes/no answers prove."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Bools, Floats, Ints
from lgt.errors import Contradiction
from lgt.guided.beliefs import Failures, Stages, believe
from lgt.guided.evidence import UNKNOWN, Evidence, Forecast
from lgt.guided.layers import early_round, last_round
from lgt.queries import Kind, Pools, Round

# The OR oracle is only worth pooling for when positives are rare: until more is known, this rare.
PRESUMED_RATE = 0.1


class Verdicts(Evidence):
    """The labels that each item may still have, and the failed pools that are not yet explained.

    An item in such a pool is pooled again under the same label only. All open pools can then be
    explained at once, so these deductions miss no proof and no contradiction.
    """

    def __init__(self, n: int, K: int, kind: Kind) -> None:
        super().__init__(n, K, kind)
        self._possible: Bools = np.ones((n, K), dtype=bool)
        self._asked: Bools = np.zeros(n, dtype=bool)
        # First asked alone, between two classes: such labels are proved whatever they are.
        self._alone: Bools = np.zeros(n, dtype=bool)
        self._open = Failures(*np.empty((3, 0), dtype=np.intp))
        self._stages = Stages(n, K)

    def grant(self, items: Ints, labels: Ints) -> None:
        self._prove(items, labels)
        self._deduce()

    def absorb(self, pools: Pools, answers: NDArray[Any]) -> None:
        assert pools.label is not None and pools.design is None
        failed, sizes = ~np.asarray(answers, dtype=bool), pools.sizes
        suspect = np.repeat(failed, sizes)
        if self.K == 2:
            singles = pools.items[pools.cuts[:-1][sizes == 1]]
            self._alone[singles[~self._asked[singles]]] = True
        self._asked[pools.items] = True
        self._prove(pools.items[~suspect], pools.label)
        self._open = Failures(
            np.append(self._open.members, pools.items[suspect]),
            np.append(self._open.sizes, sizes[failed]),
            np.append(self._open.claims, np.full(failed.sum(), pools.label)),
        )
        self._deduce()

    def chances(self, forecast: Forecast) -> Floats:
        """Each item's chances, given all the answers."""
        if (self.labels != UNKNOWN).all():
            return self._possible.astype(float)
        return self._believe(forecast, self._open.minimal())[1]

    def next_round(
        self,
        forecast: Forecast,
        rng: np.random.Generator,
        max_pool: int | None,
        rounds_left: int | None,
    ) -> Round:
        if (self.labels != UNKNOWN).all():
            return []
        n = len(self.labels)
        items: Ints = np.arange(n)
        rounds = rounds_left or np.inf
        if forecast.informed:
            prior = self._forecast(forecast)
            rate = 1 - prior[items, self._guess(prior)].mean()
            items = self._stages.audit(self.labels, self._asked, max(rate, 1 / n), rounds)
        elif self.kind != "or" or n > 128:  # on fewer, a pilot costs more than presuming a rate
            items, rounds = self._stages.pilot(self.labels, self._asked, rounds)
        items = np.sort(items[self.labels[items] == UNKNOWN])
        if rounds == 1:
            groups = last_round(items, self._possible)
        else:
            failures = self._open.minimal()
            before, after = self._believe(forecast, failures, rounds)
            guess = self._guess(after)
            guess[failures.members] = failures.spread(failures.claims)
            groups = early_round(items, guess, before, after, failures, max_pool or n, rounds, rng)
        return [pools for pools in groups if len(pools)]

    def _believe(
        self, forecast: Forecast, failures: Failures, rounds: float = np.inf
    ) -> tuple[Floats, Floats]:
        chances = self._forecast(forecast)
        if not forecast.informed:
            # A sample of m labels can miss exceptions at a rate near 1/m. The fewer rounds are
            # left to mend a pool that is far too large, the more that must be planned for.
            m = len(self._stages.sample(self.labels)) + int(self._granted.sum())
            chances = chances + 1.5 / ((self.K - 1) * max(m, 100) * (rounds - 1) ** 2)
        unseen = self._asked & (self._shown(forecast) == UNKNOWN)
        return believe(chances, self._possible, self._asked, unseen, failures)

    @property
    def _granted(self) -> Bools:
        return ~self._asked & (self.labels != UNKNOWN)

    def _guess(self, chances: Floats) -> Ints:
        """The label to pool each item under."""
        return np.zeros(len(chances), dtype=int) if self.kind == "or" else chances.argmax(axis=1)

    def _shown(self, forecast: Forecast) -> Ints:
        """The labels that it is safe to show. A prior is shown none."""
        shown = np.full_like(self.labels, UNKNOWN)
        # Granted labels may be hand-picked, and `believe` mends the rates that they suggest.
        # If they are all alike, they tell nothing until a pilot gives them a contrast.
        granted = np.flatnonzero(self._granted)
        sample = self._stages.sample(self.labels)
        if not forecast.informed and (len(sample) or len(np.unique(self.labels[granted])) > 1):
            rows = np.concatenate([sample, granted, np.flatnonzero(self._alone)])
            shown[rows] = self.labels[rows]
        return shown

    def _forecast(self, forecast: Forecast) -> Floats:
        shown = self._shown(forecast)
        blind = not forecast.informed and forecast.prior is None
        if self.kind == "or" and blind and (shown == UNKNOWN).all():
            return np.tile([1 - PRESUMED_RATE, PRESUMED_RATE], (len(shown), 1))
        return forecast(shown)

    def _prove(self, items: Ints, labels: Ints | int) -> None:
        if not self._possible[items, labels].all():
            raise Contradiction("an item is given a label that other answers rule out")
        self._possible[items] = False
        self._possible[items, labels] = True
        self.labels[items] = labels

    def _rule_out(self, items: Ints, labels: Ints) -> None:
        self._possible[items, labels] = False
        left = self._possible[items]
        count = left.sum(axis=1)
        if not count.all():
            raise Contradiction("the answers rule out every label of an item")
        self.labels[items] = np.where(count == 1, left.argmax(axis=1), UNKNOWN)

    def _deduce(self) -> None:
        """Close the pools that an exception explains, and convict the last suspect of a pool."""
        while len((pools := self._open).sizes):
            claims = pools.spread(pools.claims)
            suspect = self.labels[pools.members] != claims
            count = pools.gather(np.add, suspect)
            if not count.all():
                raise Contradiction("a pool has an exception, but other answers clear its items")
            unexplained = pools.gather(np.logical_and, self._possible[pools.members, claims])
            narrowed = Failures(pools.members[suspect], count, pools.claims)
            self._open = narrowed.only(unexplained & (count > 1))
            convicted = narrowed.only(unexplained & (count == 1))
            if not len(convicted.members):
                return
            self._rule_out(convicted.members, convicted.claims)
