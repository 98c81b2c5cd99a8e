"""The programs of Theorems 1 and 4, solved far past any n that can be simulated."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from lgt_study.schedules import solve

SIZES = [round(10 ** (k / 4)) for k in range(8, 61)]  # 10² … 10¹⁵
ELLS = (1, 2, 3, 4, 6, 8)
D = 2  # intervals
PROGRAMS = [
    *(("realizable", kind, None) for kind in ("optimal", "closed form", "geometric")),
    *(("agnostic", "optimal", eps0) for eps0 in (0, 1e-5, 1e-4, 1e-3)),
]


def rows(seed: int) -> Iterator[dict[str, Any]]:
    for (model, kind, eps0), ell, n in product(PROGRAMS, ELLS, SIZES):
        solved = solve(kind, n, D, ell, eps0)
        yield {
            "model": model,
            "sizes": kind,
            "eps0": eps0 or 0,
            "d": D,
            "ell": ell,
            "n": n,
            "cost": solved["cost"],
            "segments": " ".join(map(str, solved["sizes"])),
        }
