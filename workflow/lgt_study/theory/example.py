"""One small run of Algorithm 1 in the plane: each item's stage, and each hypothesis's line."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lgt.adaptive import AdpLGT
from lgt.hypotheses import Halfspace
from lgt.oracle import Oracle
from lgt.recovery import recover
from lgt.schedules import geometric_sizes

N, ELL = 1_500, 3
CORNERS = [0, 1, 1, 0, 0], [0, 0, 1, 1, 0]  # of the unit square, once round


def rows(seed: int) -> Iterator[dict[str, Any]]:
    X = np.random.default_rng(seed).random((N, 2))
    y = (X[:, 1] > 0.25 + 0.6 * X[:, 0]).astype(int)
    method = AdpLGT(learner=Halfspace(), sizes=geometric_sizes(N, ELL, d=3))
    sides = recover(X, Oracle.simulated(y, "verify"), method, seed=seed).sides
    along = np.linspace(0, 4, 8_001)
    border = np.column_stack([np.interp(along, range(5), ends) for ends in CORNERS])

    for stage in dict.fromkeys(side.stage for side in sides):
        own = [side for side in sides if side.stage == stage]
        shared = {"stage": stage, "queries": sum(side.queries for side in own)}
        for side in own:
            for i in side.items:
                yield shared | {"x1": X[i, 0], "x2": X[i, 1], "truth": y[i], "guess": side.guess}
        if h := own[0].hypothesis:
            # The line's ends are where the prediction changes along the square's border.
            for x1, x2 in border[np.flatnonzero(np.diff(h(border)))]:
                yield shared | {"x1": x1, "x2": x2}
