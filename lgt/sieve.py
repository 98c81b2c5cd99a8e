"""One round of random pools, and how to sift a class's labellings by its answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Bools, Ints
from lgt.queries import Kind, Pools

Keys = NDArray[np.uint64]


@dataclass(frozen=True)
class QueryMatrix:
    """The paper's m × n matrix Q, kept as the items of each pool. It is a `Design`."""

    n: int
    rows: list[Ints]

    @classmethod
    def random(cls, m: int, n: int, density: float, rng: np.random.Generator) -> "QueryMatrix":
        """Independent entries. An empty pool stays, or the entries would depend on each other."""

        def row() -> Ints:
            if n * density > 1000 and density < 0.05:  # the same law, without n coins
                return np.sort(rng.choice(n, rng.binomial(n, density), replace=False))
            return (rng.random(n) < density).nonzero()[0]

        return cls(n, [row().astype(np.int32) for _ in range(m)])

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, pool: int) -> Ints:
        return self.rows[pool]

    def apply(self, values: Ints | Bools) -> Ints:
        return np.array([values.take(row).sum() for row in self.rows], dtype=np.int64)

    def in_any(self, pools: Bools) -> Bools:
        """Which items are in at least one of these pools."""
        found = np.zeros(self.n, dtype=bool)
        for j in np.flatnonzero(pools):
            found[self.rows[j]] = True
        return found

    def pools(self, label: int | None = None) -> Pools:
        return Pools(np.arange(self.n), np.arange(self.n + 1), label, self)


class Sieve:
    """The test Qỹ = z, and a hash that rules out nearly every ỹ that fails it.

    Each item has a key. If a labelling matches, its positives' keys add up, by `plus`, to
    `target`, so prefix sums test a whole run of items at once. The converse may fail: only
    `matches` has the last word. Under `or`, the keys speak for the negative pools alone.
    """

    def __init__(self, Q: QueryMatrix, z: Ints, kind: Kind, rng: np.random.Generator) -> None:
        self.Q, self.z, self.kind = Q, z, kind
        self.examined = 0  # labellings; each search adds its own
        self.plus: np.ufunc = np.bitwise_xor if kind == "parity" else np.add
        self.minus: np.ufunc = np.bitwise_xor if kind == "parity" else np.subtract
        weights = rng.integers(2**64, size=len(Q), dtype=np.uint64)
        if kind == "or":
            weights[z > 0] = 0
        self.target = self.plus.reduce(weights * z.astype(np.uint64))
        self.keys: Keys = np.zeros(Q.n, dtype=np.uint64)
        for j in np.flatnonzero(weights):
            self.keys[Q.rows[j]] = self.plus(self.keys.take(Q.rows[j]), weights[j])

    @cached_property
    def columns(self) -> NDArray[np.uint8]:
        """Each item's column of Q, as packed bits."""
        packed = np.zeros(((len(self.Q) + 7) // 8, self.Q.n), dtype=np.uint8)
        for j, row in enumerate(self.Q.rows):
            packed[j // 8][row] |= 128 >> j % 8
        return packed.T

    def matches(self, positives: Ints) -> bool:
        """Whether the labelling with these positives gives exactly the answers z."""
        if self.kind == "or":  # many pass the hash here, so read only their own columns
            hit = np.bitwise_or.reduce(self.columns[positives], axis=0)
            return hit.tobytes() == np.packbits(self.z).tobytes()
        y = np.zeros(self.Q.n, dtype=bool)
        y[positives] = True
        counts = self.Q.apply(y)
        return np.array_equal(counts % 2 if self.kind == "parity" else counts, self.z)

    def prefix(self, keys: Keys) -> Keys:
        """The sums of the first 0, 1, 2, … keys, along the first axis."""
        sums = np.zeros((len(keys) + 1, *keys.shape[1:]), dtype=np.uint64)
        self.plus.accumulate(keys, axis=0, out=sums[1:])
        return sums


def equal_pairs(left: Keys, right: Keys, first: Ints) -> Iterator[tuple[int, int]]:
    """Every (i, j) with left[i] = right[j] and j ≥ first[i], lazily: there may be billions."""
    rows = _maybe_among(left, right)
    order = _maybe_among(right, left[rows])
    if not len(order):
        return
    order = order[np.argsort(right[order], kind="stable")]
    ranked, wanted = right[order], left[rows]
    starts, stops = ranked.searchsorted(wanted), ranked.searchsorted(wanted, "right")
    for hit in np.flatnonzero((starts < stops) & (order[stops - 1] >= first[rows])):
        i, equal = rows[hit], order[starts[hit] : stops[hit]]
        for j in equal[equal >= first[i]]:
            yield i, j


def _maybe_among(keys: Keys, others: Keys) -> Ints:
    """The positions of the keys whose low bits occur in `others`. This spares most of a sort."""
    mask = (8 << len(others).bit_length()) - 1
    seen = np.zeros(mask + 1, dtype=bool)
    seen[others.view(np.int64) & mask] = True
    return seen.take(keys.view(np.int64) & mask).nonzero()[0]
