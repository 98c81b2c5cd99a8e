"""Guided recovery under the histogram oracle: a few random stages, each counted to the end."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Floats, Ints, cuts_of
from lgt.guided.ensemble import Ensemble
from lgt.guided.log import UNKNOWN, Log
from lgt.guided.posterior import Posterior
from lgt.hypotheses import Halfspace
from lgt.method import Task
from lgt.one_round.decoder import Membership
from lgt.one_round.method import MAX_DIM, Survey
from lgt.queries import Plan, Pools, Round
from lgt.search.blocks import Blocks, cut, fan_out

FIRST = 32  # items in the first stage
GROWTH = 8, 4  # of the labels known from one stage to the next, with no skill and with perfect
PROBE = 0.012  # the share of the items that is spent on finding out whether the forecast helps
SURVEY = 5_000  # items on which the forecast's skill is judged
RESERVE = 8  # rounds kept for the last stage, under a cap
STAGE = 4  # rounds without which a further stage does not pay
BLIND = 0.05  # the share of exceptions planned for under a cap, before any label is known


class CountLog(Log):
    """Blocks of known counts. The models learn whole stages, which are fair samples."""

    def __init__(self, n: int, K: int) -> None:
        super().__init__(n, K)
        self.blocks = Blocks(n, K)
        self.surveyed: list[NDArray[Any]] = []  # the answers to `OneRound`'s pools
        self._stage: list[Ints] = []

    def grant(self, items: Ints, labels: Ints) -> None:
        self.blocks.home[items] = labels
        self._prove(items)

    def absorb(self, pools: Pools, answers: NDArray[Any]) -> None:
        if isinstance(pools.design, Membership):
            self.surveyed.append(answers)
        else:
            self._prove(self.blocks.absorb(pools, answers))

    def _prove(self, items: Ints) -> None:
        items = items[self.labels[items] == UNKNOWN]
        self.labels[items] = self.blocks.home[items]
        self.proved += len(items)
        self._stage.append(items)
        if not len(self.blocks.items) and self.proved < self.n:
            stage, self._stage = np.concatenate(self._stage), []
            labels = self.labels[stage]
            self.possible[:, stage] = np.arange(self.K)[:, None] == labels
            self.surprise[stage] = 1 - np.bincount(labels)[labels] / (len(stage) + 1)
            self.news.append(stage)
            self.asked_at[stage], self.bits = self.bits, self.bits + len(stage)

    def given_counts(self, rows: Ints, chances: Floats) -> Floats:
        at = rows.searchsorted(self.blocks.items)
        chances[:, at] = self.within_blocks(chances[:, at].T).T
        return chances

    def within_blocks(self, chances: Floats) -> Floats:
        """The open items' items × K probabilities, scaled towards their blocks' counts."""
        cuts, chances = self.blocks.cuts, chances + 1e-9
        sums = np.add.reduceat(chances, cuts[:-1])
        chances *= np.repeat(self.blocks.counts / sums, np.diff(cuts), 0)
        return chances / chances.sum(axis=1, keepdims=True)


class CountPlanner:
    def __init__(self, log: CountLog, ensemble: Ensemble, max_pool: int) -> None:
        self.log, self.ensemble = log, ensemble
        self.max_pool = max_pool if max_pool < log.n else None
        self._opening: Plan[None] | None = None
        self._read = -1

    def forecast(self, rows: Ints) -> Floats:
        """rows × K probabilities, from the stages that are finished."""
        if self._read != len(self.log.news):
            self._read, self._posterior = (
                len(self.log.news),
                Posterior(self.log, self.ensemble, True),
            )
        return self._posterior(rows).T

    def next_round(self, rounds: float) -> Round:
        log, blocks = self.log, self.log.blocks
        if (opening := self._opened(rounds)) or log.proved == log.n:
            return opening
        fresh = np.flatnonzero(blocks.home == log.K)  # not counted yet
        asked = []
        if len(blocks.items):
            own = max(1, rounds - RESERVE) if len(fresh) else rounds
            doubt = None if own == 1 else _doubt(log.within_blocks(self.forecast(blocks.items)))
            asked.append(blocks.split(doubt, own, self.max_pool))
        if len(fresh) and (rounds == 1 or not asked):
            asked.append(self._open_stage(self.ensemble.rng.permutation(fresh), rounds))
        return asked

    def _opened(self, rounds: float) -> Round:
        log, task = self.log, self.ensemble.task
        told = isinstance(self.ensemble.learner, Halfspace) and not self.max_pool
        if told and not log.rounds and not log.proved:
            self._opening = open_with_one_round(task, log, rounds)
        if self._opening:
            try:
                return self._opening.send(log.surveyed[-1:] or None)  # type: ignore[arg-type]
            except StopIteration:
                self._opening = None
        return []

    def _skill(self, fresh: Ints) -> float:
        """The share of the entropy that the forecast removes."""
        from scipy.special import entr

        chances = self.forecast(fresh)
        return max(
            0, 1 - entr(chances).sum(axis=1).mean() / (entr(chances.mean(axis=0)).sum() + 1e-12)
        )

    def _open_stage(self, fresh: Ints, rounds: float) -> Pools:
        """The first counts of a new stage, which takes the first of the shuffled `fresh` items."""
        known, informed, max_pool = self.log.n - len(fresh), self.ensemble.informed, self.max_pool
        if rounds == 1 or not (known or informed):
            # If the rounds allow only one stage to learn from, it is a larger one.
            first = FIRST if rounds > RESERVE + STAGE else int(3 * len(fresh) ** 0.5)
            stage = fresh[:first] if rounds > 2 else fresh
            doubt, side = np.full(len(stage), BLIND), np.zeros(len(stage), dtype=int)
        else:
            # A prior needs a probe to calibrate it, but has little more to learn.
            skill = self._skill(fresh[:SURVEY]) if self.ensemble.learns and known else 0
            stage = fresh[: _stage_size(known, len(fresh), skill, rounds)]
            chances = self.forecast(stage)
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
        return self.log.blocks.count(stage, cuts[:-1], cuts[1:], max_pool)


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


def open_with_one_round(task: Task, log: CountLog, rounds: float) -> Plan[None]:
    """Try to prove every label with `OneRound`'s counts and one more.

    If the positives found are all positive, the total shows that there are no others. If no
    halfspace fits the counts, the log is left as it was.
    """
    d = task.X.shape[1] + 1
    # The first try nearly always decodes. One round is kept for the proof, and one for a search.
    tries = {1.0: [], 2: [], 3: [3 * d]}.get(rounds, [2 * d, 3 * d])
    if not tries or d > MAX_DIM // 2 or task.n < 20 * d:  # slow, or no cheaper than the search
        return
    survey = Survey(task.X, task.rng)
    for queries in tries:
        yield from survey.ask(queries)
        labels, _ = survey.decode()
        if labels is not None:
            total = survey.positives[0]
            everything = Pools(np.arange(task.n), np.array([0, task.n]))
            log.absorb(everything, np.array([[task.n - total, total]]))
            if 0 < total < task.n:
                positives = Pools(np.flatnonzero(labels), np.array([0, total]))
                yield [positives]
            return
