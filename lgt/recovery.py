"""`recover`: run a method against an oracle."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Ints
from lgt.errors import InputError, require_whole
from lgt.guided.method import Guided
from lgt.labels import require_same_index
from lgt.method import Method, Side, Status, Task
from lgt.oracle import Oracle
from lgt.queries import Meter, drive
from lgt.seeds import stream


@dataclass(frozen=True)
class Result:
    """The labels in row order, and what they cost.

    labels: a label for each row of X, with values from the oracle's `classes`.
    queries: how many pools were asked about, training labels included.
    rounds: how many batches they came in. A batch needs none of its own answers.
    status: "certified" if the answers alone prove every label. "unique" or "ambiguous" if one
        labelling of the hypothesis class matches the answers, or several do. "unproved" if the
        labels match the answers so far, and others may too.
    certified: whether `status` is "certified".
    history: rows of (queries spent, labels proved).
    sides: Algorithm 1's record: each stage's items, errors and queries on each predicted side.
    work: a non-adaptive decoder's steps.

    >>> import lgt
    >>> result = lgt.recover([1, 2, 3], lgt.Oracle.simulated(["a", "b", "b"]), lgt.Individual())
    >>> result.labels.tolist(), result.queries, result.rounds, result.certified
    (['a', 'b', 'b'], 3, 1, True)
    """

    labels: NDArray[Any]
    queries: int
    rounds: int
    status: Status
    history: Ints = field(repr=False)
    sides: tuple[Side, ...] = field(repr=False)
    work: int = field(repr=False)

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
    """Recover the label of every row of `X` from pooled queries, and return a `Result`.

    X: the features, a row per item: an array, a sparse matrix, a list of texts, or a DataFrame
        of numbers, dates, categories, text and vectors.
    oracle: an `Oracle`, which answers the queries.
    method: how to choose them; `Guided()` by default. `Guided(learner)` uses your own classifier
        or pipeline, and `Guided(max_pool=, max_rounds=)` keeps to a lab's caps.
    seed: a whole number, which fixes every query. A NumPy generator is used as it is, and None
        gives a new run each time.
    progress: a function that is called with each count of newly proved labels.

    Bad input raises `InputError` before any query. If a model fails later, the run goes on with
    a `ModelWarning`.

    >>> import lgt, numpy as np
    >>> X = np.random.default_rng(0).normal(size=(1000, 2))
    >>> hidden = X[:, 0] > X[:, 1]
    >>> oracle = lgt.Oracle(lambda rows, label: (hidden[rows] == label).all(), "verify")
    >>> result = lgt.recover(X, oracle)
    >>> np.array_equal(result.labels, hidden), result.queries < 60
    (True, True)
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

    rng = seed if isinstance(seed, np.random.Generator) else stream(seed)
    task = Task(X, oracle.kind, len(oracle.classes), rng, proved, oracle.classes)
    if oracle.n not in (None, task.n):
        raise InputError(f"X has {task.n:,} rows, but the oracle holds {oracle.n:,} labels")
    require_same_index("y", oracle.index, X)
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
