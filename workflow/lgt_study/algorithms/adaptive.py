"""Algorithm 1."""

import math
from itertools import groupby
from typing import Annotated, Literal

from lgt.adaptive import AdpLGT
from lgt.errors import InputError
from lgt.recovery import Result
from lgt_study.algorithms.base import Algorithm, Cell, Outcome, Row
from lgt_study.algorithms.searches import SEARCHES, SearchName
from lgt_study.datasets import ClassName, Sample
from lgt_study.spec import between


class Adaptive(Algorithm):
    algorithm: Literal["adplgt"]
    ell: Annotated[int | str, between(1, 1_000, "ln n", "best")] = "ln n"
    sizes: Literal["optimal", "agnostic", "closed form", "geometric"] = "optimal"
    learner: ClassName | None = None
    search: SearchName | None = None

    def build(self, cell: Cell) -> AdpLGT:
        return AdpLGT(
            learner=cell.data.hypotheses(self.learner),
            sizes=cell.schedule.get("sizes"),
            search=SEARCHES[self.search] if self.search else None,
        )

    def check(self, cell: Cell) -> None:
        super().check(cell)
        if self.learner in ("threshold", "interval") and cell.data.dim > 1:
            raise InputError(f"the {self.learner} learner takes one feature; choose another")

    def schedule(self, cell: Cell) -> Row:
        return {
            "kind": self.sizes,
            "n": cell.n,
            "d": cell.data.hypotheses(self.learner).vc_dimension(cell.data.dim),
            "ell": max(1, round(math.log(cell.n))) if self.ell == "ln n" else self.ell,
            # The one true rate that reaches a method, and only by asking for this schedule.
            "eps0": cell.data.noise if self.sizes == "agnostic" else None,
        }

    def columns(self, cell: Cell) -> Row:
        solved = {"ell_used": cell.schedule["ell"], "program_cost": cell.schedule["cost"]}
        return super().columns(cell) | solved

    def trial(self, cell: Cell, sample: Sample) -> Outcome:
        return super().trial(cell, sample) if cell.schedule["sizes"] else Outcome("infeasible")

    def stages(self, cell: Cell, result: Result) -> list[Row]:
        rows = []
        for stage, group in groupby(result.sides, lambda side: side.stage):
            sides = list(group)
            size, positive = sum(len(s.items) for s in sides), [s for s in sides if s.guess]
            rows.append(
                {
                    "stage": stage,
                    "size": size,
                    "trained_on": sides[0].trained_on,
                    "pac_error": cell.schedule["errors"][stage - 1],
                    "error_rate": sum(s.errors for s in sides) / size,
                    "errors_positive": sum(s.errors for s in positive),
                    "queries": sum(s.queries for s in sides),
                    "queries_negative": sum(s.queries for s in sides if not s.guess),
                    "queries_positive": sum(s.queries for s in positive),
                }
            )
        return rows
