"""Which unproved items are worth a look, so that a pass need not score them all."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lgt.arrays import Floats, Ints, matches
from lgt.guided.log import UNKNOWN, Log

SLACK = 5  # spare bits on the list, from which a pass can pick the best questions


class Judged(NamedTuple):
    """Items, the label to guess for each, and the probability that this guess is wrong."""

    rows: Ints
    guess: Ints
    doubt: Floats
    further: Floats  # the guesses to expect after this one, if there are several classes

    @classmethod
    def none(cls) -> "Judged":
        return cls(*np.empty((2, 0), dtype=np.intp), *np.empty((2, 0)))

    @property
    def bits(self) -> Floats:
        """About how many queries each item will cost."""
        q = np.clip(self.doubt, 1e-300, 0.5)
        return self.further - (q * np.log(q) + (1 - q) * np.log1p(-q)) / np.log(2)

    def then(self, others: "Judged") -> "Judged":
        return Judged._make(map(np.append, self, others))

    def at(self, index: np.ndarray) -> "Judged":
        index = np.flatnonzero(index) if index.dtype == bool else index  # a mask is slower
        return Judged._make(part[index] for part in self)

    @property
    def worth(self) -> Floats:
        """About how many coin-toss questions each item can fill."""
        return 2 * np.minimum(self.doubt, 1 - self.doubt)


class Shortlist:
    """The doubtful items among a growing random sample.

    On clean data few items are doubtful, so the list holds those nearest the boundary. On noisy
    data all are, and it is a random batch, which keeps calibration fair. Nothing has to switch.
    """

    def __init__(self, log: Log, judge: Callable[[Ints], Judged], order: Ints) -> None:
        self.log, self.judge, self.order = log, judge, order
        self.seen = 0  # the sample is order[:seen]
        self.rows = order[:0]
        self.off_list = 0.0  # the worth of the items that were last left off

    def __call__(self, budget: float, unproved: int, suspects: Ints) -> Judged:
        """Items worth at least `budget`, if there are as many."""
        items, need = self._judge(self.rows), budget + SLACK
        if items.worth.sum() > 4 * (need + SLACK) and self.seen > 1024:
            self.seen //= 4  # the sample has outgrown its use
            self.rows = self.order[: self.seen]
            items = self._judge(self.rows)
        if self.seen < len(self.order) and items.worth.sum() < need:
            items = self._trimmed(self._grown(items, need + SLACK), budget)
        # With no new items left, look again at those that were left off.
        need = min(need, max(3 * self.off_list, budget + 1))
        if self.seen == len(self.order) and len(items.rows) < unproved and items.worth.sum() < need:
            items = self._trimmed(self.judge(np.flatnonzero(self.log.labels == UNKNOWN)), budget)
        # Suspects are not judged, but stay listed for when their pools are explained.
        self.rows = np.append(items.rows, self.rows[matches(self.rows, suspects)[0]])
        return items

    def _judge(self, rows: Ints) -> Judged:
        return self.judge(rows[self.log.labels[rows] == UNKNOWN])

    def _grown(self, items: Judged, target: float) -> Judged:
        parts, worth = [items], items.worth.sum()
        while worth < target and self.seen < len(self.order):
            more = self.order[self.seen : self.seen + max(64, self.seen // 4)]
            self.seen += len(more)
            parts.append(self._judge(np.sort(more)))  # memory is quicker to read in order
            worth += parts[-1].worth.sum()
        return Judged(*map(np.concatenate, zip(*parts, strict=True)))

    def _trimmed(self, items: Judged, budget: float) -> Judged:
        worth = items.worth.sum()
        keep = items.worth > 0.04 * worth / len(items.rows)
        self.off_list = items.worth[~keep].sum()
        # The sure items stay if they are needed, or if they can fill a pool that tests them.
        return items if worth < budget + 1.5 or self.off_list > 1 else items.at(keep)
