"""`Guided`: the default method."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lgt.arrays import Floats
from lgt.errors import InputError, require_whole
from lgt.guided.counts import Counts, open_with_one_round
from lgt.guided.evidence import UNKNOWN, Evidence, Forecast
from lgt.guided.forecast import Forecaster
from lgt.guided.passes import Passes
from lgt.guided.verdicts import Verdicts
from lgt.hypotheses import Halfspace, Sparse
from lgt.labels import as_list, index_of, require_same_index
from lgt.learners import Learner, bind
from lgt.method import Method, Recovery, Task
from lgt.queries import Kind, Meter, Plan, Round


@dataclass(frozen=True, eq=False)
class Guided(Method):
    """Choose pools from calibrated chances, so that each answer carries all that it can.

    The chances only choose the questions. Answers prove every label, so a bad model costs
    queries, never truth.

    learner: a hypothesis class or a scikit-learn classifier or pipeline, which gets X as given if
        it can take it. By default, and without a prior, several models compete.
    prior: each row's chance of `classes[1]`, one such chance for all, or a row of chances per item.
        A Series or a DataFrame must have the index of X.
    max_pool, max_rounds: hard caps on the items in a pool, and on the rounds.
    """

    learner: Learner = None
    prior: Any = None
    max_pool: int | None = None
    max_rounds: int | None = None

    def __post_init__(self) -> None:
        for name in ("max_pool", "max_rounds"):
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name))

    @property
    def oracles(self) -> tuple[Kind, ...]:
        return ("or", "verify", "histogram")

    def plan(self, task: Task) -> Plan[Recovery]:
        if task.n == 0 or task.K == 1:
            task.proved(task.n)
            return Recovery(np.zeros(task.n, dtype=int))
        forecast = self.forecaster(task)
        if task.kind != "histogram" and self.max_rounds is None:
            panel = forecast.panel(task.rng)
            return Recovery((yield from Passes(task, panel, self.max_pool).run()))

        evidence = self.evidence(task)
        opening = Meter()
        if isinstance(self.learner, Halfspace) and task.kind == "histogram" and not self.max_pool:
            yield from opening.watch(open_with_one_round(task, evidence, self.max_rounds))
        rounds, left = opening.rounds, task.n
        while True:
            before, left = left, int((evidence.labels == UNKNOWN).sum())
            task.proved(before - left)
            if not left:
                return Recovery(evidence.labels)
            groups = self.next_round(task, evidence, forecast, rounds)
            for pools, answers in zip(groups, (yield groups), strict=True):
                evidence.absorb(pools, answers)
            rounds += 1

    def evidence(self, task: Task) -> Evidence:
        """The state before any answer."""
        if task.kind == "histogram":
            return Counts(task.n, task.K, task.kind)
        return Verdicts(task.n, task.K, task.kind)

    def forecaster(self, task: Task) -> Forecaster:
        """The source of chances. Whatever does not fit the task is refused here."""
        task.require_room()
        prior = self._prior(task)
        learner = None if self.learner is None else bind(self.learner, task)
        if isinstance(learner, Sparse):  # it says nothing of the features: only a rate
            if prior is not None:
                raise InputError(f"{learner} and a prior both give the rate of positives; give one")
            rate = min(learner.k / max(task.n, 1), 0.5)
            learner, prior = None, np.tile([1 - rate, rate], (task.n, 1))
        if learner is None and prior is None:
            _ = task.encoding  # bad features are refused now, and not after the pilot
        # Yes/no answers train a learner by a pilot, which takes a third round.
        pilot = learner is not None and task.kind != "histogram" and self.max_rounds not in (1, 2)
        return Forecaster(task, learner, prior, informed=prior is not None and not pilot)

    def next_round(
        self, task: Task, evidence: Evidence, forecast: Forecast, rounds_done: int
    ) -> Round:
        """The next pools, planned from the evidence alone."""
        left = None if self.max_rounds is None else max(1, self.max_rounds - rounds_done)
        cap = self.max_pool and min(self.max_pool, task.n)
        return evidence.next_round(forecast, task.rng, cap, left)

    def _prior(self, task: Task) -> Floats | None:
        """The prior as n × K chances."""
        if self.prior is None:
            return None
        prior = self.prior
        require_same_index("prior", index_of(prior), task.features)
        if hasattr(prior, "columns") and task.classes is not None:
            classes = as_list(task.classes)
            prior = prior[classes] if set(prior.columns) == set(classes) else prior
        try:
            prior = np.asarray(prior, dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"prior must hold numbers from 0 to 1: {error}") from None
        if task.K == 2 and prior.shape in ((), (task.n,)):
            positive = np.broadcast_to(prior, task.n)
            prior = np.column_stack([1 - positive, positive])
        if prior.shape != (task.n, task.K):
            raise InputError(
                f"prior has the shape {prior.shape}; give {task.n:,} rows of {task.K} chances"
                + (", or each row's chance of the positive class" if task.K == 2 else "")
            )
        total = prior.sum(axis=1)
        if (bad := np.flatnonzero(~((prior >= 0).all(axis=1) & (abs(total - 1) < 0.02)))).size:
            raise InputError(
                f"the prior at row position {bad[0]} is {prior[bad[0]].tolist()}; "
                "chances lie from 0 to 1, and a row of them adds up to 1"
            )
        return prior / total[:, None]
