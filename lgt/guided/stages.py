"""Which counts to ask: a few random stages of the items, each counted to the end."""

import math

import numpy as np

from lgt.arrays import Floats, Ints, cuts_of
from lgt.guided.counts import CountLog
from lgt.guided.ensemble import Ensemble
from lgt.guided.opening import opening
from lgt.guided.posterior import Posterior
from lgt.hypotheses import Halfspace
from lgt.queries import Plan, Pools, Round
from lgt.search.blocks import cut, fan_out

FIRST = 32  # items in the first stage: a few for each weight of a small linear model
GROWTH = 8, 3  # of the labels known from one stage to the next, with no skill and with perfect
PROBE = 0.012  # the share of the items that is spent on finding out whether the forecast helps
SURVEY = 5_000  # items on which the forecast's skill is judged
RESERVE = 10  # rounds kept for the last stage, unless that is over two thirds of the cap
STAGE = 4  # rounds without which a further stage does not pay
BLIND = 128  # items in a block of unknown rate: counting it adds under 5% to reading each item
DISTRUST = np.append(0, np.geomspace(1e-3, 1, 11))  # shares of a forecast to try flattening


class CountPlanner:
    """Splits the open blocks, and when none is left refits the models and opens the next stage."""

    def __init__(self, log: CountLog, ensemble: Ensemble, max_pool: int) -> None:
        self.log, self.ensemble = log, ensemble
        self.max_pool = max_pool if max_pool < log.n else None
        self._opening: Plan[Floats | None] | None = None
        self._rough: Floats | None = None  # the opening's forecast, which no stage would better
        self._read = -1  # of the log's news

    def next_round(self, rounds: float) -> Round:
        log, blocks = self.log, self.log.blocks
        if (asked := self._opening_round(rounds)) or log.proved == log.n:
            return asked
        fresh = np.flatnonzero(blocks.home == log.K)  # not counted yet
        if len(blocks.items):
            own = self._deadline(len(fresh), rounds)
            doubt = None if own == 1 else _doubt(log.within_blocks(self._checked()))
            asked.append(blocks.split(doubt, own, self.max_pool))
        if len(fresh) and (rounds == 1 or not asked):
            asked.append(self._open_stage(self.ensemble.rng.permutation(fresh), rounds))
        return asked

    def _opening_round(self, rounds: float) -> Round:
        log, ensemble = self.log, self.ensemble
        untouched = not (log.rounds or log.proved)
        if untouched and isinstance(ensemble.learner, Halfspace) and not self.max_pool:
            self._opening = opening(ensemble.task, log, rounds)
        if self._opening:
            try:
                return self._opening.send(log.surveyed[-1:] or None)  # type: ignore[arg-type]
            except StopIteration as stop:
                # Only labels can weigh the halfspace against a prior.
                self._opening, self._rough = None, None if ensemble.informed else stop.value
        return []

    def _forecast(self, rows: Ints) -> Floats:
        """rows × K probabilities, from the opening or from the stages that are finished."""
        if self._rough is not None:
            return self._rough[rows]
        if self._read != len(self.log.news):
            self._read = len(self.log.news)
            self._posterior = Posterior(self.log, self.ensemble, pressed=True)
        return self._posterior(rows).T

    def _checked(self) -> Floats:
        """The open items' forecast, flattened as far as this stage's own counts call for.

        Cuts that follow a baseless forecast are uneven, which wastes rounds and queries.
        """
        log, blocks = self.log, self.log.blocks
        proved, sizes = log.proved_in_stage, np.diff(blocks.cuts)
        chances = self._forecast(np.append(blocks.items, proved))
        mean = chances.mean(axis=0)
        ours, theirs = np.split(chances / mean, [len(blocks.items)])
        # How much likelier the forecast made each count and label than a shuffle would.
        lift = np.add.reduceat(ours, blocks.cuts[:-1]) / sizes[:, None]
        lift = np.append(lift, theirs[np.arange(len(proved)), log.labels[proved]])
        weight = np.append(blocks.counts, np.ones(len(proved)))
        share = max(DISTRUST, key=lambda share: weight @ np.log(lift + share * (1 - lift)))
        return mean * (ours + share * (1 - ours))

    def _skill(self, fresh: Ints) -> float:
        """The share of the entropy that the forecast removes."""
        from scipy.special import entr

        chances = self._forecast(fresh[:SURVEY])
        whole = entr(chances.mean(axis=0)).sum() + 1e-12
        return max(0, 1 - entr(chances).sum(axis=1).mean() / whole)

    def _spare(self, rounds: float) -> float:
        """How many of the rounds left may go on stages to learn from."""
        return rounds - min(RESERVE, np.ceil(2 * (self.log.rounds + rounds) / 3))

    def _deadline(self, fresh: int, rounds: float) -> float:
        """The rounds in which to finish a stage that leaves so many items `fresh`."""
        if not fresh or rounds == math.inf:
            return rounds
        n, spare = self.log.n, self._spare(rounds)
        # Later stages get STAGE rounds each, as many as fit without hurrying the first.
        wanted = round(math.log(n / (n - fresh), GROWTH[1])) - 1
        later = min(wanted, (spare - 1) // STAGE, (spare + self.log.rounds) // STAGE - 1)
        return max(1, spare - STAGE * max(0, later))

    def _open_stage(self, fresh: Ints, rounds: float) -> Pools:
        """The first counts of a new stage, which takes the first of the shuffled `fresh` items."""
        log, ensemble, spare = self.log, self.ensemble, self._spare(rounds)
        known = log.n - len(fresh)
        cuts: Ints
        if rounds == 1:
            stage, cuts = fresh, np.arange(len(fresh) + 1)
        elif self._rough is not None:
            stage, cuts = self._blocks(fresh, rounds)
        elif known or ensemble.informed:
            # A prior needs a probe to calibrate it, but has little more to learn.
            skill = self._skill(fresh) if ensemble.learns and known else 0
            size = _stage_size(known, len(fresh), skill, spare)
            stage, cuts = self._blocks(fresh[:size], self._deadline(len(fresh) - size, rounds))
        else:
            # The fewer stages there are to learn from, the larger the first.
            start, stages = FIRST / GROWTH[1], 1 + max(spare > 0, np.floor(spare / STAGE))
            stage = fresh[: max(FIRST, round(start * (log.n / start) ** (1 / stages)))]
            size = 1 if self._deadline(len(fresh) - len(stage), rounds) == 1 else BLIND
            cuts = cut(np.array([0, len(stage)]), np.array([-(-len(stage) // size)]))
        if self.max_pool is not None:
            cuts = cut(cuts, -(-np.diff(cuts) // self.max_pool))
        return log.blocks.count(stage, cuts[:-1], cuts[1:], self.max_pool)

    def _blocks(self, stage: Ints, rounds: float) -> tuple[Ints, Ints]:
        """A stage's items in order of likeliest class and of doubt, and the cuts between blocks."""
        chances = self._forecast(stage)
        doubt, side = _doubt(chances), chances.argmax(axis=1)
        order = np.lexsort([doubt, side])
        cuts = cuts_of(np.unique(side, return_counts=True)[1])
        if rounds < RESERVE:  # no round to spare for counting each side whole
            expected = np.add.reduceat(chances[order], cuts[:-1])
            cuts = cut(cuts, fan_out(expected, rounds), doubt[order], rounds)
        return stage[order], cuts


def _doubt(chances: Floats) -> Floats:
    """Each item's chance of not having its likeliest label."""
    return np.maximum(1 - chances.max(axis=1), 1e-9)


def _stage_size(known: int, fresh: int, skill: float, spare: float) -> int:
    """How many of the fresh items the next stage takes.

    A larger matrix reads more from each query, so every stage but the last is a cost, and only a
    skilful forecast earns it back. Stages grow by an even factor up to the probe's share, and
    past it only as far as the skill warrants.
    """
    n = known + fresh
    growth = np.interp(skill, [0, 1], GROWTH)
    start = max(known, FIRST / growth)
    stages = min(round(math.log(n / start, growth)), 1 + np.floor(spare / STAGE))
    if stages < 2:
        return fresh
    even = start * (n / start) ** (1 / stages)
    probe = PROBE * n if PROBE * n < 3 * even else even
    target = max(probe, min(even, n * skill**1.4))
    return fresh if target < min(even, 3 * start) else round(target) - known
