"""Labellings with few positives, as in classical group testing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lgt.arrays import Bools, Floats, Ints, spans
from lgt.errors import require_whole
from lgt.hypotheses.base import Hypothesis, HypothesisClass, Labellings, subsets
from lgt.queries import Kind
from lgt.sieve import Sieve, equal_pairs


@dataclass(frozen=True)
class Sparse(HypothesisClass):
    """At most k positives, wherever they are."""

    k: int

    def __post_init__(self) -> None:
        require_whole("k", self.k)

    def erm(self, X: Floats, y: Ints) -> Hypothesis:
        """Remember the k rows of features that are most often positive, less negative."""
        rows, group = np.unique(_whole_rows(X), return_inverse=True)
        gain = np.bincount(group, np.where(y == 1, 1, -1))
        best = np.argsort(-gain, kind="stable")[: self.k]
        kept = rows[best[gain[best] > 0]]
        return lambda X: np.isin(_whole_rows(X), kept).view(np.int8)

    def vc_dimension(self, dim: int) -> int:
        return self.k

    def labellings(self, n: int, dim: int) -> Labellings:
        return Labellings(math.log2(subsets(n, self.k)), exact=True)

    @property
    def or_density(self) -> float:
        """This gives a negative item its best chance of a pool with no positive."""
        return 1 / (self.k + 1)

    def search_steps(self, n: int, dim: int, kind: Kind) -> float:
        k = min(self.k, n, 200)  # far past any limit already
        return k * (math.isqrt(subsets(n, k)) if kind == "or" else subsets(n, (k + 1) // 2))

    def search(self, X: Floats, sieve: Sieve) -> Iterator[Ints]:
        k = min(self.k, len(X))
        return _cover(k, sieve) if sieve.kind == "or" else _meet_in_the_middle(k, sieve)


def _whole_rows(X: Floats) -> np.ndarray:
    """Each row as one value. Adding 0 gives −0.0 the bytes of 0.0."""
    return np.ascontiguousarray(X + 0.0, dtype=float).view(f"V{8 * X.shape[1]}")[:, 0]


def _meet_in_the_middle(k: int, sieve: Sieve) -> Iterator[Ints]:
    """Join each set's first half to a second half whose keys make up the target."""
    n = len(sieve.keys)
    # For each size: the sets in dictionary order, their keys, and the item after their last.
    halves: list[tuple[Ints, np.ndarray, Ints]]
    halves = [(np.zeros((1, 0), dtype=np.int32), np.zeros(1, np.uint64), np.zeros(1, np.intp))]
    for size in range(1, k + 1):
        if size % 2:
            sets, keys, after = halves[-1]
            added = spans(after, np.full_like(after, n))
            sets = np.column_stack([sets.repeat(n - after, axis=0), added.astype(np.int32)])
            halves.append((sets, sieve.plus(keys.repeat(n - after), sieve.keys[added]), added + 1))
        (heads, head_keys, after), (tails, tail_keys, _) = halves[size // 2], halves[-1]
        sieve.examined += math.comb(n, size)
        first = tails[:, 0].searchsorted(np.arange(n + 1))[after]
        for i, j in equal_pairs(sieve.minus(sieve.target, head_keys), tail_keys, first):
            yield np.concatenate([heads[i], tails[j]])


def _cover(k: int, sieve: Sieve) -> Iterator[Ints]:
    """Cover the positive pools with items that are in no negative pool, by branching."""
    suspects = np.flatnonzero(~sieve.Q.in_any(sieve.z == 0))
    columns = np.unpackbits(sieve.columns[suspects], axis=1, count=len(sieve.z)).view(bool)

    def extend(chosen: list[int], items: Ints, uncovered: Bools) -> Iterator[Ints]:
        """`uncovered` says which of `items` are in each positive pool that `chosen` misses."""
        sieve.examined += bool(chosen)
        room, pools = k - len(chosen), uncovered.shape[1]
        if not pools:
            yield np.array(chosen, dtype=np.intp)
        if not room or np.sort(uncovered.sum(axis=1))[-room:].sum() < pools:
            return
        # The smallest pool left holds a positive. Try each item as its first, the best first.
        tries = uncovered[:, uncovered.sum(axis=0).argmin()] if pools else np.ones(len(items), bool)
        untried = np.ones(len(items), dtype=bool)
        for i in np.flatnonzero(tries)[np.argsort(-uncovered[tries].sum(axis=1), kind="stable")]:
            untried[i] = False
            rest = uncovered[untried][:, ~uncovered[i]]
            yield from extend([*chosen, items[i]], items[untried], rest)

    return extend([], suspects, columns[:, sieve.z == 1])
