"""`recover`: run a method against an oracle."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Ints
from lgt.errors import InputError, require_whole
from lgt.guided.method import Guided
from lgt.method import Method, Side, Status, Task
from lgt.oracle import Oracle
from lgt.queries import Meter, drive


@dataclass(frozen=True)
class Result:
    """The labels in row order, and what they cost."""

    labels: NDArray[Any]
    queries: int
    rounds: int
    status: Status
    history: Ints = field(repr=False)  # rows of (queries spent, labels proved)
    sides: tuple[Side, ...] = field(repr=False)  # Algorithm 1's record of each stage
    work: int = field(repr=False)  # a non-adaptive decoder's steps

    @property
    def certified(self) -> bool:
        """Whether the answers alone prove every label."""
        return self.status == "certified"


def recover(
    X: Any,
    oracle: Oracle,
    method: Method | None = None,
    *,
    seed: int | np.random.Generator | None = 0,
    progress: Callable[[int], object] | None = None,
) -> Result:
    """Recover the label of every row of `X`, an array or a DataFrame, from pooled queries.

    The `method` defaults to `Guided()`. `progress` is called with each count of newly proved
    labels.
    """
    if not isinstance(oracle, Oracle):
        raise InputError("oracle must be an lgt.Oracle, such as lgt.Oracle.simulated(y)")
    if method is None:
        if oracle.kind == "parity":
            raise InputError("the 'parity' oracle has no default method; name one: lgt.NAdpLGT(…)")
        method = Guided()
    if not isinstance(method, Method):
        raise InputError(f"method must be a method object, such as lgt.AdpLGT(), not {method!r}")
    if not isinstance(seed, np.random.Generator | None):
        require_whole("seed", seed, least=0)
    if progress is not None and not callable(progress):
        raise InputError("progress must be a function, such as a tqdm bar's update")
    method.require(oracle.kind)
    meter = Meter()
    history = {0: 0}

    def proved(count: int) -> None:
        history[meter.queries] = next(reversed(history.values())) + count
        if progress is not None:
            progress(count)

    task = Task(X, oracle.kind, len(oracle.classes), np.random.default_rng(seed), proved)
    if oracle.n not in (None, task.n):
        raise InputError(f"X has {task.n:,} rows, but the oracle holds {oracle.n:,} labels")
    found = drive(meter.watch(method.plan(task)), oracle.answer)
    return Result(
        oracle.classes[found.labels],
        meter.queries,
        meter.rounds,
        found.status,
        np.array(list(history.items())),
        found.sides,
        found.work,
    )
