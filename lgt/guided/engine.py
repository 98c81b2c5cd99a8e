"""The guided method's one step, which `recover` and `Session` take until every label is proved."""

import math
from functools import cached_property

import numpy as np

from lgt.arrays import Floats
from lgt.guided.counts import CountLog
from lgt.guided.deduction import YesNoLog
from lgt.guided.ensemble import Ensemble
from lgt.guided.log import UNKNOWN, Log
from lgt.guided.planner import Planner
from lgt.guided.posterior import Posterior
from lgt.guided.stages import CountPlanner
from lgt.hypotheses import HypothesisClass
from lgt.learning.model import Model
from lgt.method import Task
from lgt.queries import Round
from lgt.seeds import stream


class Engine:
    """A log of answers, and the planner that reads it. The planner's state is only a cache."""

    def __init__(
        self,
        task: Task,
        learner: HypothesisClass | Model | None,
        prior: Floats | None,
        max_pool: int | None,
        max_rounds: int | None,
    ) -> None:
        self.task, self.learner, self.prior = task, learner, prior
        self.max_pool, self.max_rounds = min(max_pool or task.n, task.n), max_rounds or math.inf
        self._counts = task.kind == "histogram"
        self.log: Log = (CountLog if self._counts else YesNoLog)(task.n, task.K)
        self._seed = int(task.rng.integers(2**63))

    def _ensemble(self) -> Ensemble:
        """Unfitted models, with a stream of their own: a look at the chances changes no pool."""
        return Ensemble(
            self.task, self.log, self.learner, self.prior, stream(self._seed, self.log.rounds)
        )

    @cached_property
    def _planner(self) -> Planner | CountPlanner:
        planner = CountPlanner if self._counts else Planner
        return planner(self.log, self._ensemble(), self.max_pool)  # type: ignore[arg-type]

    def next_round(self) -> Round:
        """The pools to ask next. The last round that the cap allows proves every label."""
        groups = self._planner.next_round(max(1, self.max_rounds - self.log.rounds))
        return [pools for pools in groups if len(pools)]

    def chances(self) -> Floats:
        """n × K probabilities, given the answers so far."""
        log = self.log
        chances = np.eye(log.K)[log.labels]
        if len(rows := np.flatnonzero(log.labels == UNKNOWN)):
            chances[rows] = log.given_counts(rows, Posterior(log, self._ensemble())(rows)).T
        return chances
