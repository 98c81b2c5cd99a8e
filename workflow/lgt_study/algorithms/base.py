"""What the study needs of an algorithm."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from lgt.errors import NoMatch
from lgt.method import Method, Recovery, Task
from lgt.oracle import Oracle
from lgt.queries import Kind, Meter, Plan
from lgt.recovery import Result, recover
from lgt_study.datasets.base import Sample, Source
from lgt_study.spec import Spec

Row = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    """The conditions that a method meets in each of its trials."""

    data: Source
    n: int
    oracle: Kind
    schedule: Row = field(default_factory=dict)  # from the schedule rule, once that has run


@dataclass(frozen=True)
class Outcome:
    """What one trial measured. A trial that fails is kept, with its status."""

    status: str
    exact: bool = False
    queries: int | None = None
    rounds: int | None = None
    work: int | None = None
    stages: list[Row] = field(default_factory=list)
    progress: list[Row] = field(default_factory=list)


@dataclass(frozen=True)
class _Metered(Method):
    """A method whose cost can be read even if it ends with no result."""

    method: Method
    meter: Meter

    @property
    def oracles(self) -> tuple[Kind, ...]:
        return self.method.oracles

    def plan(self, task: Task) -> Plan[Recovery]:
        return self.meter.watch(self.method.plan(task))


class Algorithm(Spec):
    """An entry under `methods`. Its fields are the options, and each can be swept."""

    uncertified: ClassVar[bool] = False  # whether nothing vouches for its labels

    algorithm: str
    oracle: Kind | None = None  # in place of the scenario's

    @abstractmethod
    def build(self, cell: Cell) -> Method:
        """The method from `lgt`. The config's check calls this, so it must be quick."""

    def equipped(self, cell: Cell, sample: Sample) -> Method:
        """The method with whatever only a job can give it."""
        return self.build(cell)

    def told(self, cell: Cell) -> list[str]:
        """What it knows of the labels, apart from the answers. Every figure names this."""
        return []

    def check(self, cell: Cell) -> None:
        """Refuse, before any job, what cannot run."""
        self.build(cell).require(cell.oracle)
        cell.data.require(cell.oracle)

    def schedule(self, cell: Cell) -> Row | None:
        """What to ask of the schedule rule."""
        return None

    def columns(self, cell: Cell) -> Row:
        """This method in a table of results."""
        return self.model_dump(by_alias=True) | {
            "oracle": cell.oracle,
            "told": " and ".join(self.told(cell)) or "nothing",
        }

    def stages(self, cell: Cell, result: Result) -> list[Row]:
        """The inside of a run, a row a stage."""
        return []

    def trial(self, cell: Cell, sample: Sample) -> Outcome:
        oracle = Oracle.simulated(sample.y, cell.oracle, range(cell.data.shape.K))
        method = _Metered(self.equipped(cell, sample), spent := Meter())
        try:
            result = recover(sample.X, oracle, method, seed=sample.seed)
        except NoMatch:
            return Outcome("no match", False, spent.queries, spent.rounds)
        exact = bool((result.labels == sample.y).all())
        costs = result.queries, result.rounds, result.work
        progress = _progress(result) if cell.data.family == "table" and result.certified else []
        return Outcome(result.status, exact, *costs, self.stages(cell, result), progress)


def _progress(result: Result) -> list[Row]:
    """The share of the labels proved, at twelve numbers of queries a decade, up to the last.

    A method reports after whole rounds or searches, and is taken to advance evenly in between.
    """
    steps = np.arange(np.ceil(12 * np.log10(result.queries + 1)) + 1)
    spent = np.unique(np.ceil(10 ** (steps / 12)).astype(int))
    shares = np.interp(spent, *result.history.T) / len(result.labels)
    return [{"spent": q, "proved": share} for q, share in zip(spent, shares, strict=True)]
