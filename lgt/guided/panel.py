"""The experts that a learner or a prior stands for, and the stack that weighs them."""

import numpy as np

from lgt.arrays import Bools, Floats, Ints
from lgt.guided.defaults import default_experts
from lgt.guided.experts.base import Expert, Frequencies, Prior
from lgt.guided.experts.box import Box
from lgt.guided.experts.classifier import Classifier
from lgt.guided.experts.linear import Linear
from lgt.guided.experts.rule import Rule
from lgt.guided.stack import Stack
from lgt.hypotheses import Halfspace, HypothesisClass, Interval, Rectangle, Threshold
from lgt.learning.model import Model
from lgt.method import Task

CHUNK = 2**15  # items scored at once, to bound memory


class Panel:
    """Experts, of which the last knows only how common the classes are."""

    def __init__(
        self,
        task: Task,
        learner: HypothesisClass | Model | None,
        prior: Floats | None,
        rng: np.random.Generator,
    ) -> None:
        experts: dict[str, Expert] = {} if prior is None else {"the prior": Prior(prior)}
        if isinstance(learner, Model):
            experts[learner.name] = Classifier(learner, task.n, rng)
            experts[learner.name].spread = 2.0  # its scores may be on any scale
        elif learner is not None:
            experts[type(learner).__name__] = _class_expert(task.X, learner, rng)
        elif prior is None:
            named = default_experts(task, rng).items()
            experts = {f"the default {name} model": expert for name, expert in named}
        self.task, self.names = task, [*experts, "the class frequencies"]
        self.experts = [*experts.values(), Frequencies(task.K)]
        shares = np.append(np.ones(len(experts)) / len(experts), 0)
        self.stack = Stack(shares, np.array([expert.spread for expert in self.experts]))
        self.K = task.K
        self.learns = any(expert.patience < np.inf for expert in experts.values())

    def fit(self, rows: Ints, labels: Ints) -> None:
        """Fit every expert. A later call repeats these labels in order, and adds more."""
        if len(rows):
            for e in range(len(self.experts)):
                self.fit_one(e, rows, labels)

    def fit_one(self, e: int, rows: Ints, labels: Ints) -> None:
        with self.task.surviving(self.names[e]):
            self.experts[e].fit(rows, labels)

    def chances(self, rows: Ints, possible: Bools | None = None) -> Floats:
        """K × len(rows) calibrated chances, given the K × n labels that are still `possible`."""
        chances = np.empty((self.K, len(rows)))
        for start in range(0, len(rows), CHUNK):
            some = rows[start : start + CHUNK]
            allowed = True if possible is None else possible.take(some, axis=1)
            chances[:, start : start + CHUNK] = self.stack.chances(self.scores(some), allowed)
        return chances

    def scores(self, rows: Ints) -> Floats:
        """experts × K × len(rows)."""
        scores = np.zeros((len(self.experts), self.K, len(rows)))
        for e, expert in enumerate(self.experts):
            with self.task.surviving(self.names[e]):
                scores[e] = expert.scores(rows)
        return scores


def _class_expert(X: Floats, hypotheses: HypothesisClass, rng: np.random.Generator) -> Expert:
    if isinstance(hypotheses, Halfspace):
        return Linear(X, 2)
    if isinstance(hypotheses, Threshold | Interval | Rectangle):
        return Box(X, hypotheses, rng)
    return Rule(X, hypotheses)
