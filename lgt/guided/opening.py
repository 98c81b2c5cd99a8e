"""A halfspace from one round of counts: exactly if its labels are clean, and roughly if not."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Floats
from lgt.guided.counts import CountLog
from lgt.method import Task
from lgt.one_round.decoder import pieces
from lgt.one_round.method import MAX_DIM, Survey
from lgt.queries import Plan, Pools

STEPS = 16  # of Gauss-Newton; the blur can halve at each


def opening(task: Task, log: CountLog, rounds: float) -> Plan[Floats | None]:
    """Try to prove every label with `OneRound`'s counts and one more.

    If the positives found are all positive, the total shows that there are no others. If no
    halfspace gives the counts, nothing is proved, and the nearest one's forecast is returned.
    """
    d = task.X.shape[1] + 1
    # One round is kept for the proof, and one for a search in case that fails.
    if rounds < 3 or d > MAX_DIM // 2 or task.n < 20 * d:  # slow, or no cheaper than a search
        return None
    survey = Survey(task.X, task.rng)
    yield from survey.ask(2 * d)
    labels, _ = survey.decode()
    if labels is None:
        return rough_halfspace(survey)
    total = survey.positives[0]
    everything = Pools(np.arange(task.n), np.array([0, task.n]))
    log.absorb(everything, np.array([[task.n - total, total]]))
    if 0 < total < task.n:
        yield [Pools(np.flatnonzero(labels), np.array([0, total]))]
    return None


def rough_halfspace(survey: Survey) -> Floats:
    """n × 2 probabilities, from a least-squares fit to the survey's counts.

    A point v is positive with probability η + (1 − 2η) Φ(w·v/σ), for a unit vector w and a rate of
    flips η. The blur σ makes the counts smooth in w, and narrows to the standard error of w·v.
    """
    from scipy.special import ndtr

    V, weights, Q = survey.points, np.diff(survey.cuts), np.array(survey.asked)
    d, n = V.shape

    def pooled(values: NDArray[Any]) -> NDArray[Any]:
        """Each pool's sums of rows of values, which have one column per point."""
        return np.sum([Q[:, at] @ (values[:, at] * weights[at]).T for at in pieces(n)], axis=0)

    # Pools that overlap share their flips. This map makes their errors independent.
    spread, axes = np.linalg.eigh(pooled(Q))
    white = (axes / np.sqrt(np.maximum(spread, 1))).T
    excess = white @ (survey.positives - Q @ weights / 2)
    w = np.linalg.lstsq(white @ pooled(V), excess)[0]
    blur, flips = d**-0.5, 0.0
    for _ in range(STEPS):
        w /= np.linalg.norm(w) + 1e-300
        z = w @ V / blur
        side = white @ pooled(ndtr(z)[None] - 0.5)[:, 0]
        density = np.exp(-z * z / 2) / (np.sqrt(2 * np.pi) * blur)
        slope = (1 - 2 * flips) * white @ pooled(V * density) @ (np.eye(d) - np.outer(w, w))
        slope, residual = np.column_stack([slope, -2 * side]), excess - (1 - 2 * flips) * side
        noise = max(flips * (1 - flips), np.mean(residual**2), 1 / n)
        covariance = np.linalg.inv(slope.T @ slope / noise + d * np.eye(d + 1))
        step = covariance @ slope.T @ residual / noise
        w, flips = w + step[:d], np.clip(flips + step[d], 1 / n, 0.5)
        across = np.eye(d) - np.outer(w, w) / (w @ w + 1e-300)
        error = np.sqrt((np.trace(across @ covariance[:d, :d]) + step[:d] @ step[:d]) / d)
        blur = max(blur / 2, error)
    chances = np.empty(len(survey.items))
    chances[survey.items] = np.repeat(flips + (1 - 2 * flips) * ndtr(w @ V / blur), weights)
    return np.column_stack([1 - chances, chances])
