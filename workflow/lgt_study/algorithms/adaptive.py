"""Algorithm 1."""

import math
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Literal

from lgt.adaptive import AdpLGT
from lgt.errors import InputError
from lgt.recovery import Result
from lgt_study.algorithms import learners
from lgt_study.algorithms.base import Algorithm, Cell, Outcome, Row
from lgt_study.algorithms.learners import LearnerName
from lgt_study.algorithms.searches import SEARCHES, SearchName
from lgt_study.datasets.base import Sample
from lgt_study.spec import between


class Adaptive(Algorithm):
    algorithm: Literal["adplgt"]
    ell: Annotated[int | str, between(1, 1_000, "ln n", "best")] = "ln n"
    sizes: Literal["optimal", "agnostic", "closed form", "geometric"] | None = None
    learner: LearnerName | None = None
    search: SearchName | None = None

    def build(self, cell: Cell) -> AdpLGT:
        return AdpLGT(
            learner=learners.hypotheses(self.learner, cell.data),
            sizes=cell.schedule.get("sizes"),
            search=SEARCHES[self.search] if self.search else None,
        )

    def equipped(self, cell: Cell, sample: Sample) -> AdpLGT:
        method, classifier = self.build(cell), learners.classifier(self.learner)
        return method if classifier is None else replace(method, learner=classifier)

    def check(self, cell: Cell) -> None:
        super().check(cell)
        if self.sizes == "agnostic" and cell.data.family != "concept":
            raise InputError("the agnostic schedule is told ε₀, so it needs data with a concept")
        if self.build(cell).learner is None and (
            self.sizes not in (None, "geometric") or self.ell == "best"
        ):
            raise InputError(
                "the programs need a VC dimension, which a classifier lacks; "
                "use sizes: geometric, and a number for ell"
            )

    def told(self, cell: Cell) -> list[str]:
        return learners.told(self.learner, cell.data) + ["ε₀"] * (self.sizes == "agnostic")

    def schedule(self, cell: Cell) -> Row:
        learner, dim = self.build(cell).learner, cell.data.shape.dim
        return {
            "kind": self.sizes or ("geometric" if learner is None else "optimal"),
            "n": cell.n,
            "d": dim + 1 if learner is None else learner.vc_dimension(dim),
            "ell": max(1, round(math.log(cell.n))) if self.ell == "ln n" else self.ell,
            # The one true rate that reaches a method, and only by asking for this schedule.
            "eps0": cell.data.columns(cell.n)["noise"] if self.sizes == "agnostic" else None,
        }

    def columns(self, cell: Cell) -> Row:
        solved = {"ell_used": cell.schedule["ell"], "program_cost": cell.schedule["cost"]}
        return super().columns(cell) | solved | {"sizes": self.schedule(cell)["kind"]}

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
