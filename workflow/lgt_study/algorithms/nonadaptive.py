"""Algorithms 2 and 3, and the classical decoders for sparse labels."""

from abc import abstractmethod
from bisect import bisect_left
from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from lgt.errors import InputError
from lgt.nonadaptive import COMP, DD, MAX_QUERIES, NAdpLGT, NAdpLHQ, NonAdaptive
from lgt_study.algorithms import learners
from lgt_study.algorithms.base import Algorithm, Cell, Outcome
from lgt_study.datasets.base import Sample
from lgt_study.datasets.synthetic import ClassName, Synthetic
from lgt_study.spec import between

MOST_NEEDED = 1_024  # where the search for the fewest queries gives up


class OneDesign(Algorithm):
    """One round of pools. With `queries: needed`, the fewest that decode each trial."""

    # In tables it is the paper's m, since `queries` there is the number measured.
    queries: Annotated[int | str, between(1, MAX_QUERIES, "default", "needed")] = Field(
        "default", serialization_alias="m"
    )

    @abstractmethod
    def with_queries(self, cell: Cell, m: int | None) -> NonAdaptive:
        """The method from `lgt`, with m pools or else its default number."""

    def build(self, cell: Cell) -> NonAdaptive:
        m = {"default": None, "needed": MOST_NEEDED}.get(str(self.queries), self.queries)
        return self.with_queries(cell, None if m is None else int(m))

    def check(self, cell: Cell) -> None:
        super().check(cell)
        self.build(cell).check(cell.n, cell.data.shape.dim, cell.oracle)

    def trial(self, cell: Cell, sample: Sample) -> Outcome:
        if self.queries != "needed":
            return super().trial(cell, sample)

        @cache
        def outcome(m: int) -> Outcome:
            return self.model_copy(update={"queries": m}).trial(cell, sample)

        def enough(m: int) -> bool:
            return m == MOST_NEEDED or outcome(m).status not in ("ambiguous", "unproved")

        # A larger design extends a smaller one, so once m is enough, so is every larger m.
        high = 1
        while not enough(high):
            high *= 2
        return outcome(bisect_left(range(high), True, lo=high // 2 + 1, key=enough))


class Exhaustive(OneDesign):
    algorithm: Literal["nadplhq", "nadplgt"]
    hypotheses: ClassName | None = None

    def with_queries(self, cell: Cell, m: int | None) -> NonAdaptive:
        method = NAdpLHQ if self.algorithm == "nadplhq" else NAdpLGT
        if (searched := learners.hypotheses(self.hypotheses, cell.data)) is None:
            raise InputError("the data have no concept; name a class with `hypotheses:`")
        return method(searched, queries=m)

    def told(self, cell: Cell) -> list[str]:
        return learners.told(self.hypotheses, cell.data)


class Classical(OneDesign):
    algorithm: Literal["comp", "dd"]

    def with_queries(self, cell: Cell, m: int | None) -> NonAdaptive:
        if not isinstance(cell.data, Synthetic) or cell.data.concept != "sparse":
            raise InputError(f"{self.algorithm} is told k, so it needs data with concept: sparse")
        return (COMP if self.algorithm == "comp" else DD)(cell.data.k, queries=m)

    def told(self, cell: Cell) -> list[str]:
        return ["k"]
