"""A round whose replies come in pieces, and the search for a reply that cannot be true."""

from bisect import bisect_left
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lgt.arrays import cuts_of
from lgt.detecting import DetectingMatrix
from lgt.errors import Contradiction
from lgt.guided.log import Log
from lgt.oracle import as_answers
from lgt.queries import Kind, Pools, Round

Replies = dict[int, Any]  # by query number, each as `check_reply` returns it


class Clash(Contradiction):
    """A contradiction, traced to a query."""

    def __init__(self, number: int, reason: str) -> None:
        super().__init__(f"query {number}: {reason}")
        self.number, self.reason = number, reason


@dataclass
class Asked:
    """A round that was handed out, and the replies so far."""

    groups: Round
    kind: Kind
    replies: Replies = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.firsts = 1 + cuts_of([len(pools) for pools in self.groups])

    def __len__(self) -> int:
        return int(self.firsts[-1]) - 1

    @property
    def open(self) -> list[int]:
        """The numbers of the queries with no reply yet."""
        return [number for number in range(1, len(self) + 1) if number not in self.replies]

    def locate(self, number: int) -> tuple[Pools, int]:
        """A query's group, and its place in it."""
        group = int(self.firsts.searchsorted(number, side="right")) - 1
        return self.groups[group], number - int(self.firsts[group])

    def absorb(self, new: Replies, log: Log) -> None:
        """Show the log what these replies add to those before."""
        numbers = np.array(sorted(new), dtype=int)
        pieces = np.split(numbers, numbers.searchsorted(self.firsts[1:-1]))
        for pools, first, piece in zip(self.groups, self.firsts.tolist(), pieces, strict=False):
            if not len(piece):
                continue
            if pools.design is None:
                starts, stops = pools.cuts[piece - first], pools.cuts[piece - first + 1]
                pools = Pools.between(pools.items, starts, stops, pools.label)
            else:  # a design is decoded only when all of it is answered
                piece = np.arange(first, first + len(pools))
            replies = [new.get(number, self.replies.get(number)) for number in piece.tolist()]
            if None not in replies:
                log.absorb(pools, as_answers(np.array(replies), self.kind, pools.label))

    def blame(self, new: Replies, log: Log, error: Contradiction) -> Clash:
        """Find the first of the new replies that shows their contradiction with `log`."""
        pairs = list(new.items())
        shown = _least(len(pairs), log, lambda k, copy: self.absorb(dict(pairs[:k]), copy))
        number = pairs[shown - 1][0]
        pools, place = self.locate(number)
        design = pools.design
        if not isinstance(design, DetectingMatrix):
            return Clash(number, f"this answer contradicts the others ({error})")

        # The counts of one matrix are decoded together, so that is as near as one can point.
        first, edges, replies = number - place, cuts_of(design.tiles).tolist(), self.replies | new

        def absorb_tiles(k: int, copy: Log) -> None:
            loads = design.loads[: edges[k]]
            cuts = pools.cuts[: loads.sum() + 1]
            tiles = DetectingMatrix(design.tiles[:k], loads, design.weights[: loads.sum()])
            counts = np.array([replies[first + j] for j in range(edges[k])])
            copy.absorb(Pools(pools.items[: cuts[-1]], cuts, design=tiles), counts)

        tile = _least(len(design.tiles), log, absorb_tiles)
        suspects = range(first + edges[tile - 1], first + edges[tile])
        return Clash(
            next((suspect for suspect in suspects if suspect in new), number),
            f"the counts for queries {suspects[0]} to {suspects[-1]} contradict each other or "
            "earlier answers, and any of them may be the wrong one",
        )


def _least(most: int, log: Log, absorb: Callable[[int, Log], None]) -> int:
    """The least k up to `most` for which `absorb(k, a copy of the log)` contradicts."""

    def fails(k: int) -> bool:
        try:
            absorb(k, deepcopy(log))
        except Contradiction:
            return True
        return False

    return bisect_left(range(most), True, lo=1, key=fails)
