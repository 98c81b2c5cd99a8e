"""Which unproved items are worth a look, so that a pass need not score them all."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.guided.evidence import UNKNOWN

SLACK = 5  # spare bits on the list, from which a pass can pick the best questions


class Judged(NamedTuple):
    """Items, the label to guess for each, and the chance that this guess is wrong."""

    rows: Ints
    guess: Ints
    doubt: Floats

    def at(self, index: np.ndarray) -> "Judged":
        return Judged(self.rows[index], self.guess[index], self.doubt[index])

    @property
    def worth(self) -> Floats:
        """About how many coin-toss questions each item can fill."""
        return 2 * np.minimum(self.doubt, 1 - self.doubt)


class Shortlist:
    """The doubtful items among a growing random sample.

    On clean data few items are doubtful, so the list holds those nearest the boundary. On noisy
    data all are, and it is a random batch, which keeps calibration fair. Nothing has to switch.
    """

    def __init__(self, labels: Ints, judge: Callable[[Ints], Judged], order: Ints) -> None:
        self.labels, self.judge, self.order = labels, judge, order
        self.seen = 0  # the sample is order[:seen]
        self.rows = order[:0]
        self.off_list = 0.0  # the worth of the rest of the sample, when it was last judged

    def __call__(self, budget: float, unproved: int) -> Judged:
        """Items worth at least `budget`, if there are as many, the most doubtful first."""
        items = self._judge(self.rows)
        worth, need = items.worth.sum(), budget + SLACK
        if worth > 4 * (need + SLACK) and self.seen > 1024:  # the sample has outgrown its use
            self.seen //= 4
            worth = 0
        elif self.seen == len(self.order):
            need = min(need, max(3 * self.off_list, budget + 1))
        if worth < need and (len(items.rows) < unproved or self.seen < len(self.order)):
            items = self._screen(budget)
        self.rows = items.rows
        return items.at(np.argsort(-items.doubt, kind="stable"))

    def _judge(self, rows: Ints) -> Judged:
        return self.judge(rows[self.labels[rows] == UNKNOWN])

    def _screen(self, budget: float) -> Judged:
        # Rows are sorted because memory is quicker to read in order.
        parts = [self._judge(np.sort(self.order[: self.seen]))]
        worth = parts[0].worth.sum()
        while worth < budget + 2 * SLACK and self.seen < len(self.order):
            more = self.order[self.seen : self.seen + max(64, self.seen // 4)]
            self.seen += len(more)
            parts.append(self._judge(np.sort(more)))
            worth += parts[-1].worth.sum()
        items = Judged(*map(np.concatenate, zip(*parts, strict=True)))
        if worth < budget + 1.5:
            return items
        keep = items.worth > 0.04 * worth / len(items.rows)
        self.off_list = items.worth[~keep].sum()
        return items.at(keep)
