"""`OneRound`: counts of a halfspace, decoded in polynomial time."""

import math
from typing import Annotated, Literal

from lgt.errors import InputError
from lgt.one_round.method import MAX_DIM, OneRound
from lgt_study.algorithms import learners
from lgt_study.algorithms.base import Algorithm, Cell, Row
from lgt_study.spec import between


class Surveying(Algorithm):
    uncertified = True

    algorithm: Literal["one_round"]
    per_d: Annotated[float, between(0.01, 100)] = 3.0  # queries, over d = dim + 1

    def build(self, cell: Cell) -> OneRound:
        return OneRound(math.ceil(round(self.per_d * (cell.data.shape.dim + 1), 6)))

    def check(self, cell: Cell) -> None:
        if (dim := cell.data.shape.dim) > MAX_DIM:
            raise InputError(f"one_round takes up to {MAX_DIM} features, not {dim:,}")
        learners.hypotheses("halfspace", cell.data)
        super().check(cell)

    def columns(self, cell: Cell) -> Row:
        return super().columns(cell) | {"m": self.build(cell).queries}

    def told(self, cell: Cell) -> list[str]:
        return learners.told("halfspace", cell.data)
