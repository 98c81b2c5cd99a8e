"""Guided recovery under the histogram oracle: a few random stages, each counted to the end."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Floats, Ints, cuts_of
from lgt.guided.evidence import UNKNOWN, Evidence, Forecast
from lgt.method import Task
from lgt.one_round.method import MAX_DIM, Survey
from lgt.queries import Kind, Plan, Pools, Round
from lgt.search.blocks import Blocks, cut, fan_out

FIRST = 64  # items in the first stage
GROWTH = 12  # of the labels known, from one stage to the next
SKILL = 0.1  # a forecast that saves less than this share of the labels' entropy is of no use yet
PROBE = 0.015  # the share of the items that is spent on finding out whether it ever will be
RESERVE = 8  # rounds kept for the last stage, under a cap
BLIND = 0.02  # the share of exceptions planned for under a cap, before any label is known
BAND = 0.15


class Counts(Evidence):
    """Blocks of known counts, and the fair sample: the labels known when none was last open."""

    def __init__(self, n: int, K: int, kind: Kind = "histogram") -> None:
        super().__init__(n, K, kind)
        self.blocks = Blocks(n, K)
        self.sample = self.labels.copy()

    def grant(self, items: Ints, labels: Ints) -> None:
        self.blocks.home[items] = self.labels[items] = self.sample[items] = labels

    def absorb(self, pools: Pools, answers: NDArray[Any]) -> None:
        proved = self.blocks.absorb(pools, answers)
        self.labels[proved] = self.blocks.home[proved]
        if not len(self.blocks.items):
            self.sample = self.labels.copy()

    def chances(self, forecast: Forecast) -> Floats:
        blocks = self.blocks
        chances = np.array(forecast(self.sample))
        if len(blocks.items):
            chances[blocks.items] = self._within_blocks(chances)
        known = np.flatnonzero(self.labels != UNKNOWN)
        chances[known] = np.eye(self.K)[self.labels[known]]
        return chances

    def next_round(
        self,
        forecast: Forecast,
        rng: np.random.Generator,
        max_pool: int | None,
        rounds_left: int | None,
    ) -> Round:
        rounds = rounds_left or math.inf
        fresh = np.flatnonzero(self.blocks.home == self.K)
        asked = []
        if len(self.blocks.items):
            own = max(1, rounds - RESERVE) if len(fresh) else rounds
            doubt = None if own == 1 else _doubt(self._within_blocks(forecast(self.sample)))
            asked.append(self.blocks.split(doubt, own, max_pool))
        if len(fresh) and (rounds == 1 or not asked):
            asked.append(self._open_stage(forecast, rng.permutation(fresh), max_pool, rounds))
        return asked

    def _within_blocks(self, chances: Floats) -> Floats:
        """The open items' chances, scaled towards their blocks' counts."""
        blocks = self.blocks
        cuts, chances = blocks.cuts, chances[blocks.items] + 1e-9
        chances *= np.repeat(blocks.counts / np.add.reduceat(chances, cuts[:-1]), np.diff(cuts), 0)
        return chances / chances.sum(axis=1, keepdims=True)

    def _open_stage(
        self, forecast: Forecast, fresh: Ints, max_pool: int | None, rounds: float
    ) -> Pools:
        """The first counts of a new stage, which takes the first of the shuffled `fresh` items."""
        known = len(self.labels) - len(fresh)
        blind = rounds == 1 or not (known or forecast.informed)
        chances = None if blind else forecast(self.sample)
        stage = fresh[: _stage_size(known, len(fresh), chances, rounds)]
        if len(stage) < len(fresh):
            rounds = max(1, rounds - RESERVE)
        if chances is None:
            doubt, side = np.full(len(stage), BLIND), np.zeros(len(stage), dtype=int)
        else:
            doubt = _doubt(chances[stage])
            side = 2 * chances[stage].argmax(axis=1) + (doubt > BAND)
            order = np.lexsort([doubt, side])
            stage, doubt, side = stage[order], doubt[order], side[order]
        sizes = np.unique(side, return_counts=True)[1]
        cuts = cuts_of(sizes)
        if rounds < math.inf:
            parts = fan_out(sizes, np.add.reduceat(doubt, cuts[:-1]), rounds)
            cuts = cut(cuts, parts, doubt ** (1 - 1 / rounds))
        if max_pool is not None:
            cuts = cut(cuts, -(-np.diff(cuts) // max_pool), None)
        return self.blocks.count(stage, cuts[:-1], cuts[1:], max_pool)


def _doubt(chances: Floats) -> Floats:
    """Each item's chance of not having its likeliest label."""
    return np.maximum(1 - chances.max(axis=1), 1e-9)


def _stage_size(known: int, fresh: int, chances: Floats | None, rounds: float) -> int:
    from scipy.special import entr

    n = known + fresh
    if rounds < (3 if chances is None else RESERVE + 4):
        return fresh
    if chances is None:
        return FIRST if rounds >= RESERVE + 5 else int(3 * n**0.5)
    if entr(chances).sum(axis=1).mean() > (1 - SKILL) * entr(chances.mean(axis=0)).sum():
        if 2 * known > PROBE * n:
            return fresh
        return min(max(FIRST, GROWTH * known), math.ceil(PROBE * n) - known)
    known = max(known, FIRST)
    stages = max(1, round(math.log(n / known, GROWTH)))
    return fresh if stages == 1 else round(known * (n / known) ** (1 / stages)) - known


def open_with_one_round(task: Task, evidence: Evidence) -> Plan[None]:
    """Try to prove every label with `OneRound`'s counts and one more.

    If the positives found are all positive, the total shows that there are no others. If no
    halfspace fits the counts, the evidence is left as it was.
    """
    d = task.X.shape[1] + 1
    if d > MAX_DIM or task.n < 20 * d:
        return
    survey = Survey(task.X, task.rng)
    for queries in (2 * d, 3 * d):
        yield from survey.ask(queries)
        labels, _ = survey.decode()
        if labels is not None:
            total = survey.positives[0]
            everything = Pools(np.arange(task.n), np.array([0, task.n]))
            evidence.absorb(everything, np.array([[task.n - total, total]]))
            if 0 < total < task.n:
                positives = Pools(np.flatnonzero(labels), np.array([0, total]))
                (answers,) = yield [positives]
                evidence.absorb(positives, answers)
            return
