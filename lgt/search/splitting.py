"""Binary splitting: ask only questions whose answer is close to a coin toss."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lgt.arrays import Bools, Floats, Ints, spans
from lgt.method import Task
from lgt.queries import Plan, Pools
from lgt.search.base import YesNoSearch

# Chances stay this far from 0 and 1, so that running sums of them keep their order.
TINY = 1e-10


def pool_size(chance: Floats) -> Floats:
    """How many items with this chance of an exception make a pool that is clean half the time.

    This is the best Golomb code for the gaps between exceptions (Gallager and Van Voorhis 1975).
    """
    chance = np.clip(chance, TINY, 1 - TINY)
    return np.ceil(np.log(2 - chance) / -np.log1p(-chance))


def even_cutter(chance: Floats) -> Callable[[Ints, Ints], Ints]:
    """Cuts failed ranges a:b where the left part is as likely to be clean as not."""
    # A range a:b is clean with chance exp(mass[a] - mass[b]).
    mass = np.append(0, np.cumsum(-np.log1p(-np.clip(chance, TINY, 1 - TINY))))
    middles = (mass[:-1] + mass[1:]) / 2

    def cut(a: Ints, b: Ints) -> Ints:
        even = mass[a] - np.log1p(np.expm1(mass[a] - mass[b]) / 2)
        return np.clip(np.searchsorted(middles, even), a + 1, b - 1)

    return cut


def first_exceptions(pools: Pools, chance: Floats) -> Plan[tuple[Ints, Ints]]:
    """Ask the pools, and split each failed one by `chance` until its first exception is alone.

    Returns the positions in `pools.items` that are proved to fit, and those proved not to. Of
    the items behind an exception nothing is learnt, so they can be pooled afresh at no loss.
    """
    (clean,) = yield [pools]
    starts, ends = pools.cuts[:-1], pools.cuts[1:].copy()
    lo, hi = starts[~clean], ends[~clean]
    if (hi - lo > 1).any():
        cut = even_cutter(chance)
        while (wide := np.flatnonzero(hi - lo > 1)).size:
            a, b = lo[wide], hi[wide]
            mid = cut(a, b)
            (left_clean,) = yield [Pools.between(pools.items, a, mid, pools.label)]
            lo[wide], hi[wide] = np.where(left_clean, mid, a), np.where(left_clean, b, mid)
    ends[~clean] = lo
    return spans(starts, ends), lo


@dataclass(frozen=True)
class Splitting(YesNoSearch):
    """Binary splitting, with a pool size that follows the rate of exceptions seen so far."""

    def exceptions(self, task: Task, items: Ints, label: int, rate: float | None) -> Plan[Bools]:
        wrong = np.zeros(len(items), dtype=bool)
        queue = np.arange(len(items))
        # Exceptions and fits so far. The hint weighs as much as one of the rarer kind.
        p = 0.5 if rate is None else min(max(rate, TINY), 1 - TINY)
        seen = np.array([p, 1 - p]) / min(p, 1 - p) / (2 if rate is None else 1)
        while len(queue):
            # If the guess proves to be the rarer of two classes, ask about the other.
            flip = bool(seen[0] > seen[1] and task.K == 2 and task.kind != "or")
            chance = seen[int(flip)] / seen.sum()
            size = int(pool_size(chance))
            # The better the rate is known, the more pools are asked at once. A part-filled pool
            # waits for the items that the others give back.
            count = max(1, min(int(seen[int(flip)]), len(queue) // size))
            cuts = np.minimum(np.arange(count + 1) * size, len(queue))
            batch = queue[: cuts[-1]]
            pools = Pools(items[batch], cuts, 1 - label if flip else label)
            fits, misfits = yield from first_exceptions(pools, np.full(len(batch), chance))
            if flip:
                fits, misfits = misfits, fits
            wrong[batch[misfits]] = True
            seen += len(misfits), len(fits)
            back = np.delete(batch, np.concatenate([fits, misfits]))
            queue = queue[len(batch) - len(back) :]
            queue[: len(back)] = back
        return wrong
