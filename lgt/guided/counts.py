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

FIRST = 32  # items in the first stage
GROWTH = 8, 4  # of the labels known from one stage to the next, with no skill and with perfect
PROBE = 0.012  # the share of the items that is spent on finding out whether the forecast helps
SURVEY = 5_000  # items on which the forecast's skill is judged
RESERVE = 8  # rounds kept for the last stage, under a cap
STAGE = 4  # rounds without which a further stage does not pay
BLIND = 0.05  # the share of exceptions planned for under a cap, before any label is known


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
            chances[blocks.items] = self._within_blocks(forecast)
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
        fresh = np.flatnonzero(self.blocks.home == self.K)  # not counted yet
        asked = []
        if len(self.blocks.items):
            own = max(1, rounds - RESERVE) if len(fresh) else rounds
            doubt = None if own == 1 else _doubt(self._within_blocks(forecast))
            asked.append(self.blocks.split(doubt, own, max_pool))
        if len(fresh) and (rounds == 1 or not asked):
            asked.append(self._open_stage(forecast, rng.permutation(fresh), max_pool, rounds))
        return asked

    def _within_blocks(self, forecast: Forecast) -> Floats:
        """The open items' chances, scaled towards their blocks' counts."""
        blocks = self.blocks
        cuts, chances = blocks.cuts, forecast(self.sample, blocks.items) + 1e-9
        chances *= np.repeat(blocks.counts / np.add.reduceat(chances, cuts[:-1]), np.diff(cuts), 0)
        return chances / chances.sum(axis=1, keepdims=True)

    def _skill(self, forecast: Forecast, fresh: Ints) -> float:
        """The share of the entropy that the forecast removes, unless known labels belie it."""
        from scipy.special import entr

        known = np.flatnonzero(self.labels != UNKNOWN)
        chances = forecast(self.sample, fresh)
        claimed = entr(chances).sum(axis=1).mean()
        right = forecast(self.sample, known)[np.arange(len(known)), self.labels[known]]
        seen = -np.log(right + 1e-12).mean()
        return max(0, 1 - max(claimed, seen) / (entr(chances.mean(axis=0)).sum() + 1e-12))

    def _open_stage(
        self, forecast: Forecast, fresh: Ints, max_pool: int | None, rounds: float
    ) -> Pools:
        """The first counts of a new stage, which takes the first of the shuffled `fresh` items."""
        known = len(self.labels) - len(fresh)
        if rounds == 1 or not (known or forecast.informed):
            # If the rounds allow only one stage to learn from, it is a larger one.
            first = FIRST if rounds > RESERVE + STAGE else int(3 * len(fresh) ** 0.5)
            stage = fresh[:first] if rounds > 2 else fresh
            doubt, side = np.full(len(stage), BLIND), np.zeros(len(stage), dtype=int)
        else:
            # A prior needs a probe to calibrate it, but has little more to learn.
            skill = 0 if forecast.informed else self._skill(forecast, fresh[:SURVEY])
            stage = fresh[: _stage_size(known, len(fresh), skill, rounds)]
            chances = forecast(self.sample, stage)
            doubt, side = _doubt(chances), chances.argmax(axis=1)
            order = np.lexsort([doubt, side])
            stage, doubt, side = stage[order], doubt[order], side[order]
        if len(stage) < len(fresh):
            rounds = max(1, rounds - RESERVE)
        sizes = np.unique(side, return_counts=True)[1]
        cuts = cuts_of(sizes)
        if rounds < math.inf:  # no round to spare for counting each side whole
            parts = fan_out(sizes, np.add.reduceat(doubt, cuts[:-1]), rounds)
            cuts = cut(cuts, parts, doubt, rounds)
        if max_pool is not None:
            cuts = cut(cuts, -(-np.diff(cuts) // max_pool))
        return self.blocks.count(stage, cuts[:-1], cuts[1:], max_pool)


def _doubt(chances: Floats) -> Floats:
    """Each item's chance of not having its likeliest label."""
    return np.maximum(1 - chances.max(axis=1), 1e-9)


def _stage_size(known: int, fresh: int, skill: float, rounds: float) -> int:
    """How many of the fresh items the next stage takes.

    A larger matrix reads more from each query, so every stage but the last is a cost, and only a
    skilful forecast earns it back. Stages grow by an even factor up to the probe's share, and
    past it only as far as the skill warrants.
    """
    n = known + fresh
    growth = np.interp(skill, [0, 1], GROWTH)
    start = max(known, FIRST / growth)
    stages = min(round(math.log(n / start, growth)), 1 + (rounds - RESERVE) / STAGE)
    if stages < 2:
        return fresh
    even = start * (n / start) ** (1 / stages)
    probe = PROBE * n if PROBE * n < 3 * even else even
    target = max(probe, min(even, n * skill**1.4))
    return fresh if target < min(even, 3 * start) else round(target) - known


def open_with_one_round(task: Task, evidence: Evidence, max_rounds: int | None) -> Plan[None]:
    """Try to prove every label with `OneRound`'s counts and one more.

    If the positives found are all positive, the total shows that there are no others. If no
    halfspace fits the counts, the evidence is left as it was.
    """
    d = task.X.shape[1] + 1
    # The first try nearly always decodes. One round is kept for the proof, and one for a search.
    tries = {1: [], 2: [], 3: [3 * d]}.get(max_rounds or 0, [2 * d, 3 * d])
    if not tries or d > MAX_DIM // 2 or task.n < 20 * d:  # slow, or no cheaper than the search
        return
    survey = Survey(task.X, task.rng)
    for queries in tries:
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
