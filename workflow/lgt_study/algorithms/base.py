"""What the study needs of an algorithm."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any

from lgt.errors import NoMatch
from lgt.method import Method, Recovery, Task
from lgt.oracle import Oracle
from lgt.queries import Kind, Meter, Plan
from lgt.recovery import Result, recover
from lgt_study.datasets import Sample, Source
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

    algorithm: str
    oracle: Kind | None = None  # in place of the scenario's

    @abstractmethod
    def build(self, cell: Cell) -> Method:
        """The method from `lgt`."""

    def check(self, cell: Cell) -> None:
        """Refuse, before any job, what cannot run."""
        self.build(cell).require(cell.oracle)

    def schedule(self, cell: Cell) -> Row | None:
        """What to ask of the schedule rule."""
        return None

    def columns(self, cell: Cell) -> Row:
        """This method in a table of results."""
        return self.model_dump(by_alias=True) | {"oracle": cell.oracle}

    def stages(self, cell: Cell, result: Result) -> list[Row]:
        """The inside of a run, a row a stage."""
        return []

    def trial(self, cell: Cell, sample: Sample) -> Outcome:
        oracle, spent = Oracle.simulated(sample.y, cell.oracle), Meter()
        try:
            result = recover(sample.X, oracle, _Metered(self.build(cell), spent), seed=sample.seed)
        except NoMatch:
            return Outcome("no match", False, spent.queries, spent.rounds)
        exact = bool((result.labels == sample.y).all())
        stages = self.stages(cell, result)
        return Outcome(result.status, exact, result.queries, result.rounds, result.work, stages)
