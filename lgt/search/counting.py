"""Searches for the histogram oracle: count everything, then split every mixed block."""

from dataclasses import dataclass, replace

import numpy as np

from lgt.arrays import Ints, spans
from lgt.errors import Contradiction
from lgt.method import Task
from lgt.queries import Kind, Plan, Pools
from lgt.search.base import Search
from lgt.search.blocks import MISFIT, Blocks


class CountSearch(Search):
    """A search that needs no hints: its first count tells it more."""

    @property
    def oracles(self) -> tuple[Kind, ...]:
        return ("histogram",)


@dataclass(frozen=True)
class Halving(CountSearch):
    """Count the left half of each mixed block. The right half's counts follow for free."""

    def needs_shuffle(self, task: Task) -> bool:
        return False

    def find(self, task: Task, items: Ints, guess: int, rate: float | None) -> Plan[Ints]:
        labels = np.empty(len(items), dtype=np.int16)
        if not len(items):
            return labels
        lo, hi = np.array([0]), np.array([len(items)])
        (counts,) = yield [Pools.between(items, lo, hi)]
        while True:
            pure = counts.max(axis=1) == hi - lo
            sizes = (hi - lo)[pure]
            labels[spans(lo[pure], hi[pure])] = np.repeat(counts[pure].argmax(axis=1), sizes)
            task.proved(int(sizes.sum()))
            lo, hi, counts = lo[~pure], hi[~pure], counts[~pure]
            if not len(lo):
                return labels
            mid = (lo + hi) // 2
            (left,) = yield [Pools.between(items, lo, mid)]
            if (left > counts).any():
                raise Contradiction(MISFIT)
            lo, hi = np.append(lo, mid), np.append(mid, hi)
            counts = np.vstack([left, counts - left])


@dataclass(frozen=True)
class Detecting(CountSearch):
    """Halving in which a detecting matrix reads several blocks' counts from each query."""

    def find(self, task: Task, items: Ints, guess: int, rate: float | None) -> Plan[Ints]:
        n = len(items)
        blocks = Blocks(n, task.K)  # of positions in `items`
        while n:
            pools = blocks.split() if len(blocks.items) else Pools(np.arange(n), np.array([0, n]))
            (answers,) = yield [replace(pools, items=items[pools.items])]
            proved = len(blocks.absorb(pools, answers))
            task.proved(proved)
            n -= proved
        return blocks.home
