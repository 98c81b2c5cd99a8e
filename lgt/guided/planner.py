"""Which items to take up in a round of yes/no questions."""

import math
import os

import numpy as np

from lgt.arrays import Ints, matches
from lgt.guided import layers
from lgt.guided.ensemble import Ensemble
from lgt.guided.log import UNKNOWN, Log
from lgt.guided.posterior import Posterior
from lgt.guided.shortlist import Judged, Shortlist
from lgt.learning.model import quietly
from lgt.queries import Pools, Round
from lgt.search.splitting import pool_size

P = dict(careful=200, growth=0.15, m0=15, alpha=0.1, alpha2=0.7, F=0.6, Dmin=1, caution=0.3, horizon=3, noise=1.0,
         inflate=1.5, rung=0.01, first=20, first2=30, hdiv=2, Dq=50, debug=0, frac=0.4, cluster=3, km=1, h1=2, kboost=1, kpow=0, press=2)
P.update(eval(os.environ.get("P", "{}")))
PRESUMED_RATE = 0.1  # of positives under `or`, if two rounds leave no time to find it out


class Planner:
    def __init__(self, log: Log, ensemble: Ensemble, max_pool: int) -> None:
        self.log, self.ensemble, self.max_pool, self.rng = log, ensemble, max_pool, ensemble.rng
        self.one_sided = ensemble.task.kind == "or"  # it can only vouch for negatives
        self.shortlist = Shortlist(log, self._judge, self.rng.permutation(log.n))
        self._stirred = log.bits, log.queries  # when an answer last brought news

    def next_round(self, rounds: float) -> Round:
        log, ensemble = self.log, self.ensemble
        if rounds == 1:
            return layers.last_round(np.flatnonzero(log.labels == UNKNOWN), log.possible)
        # At worst every item is a coin toss, and a search takes log₂ n rounds.
        most = (log.n - log.proved) * math.log2(log.K)
        pressed = rounds < P["press"] * math.log2(log.n) + 3 or self._quota(most, rounds / 2) > self._pace()
        # m labels can miss exceptions at a rate near 1/m. The fewer rounds are left to mend a pool
        # that is far too large, the more that must be planned for.
        caution = 2 * P["caution"] / (max(log.proved, 100) * (rounds - 1) ** 2) * (not ensemble.informed)
        self.posterior = posterior = Posterior(log, ensemble, pressed, caution)
        self.suspects = np.unique(posterior.failures.members)
        if log.bits > self._stirred[0]:
            self._stirred = log.bits, log.queries

        groups, items, horizon = [], Judged.none(), rounds if pressed else math.inf
        if fresh := log.n - log.proved - len(self.suspects):
            room = self._pace() - np.log2(posterior.failures.sizes).sum()
            if pressed:
                groups, items, horizon = self._hurried(rounds, room)
            elif room > 0:
                items = self._choose(self.shortlist(room, fresh, self.suspects), room, self._most())
        if len(self.suspects):
            halves, again = self._follow_up(horizon if pressed else math.inf, pressed)
            groups, items = groups + halves, Judged(*map(np.append, items, again))
        if P["debug"]: print("     ->", len(items.rows), horizon)
        return groups + layers.pools(items, posterior, self.max_pool, horizon, self.rng)

    def _hurried(self, rounds: float, room: float) -> tuple[Round, Judged, float]:
        """Some pools, further items, and the rounds in which to settle those and the suspects."""
        log, ensemble = self.log, self.ensemble
        items = self._judge(np.flatnonzero(log.labels == UNKNOWN))
        if self.one_sided and rounds == 2 and not (log.proved or ensemble.informed):
            items.doubt[:] = PRESUMED_RATE
        bits = items.bits
        stages = self._stages(left := bits.sum(), ensemble.reducible(items.rows, bits), rounds)
        budget = self._quota(left, stages)
        if P["debug"]:
            print(f"r={rounds} bits={log.bits:.0f} asked={log.queries} proved={log.proved} M={left:.0f} mass={items.doubt.sum():.1f} true={(P['y'][items.rows]!=items.guess).sum()} sus={len(self.suspects)} D={ensemble._reducible:.2f} R={stages} B={budget:.0f} fails={len(self.posterior.failures)} eps={ensemble.calibration.surprises:.1e}", ensemble.calibration.theta.round(2))
        if stages == 1:
            if rounds == 2 and not ensemble.informed:
                items.doubt[:] *= 1 + (P["inflate"] - 1) / (1 + items.doubt.sum() / 100)
            return [], items, rounds
        groups, items = self._probes(items)
        if not len(items.rows):
            return groups, items, rounds
        if not log.proved and ensemble.learner is None and not ensemble.informed and P["km"] and budget > 4:
            return groups, self._typical(items, budget), min(rounds, P["h1"])
        if budget > room:
            items = self._choose(items, budget, math.inf, by_pool=ensemble.reads_failures)
        else:
            items = self._choose(items, room, self._most())
        if ensemble.reads_failures:
            groups += layers.pools(items, self.posterior, self.max_pool, math.inf, self.rng)
            return groups, Judged.none(), rounds
        return groups, items, min(rounds, max(P["horizon"], stages / P["hdiv"]))

    def _pace(self) -> float:
        """The bits to have under way at once, when rounds are plenty."""
        if not self.ensemble.learns:  # only calibration limits the pace
            return max(1.0, self.log.bits)
        return 1.0 if self.ensemble.halving else max(1.0, P["growth"] * (self.log.bits - P["careful"]))

    def _most(self) -> int:
        """A limit on pools. Sure answers cost no bits, but a model can be wrong about many."""
        steady, calm = min(self.log.queries, self.log.proved) // 4, self.log.queries - self._stirred[1]
        return 1 + (max(steady, calm**2 // 64) if self.log.K == 2 else steady)

    def _quota(self, left: float, stages: float) -> float:
        """The bits to buy now, so that equal growth takes up all that is `left` in some stages."""
        halving = self.ensemble.halving
        scale = max(P["m0"], P["alpha" if halving else "alpha2"] * self.log.queries) if self.log.rounds else P["first" if halving else "first2"]
        scale *= (self.log.K - 1) ** P["kpow"]
        return scale * math.expm1(math.log1p(left / scale) / stages)

    def _stages(self, left: float, share: float, rounds: float) -> int:
        """Over how many rounds to take up the rest. Learning gains by more, and closing by fewer."""
        if not self.ensemble.learns:
            return 1
        reducible = left * min(1, P["Dmin"] * share + P["Dq"] / (P["Dq"] + self.log.bits) / 2)

        def cost(stages: int) -> float:
            closing = (left - reducible) * P["F"] / (rounds - stages + 1)
            return closing + stages * self._quota(reducible, stages)

        most = rounds - 1 if self.ensemble.halving else min(rounds - 1, 1 + rounds * P["frac"])
        return min(range(1, int(most) + 1), key=cost)

    def _typical(self, items: Judged, budget: float) -> Judged:
        """The items nearest the centres of clusters: a first lesson that covers the table."""
        from sklearn.cluster import KMeans

        count = max(2, round(budget / items.bits.mean() * (P["kboost"] if self.log.K > 2 else 1)))
        items = items.at(self.rng.permutation(len(items.rows))[: max(5000, 4 * count)])
        if count >= len(items.rows):
            return items
        means = KMeans(count, n_init=1, max_iter=10, random_state=int(self.rng.integers(2**31)))
        with quietly():
            distances = means.fit_transform(self.ensemble.task.encoding.scaled[items.rows])
        return items.at(np.unique(distances.argmin(axis=0)))

    def _probes(self, items: Judged) -> tuple[Round, Judged]:
        """Pools of doubling size among sure items, which measure how rare the surprises are."""
        groups, doubt = [], items.doubt - self.posterior.caution / 2
        size, free = max(2, self.log.proved // 2), np.ones(len(doubt), dtype=bool)
        while size <= self.max_pool:
            if len(sure := np.flatnonzero(free & (doubt < P["rung"] / size))) < size / 2:
                break
            label = int(np.bincount(items.guess[sure]).argmax())
            sure = sure[items.guess[sure] == label]
            sure = self.rng.choice(sure, min(size, len(sure)), replace=False, shuffle=False)
            free[sure] = False
            groups.append(Pools(items.rows[sure], np.array([0, len(sure)]), label))
            size *= 2
        return groups, items.at(free)

    def _judge(self, rows: Ints) -> Judged:
        """Those of the rows that are no suspects, each under its likeliest label."""
        if len(self.suspects):
            rows = np.delete(rows, matches(rows, self.suspects)[0])
        p, zeros = self.posterior(rows), np.zeros(len(rows))
        if self.one_sided:
            return Judged(rows, zeros.astype(int), p[1], zeros)
        if len(p) == 2:
            return Judged(rows, (p[1] > 0.5).astype(int), np.minimum(p[0], p[1]), zeros)
        ranked = np.sort(p, axis=0)
        further = np.minimum(np.arange(len(p))[::-1], len(p) - 2) @ ranked
        return Judged(rows, p.argmax(axis=0), 1 - ranked[-1], further)

    def _follow_up(self, rounds: float, pressed: bool) -> tuple[Round, Judged]:
        """Halves of failed pools, and the suspects to pool again."""
        posterior, rows = self.posterior, self.suspects
        slot, claims = rows.searchsorted(posterior.failures.members), np.empty(len(rows), dtype=int)
        claims[slot] = posterior.failures.spread(posterior.failures.claims)
        doubt = 1 - posterior(rows)[claims, np.arange(len(rows))] if pressed else np.zeros(len(rows))
        if pressed and not self.ensemble.halving:
            before = np.zeros(len(rows))
            before[slot] = posterior.doubt
            factor = 1 + P["cluster"] * max(0, 1 - before.sum() / doubt.sum()) / (1 + doubt.sum() / 10)
            doubt = np.where(doubt < 0.1, np.minimum(0.1, doubt * factor), doubt)
        suspects = Judged(rows, claims, doubt, np.zeros(len(rows)))
        halves, again = layers.follow_up(posterior, suspects, self.max_pool, rounds)
        if self.log.K == 2 and not self.one_sided:
            turned = again.doubt > 0.5
            again = again._replace(guess=again.guess ^ turned, doubt=np.minimum(again.doubt, 1 - again.doubt))
        return halves, again

    def _choose(self, items: Judged, budget: float, most: float, by_pool: bool = False) -> Judged:
        """At `most` so many whole pools' worth of items, for a budget of bits or else of pools."""
        if budget < 2 and self.log.K == 2 and not self.one_sided and items.doubt.max() > 0.38:
            return items.at(items.doubt.argmax(keepdims=True))
        items = items.at(np.argsort(-items.doubt))
        share = 1 / np.minimum(pool_size(items.doubt), self.max_pool)
        pool, count = np.empty(len(share), dtype=np.intp), 0
        for label in np.flatnonzero(np.bincount(items.guess)):
            at = items.guess == label
            pool[at] = count + (np.cumsum(share[at]) - share[at] / 2).astype(np.intp)
            count = pool[at][-1] + 1
        # Full pools go first. Among them, those that finish a half-known item, since exceptions
        # teach the most, and then those whose items are nearest a coin toss. A large round
        # chooses at random instead, so that calibration is checked at every level of doubt.
        rank = np.bincount(pool, items.worth) / np.bincount(pool) * (not by_pool)
        rank += self.rng.random(count) * P["noise"] * min(1, (budget - 1) / 20)
        if self.log.K > 2:
            rank[pool[~self.log.possible[:, items.rows].all(axis=0)]] += 1
        full = np.bincount(pool, share) > 0.75
        order = np.flatnonzero(full if full.any() else ~full)
        order = order[np.argsort(-rank[order], kind="stable")]
        costs = np.ones(count) if by_pool else np.bincount(pool, items.bits)
        affordable = np.cumsum(costs[order]).searchsorted(budget - 0.5)
        chosen = np.zeros(count, dtype=bool)
        chosen[order[: int(min(1 + affordable, most))]] = True
        return items.at(chosen[pool])
