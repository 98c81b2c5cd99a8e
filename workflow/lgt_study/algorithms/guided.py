"""`Guided`. It has a module to itself, so that no other job depends on lgt/guided/."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BeforeValidator

from lgt.errors import InputError
from lgt.guided.method import Guided
from lgt_study.algorithms import learners
from lgt_study.algorithms.base import Algorithm, Cell
from lgt_study.algorithms.learners import LearnerName
from lgt_study.datasets.base import Sample
from lgt_study.spec import between, unknown

Cap = Annotated[int, between(1, 1_000_000_000)]


def _chance_or_column(raw: object) -> object:
    if isinstance(raw, str | None) or (type(raw) in (int, float) and 0 <= raw <= 1):  # type: ignore[operator]
        return raw
    raise ValueError(f"write a chance from 0 to 1, or the name of a column of them, not {raw!r}")


class Guiding(Algorithm):
    algorithm: Literal["guided"]
    learner: Literal[LearnerName, "automatic"] | None = None
    prior: Annotated[float | str | None, BeforeValidator(_chance_or_column)] = None
    max_pool: Cap | None = None
    max_rounds: Cap | None = None

    def build(self, cell: Cell) -> Guided:
        learner = learners.hypotheses(self.learner, cell.data)
        return Guided(learner, max_pool=self.max_pool, max_rounds=self.max_rounds)

    def equipped(self, cell: Cell, sample: Sample) -> Guided:
        method = self.build(cell)
        learner = learners.classifier(self.learner) if method.learner is None else method.learner
        prior = sample.X[self.prior] if isinstance(self.prior, str) else self.prior
        return replace(method, learner=learner, prior=prior)

    def check(self, cell: Cell) -> None:
        super().check(cell)
        shape = cell.data.shape
        if self.prior is not None and shape.K != 2:
            raise InputError(f"a prior is the chance of one of two classes, not of {shape.K}")
        if isinstance(self.prior, str) and not shape.priors:
            raise InputError("the data have no column of chances; give `prior` as a number")
        if isinstance(self.prior, str) and self.prior not in shape.priors:
            raise InputError(unknown("column of chances", self.prior, shape.priors))

    def told(self, cell: Cell) -> list[str]:
        return learners.told(self.learner, cell.data) + ["a prior"] * (self.prior is not None)
