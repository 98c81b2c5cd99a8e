"""The schedules that a config can name."""

from itertools import accumulate
from typing import Any

from lgt.schedules import (
    MAX_BEST_ELL,
    Schedule,
    best_ell,
    closed_form_schedule,
    geometric_sizes,
    optimal_schedule,
    pac_error,
    program_cost,
)

KINDS = ["optimal", "agnostic", "closed form", "geometric"]


def solve(kind: Any, n: int, d: int, ell: Any, eps0: float | None) -> dict[str, Any]:
    """The sizes, their cost in the program, and the error that it allows at each stage.

    `kind` is one of `KINDS`, or the sizes. An infeasible closed form has no sizes and no cost.
    """
    if ell == "best":
        ell = best_ell(n, d, eps0=eps0, max_ell=MAX_BEST_ELL)
    schedule: Schedule | None
    if kind == "geometric" or kind not in KINDS:
        sizes = geometric_sizes(n, ell, d) if kind == "geometric" else kind
        schedule = Schedule(program_cost(sizes, d, eps0=eps0), sizes)
    elif kind == "closed form":
        schedule = closed_form_schedule(n, d, ell, eps0=eps0)
    else:
        schedule = optimal_schedule(n, d, ell, eps0=eps0)
    if schedule is None:
        return {"ell": ell, "sizes": (), "cost": None}
    known = accumulate(schedule.sizes[:-1], initial=0)
    errors = [pac_error(K, d, ell, agnostic=eps0 is not None) for K in known]
    return {"ell": ell, "sizes": schedule.sizes, "cost": schedule.cost, "errors": errors}
