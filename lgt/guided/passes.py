"""Guided recovery from yes/no answers, when the rounds have no cap.

A pass pools the doubtful items so that each answer is close to a coin toss, follows each failed
pool to its first exception, and learns. The queries then come close to the model's running code
length, Σ −log₂ P(label | labels so far).
"""

import numpy as np

from lgt.arrays import Bools, Ints
from lgt.guided.evidence import UNKNOWN
from lgt.guided.panel import Panel
from lgt.guided.shortlist import Judged, Shortlist
from lgt.guided.stack import Guesses
from lgt.method import Task
from lgt.queries import Plan, Pools, together
from lgt.search.splitting import first_exceptions, pool_size

CAREFUL = 200  # bits bought one pool at a time, while each answer still moves the model much
GROWTH = 0.15  # after that, a pass buys this share of the bits so far
WEAK = 0.1  # an expert with less θ than this is seldom refitted


class Passes:
    """One run. Between passes no pool is open: the state is the labels that each item may have."""

    def __init__(self, task: Task, panel: Panel, max_pool: int | None) -> None:
        self.task, self.panel, self.max_pool = task, panel, max_pool or np.inf
        self.labels = np.full(task.n, UNKNOWN, dtype=np.int16)
        self.possible = np.ones((task.K, task.n), dtype=bool)
        self.shortlist = Shortlist(self.labels, self._judge, task.rng.permutation(task.n))
        # The first `done` entries are the proved items and their labels, in order of proof.
        self.done, self.known, self.y = 0, np.empty(task.n, dtype=np.intp), self.labels.copy()
        self.bits = 0.0  # roughly, the information that the answers have brought
        self.asked = 0  # pools
        self.calm = 0  # pools since the last pass that brought a surprise
        self.fitted_at = np.zeros(len(panel.experts))
        self.guesses: Guesses | None = None

    def run(self) -> Plan[Ints]:
        while self.done < self.task.n:
            budget = self._budget()
            items, pool = self._choose(self.shortlist(budget, self.task.n - self.done), budget)
            items, right = yield from _ask(items, pool)
            self._calibrate(items, right)
            self._deduce(items, right)
            if 0 < self.done < self.task.n:
                self._refit()
        return self.labels

    def _budget(self) -> float:
        if not self.panel.learns:  # only calibration limits the pace
            return max(1.0, self.bits)
        trust = zip(self.panel.experts, self.panel.stack.theta, strict=True)
        if any(expert.patience == 0 and theta > 0.5 for expert, theta in trust):
            return 1.0  # a version space leads, and each answer halves it
        return max(1.0, GROWTH * (self.bits - CAREFUL))

    def _pace(self) -> int:
        """A limit on pools. Sure answers cost no budget, but a model can be wrong about many."""
        steady = min(self.asked, self.done) // 4
        return max(steady, self.calm**2 // 64) if self.task.K == 2 else steady

    def _judge(self, rows: Ints) -> Judged:
        several = self.task.K > 2
        chances = self.panel.chances(rows, self.possible if several else None)
        if self.task.kind == "or":  # it can only vouch for negatives
            return Judged(rows, np.zeros(len(rows), dtype=int), chances[1])
        guess = chances.argmax(axis=0) if several else (chances[1] > 0.5).astype(int)
        return Judged(rows, guess, 1 - chances.max(axis=0))

    def _choose(self, items: Judged, budget: float) -> tuple[Judged, Ints]:
        """The items to ask about, and a pool number for each."""
        share = 1 / np.minimum(pool_size(items.doubt), self.max_pool)
        pool = np.empty(len(share), dtype=np.intp)
        count = 0
        for label in np.flatnonzero(np.bincount(items.guess)):
            at = items.guess == label
            pool[at] = count + (np.cumsum(share[at]) - share[at] / 2).astype(np.intp)
            count = pool[at][-1] + 1
        # Full pools go first. Among them, those that finish a half-known item, since exceptions
        # teach the most, and then those whose items are nearest a coin toss. A large pass
        # chooses at random instead, so that calibration is checked at every level of doubt.
        worth = np.bincount(pool, items.worth)
        rank = worth / np.bincount(pool)
        rank += self.task.rng.random(count) * min(1, (budget - 1) / 20)
        if self.task.K > 2:
            rank[pool[~self.possible[:, items.rows].all(axis=0)]] += 1
        full = np.bincount(pool, share) > 0.75
        order = np.flatnonzero(full if full.any() else ~full)
        order = order[np.argsort(-rank[order], kind="stable")]
        affordable = int(np.searchsorted(np.cumsum(worth[order]), budget - 0.5))
        order = order[: 1 + min(affordable, self._pace())]
        self.asked += len(order)
        self.calm += len(order)
        chosen = np.zeros(count, dtype=bool)
        chosen[order] = True
        return items.at(chosen[pool]), pool[chosen[pool]]

    def _calibrate(self, items: Judged, right: Bools) -> None:
        """Score the experts on guesses that they made before the answers, recent ones most."""
        surprise = np.where(right, items.doubt, 1 - items.doubt)
        before, self.bits = self.bits, self.bits + 1.5 * surprise.sum()
        if surprise.max() >= 0.5:
            self.calm = 0
        # Of a large pass, a weighted sample will do, in which the surprises are all but sure.
        size = min(16 + 8 * surprise.sum(), 3000)
        keep = np.minimum(1, size * (surprise / (surprise.sum() + 1e-300) + 0.25 / len(right)))
        kept = self.task.rng.random(len(keep)) < keep
        rows = items.rows[kept]
        new = Guesses(
            self.panel.scores(rows),
            self.possible[:, rows],
            items.guess[kept],
            right[kept],
            1 / keep[kept],
        )
        fade = ((before + 10) / (self.bits + 10)) ** 1.5
        self.guesses = new if self.guesses is None else self.guesses.then(new, fade)
        self.panel.stack.fit(self.guesses)

    def _deduce(self, items: Judged, right: Bools) -> None:
        fits, misfits = items.at(right), items.at(~right)
        self.possible[misfits.guess, misfits.rows] = False
        left = self.possible[:, misfits.rows]
        sole = left.sum(axis=0) == 1
        rows = np.concatenate([fits.rows, misfits.rows[sole]])
        new = slice(self.done, self.done + len(rows))
        self.y[new] = np.concatenate([fits.guess, left[:, sole].argmax(axis=0)])
        self.known[new], self.labels[rows], self.done = rows, self.y[new], new.stop
        self.task.proved(len(rows))

    def _refit(self) -> None:
        for e, expert in enumerate(self.panel.experts):
            weak = abs(self.panel.stack.theta[e]) < WEAK and expert.patience > 0
            patience = max(expert.patience, 1) if weak else expert.patience
            if self.bits + 3 >= (self.fitted_at[e] + 3) * (1 + patience):
                self.fitted_at[e] = self.bits
                self.panel.fit_one(e, self.known[: self.done], self.y[: self.done])


def _ask(items: Judged, pool: Ints) -> Plan[tuple[Judged, Bools]]:
    """The items about which the answers say something, and whether each guess was right."""
    groups = [np.flatnonzero(items.guess == c) for c in np.flatnonzero(np.bincount(items.guess))]
    plans = []
    for at in groups:
        cuts = np.concatenate([[0], np.flatnonzero(np.diff(pool[at])) + 1, [len(at)]])
        pools = Pools(items.rows[at], cuts, int(items.guess[at[0]]))
        plans.append(first_exceptions(pools, items.doubt[at]))
    outcome = np.zeros(len(pool))
    for at, (fits, misfits) in zip(groups, (yield from together(plans)), strict=True):
        outcome[at[fits]], outcome[at[misfits]] = 1, -1
    return items.at(outcome != 0), outcome[outcome != 0] > 0
