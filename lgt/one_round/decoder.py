"""Find a halfspace from the counts of its positives in a few pools.

The decoder keeps a Gaussian belief about the normal vector w. The belief gives each point a
chance of being positive, and so each pool an expected count that is smooth in w. Gauss-Newton
steps on the counts move the belief and narrow it, until only a few labels are in doubt. A small
linear programme then finds the flips that make every count exact.
"""

from dataclasses import dataclass

import numpy as np

from lgt.arrays import Bools, Floats, Ints

STEPS = 200
PATIENCE = 30  # steps without coming closer to the counts
SLAB = 10_000  # doubtful points that are enough for a step
NEAR = 40  # points per dimension that the linear programme may flip


@dataclass(frozen=True, eq=False)
class Membership:
    """A `Design` that stores each pool as a mask over the blocks."""

    masks: list[Bools]

    def __len__(self) -> int:
        return len(self.masks)

    def row(self, pool: int) -> Ints:
        return np.flatnonzero(self.masks[pool])

    def apply(self, values: Ints) -> Ints:
        if values.max() <= 1:  # no repeated rows: count, without multiplying
            ones = values > 0
            return np.array([np.count_nonzero(mask & ones) for mask in self.masks])
        return np.array([values @ mask for mask in self.masks])

    def columns(self, blocks: Ints) -> Bools:
        """The pools × blocks matrix of some blocks."""
        return np.array([mask[blocks] for mask in self.masks])


def decode(
    V: Floats, weights: Ints, pools: Membership, counts: Ints, rng: np.random.Generator
) -> tuple[Bools | None, int]:
    """Labels for the unit columns of V that give `counts`, or None; and the steps taken.

    Each column stands for `weights` items. The first pool holds them all.
    """
    from scipy.special import ndtr

    d, n = V.shape
    if counts[0] == weights.sum():
        return np.ones(n, dtype=bool), 0
    w, precision = np.zeros(d), d * np.eye(d)
    closest, deadline, step = np.inf, PATIENCE, 0
    while step < min(deadline, STEPS):
        # Only w's direction matters, so the belief has no spread along w itself.
        across = np.eye(d) - np.outer(w, w)
        root = np.linalg.solve(np.linalg.cholesky(precision), across)  # of the covariance
        score, spread = _scores(V, w, root)
        labels = score > 0
        residual = counts - pools.apply(weights * labels)
        if not residual.any():
            return labels, step
        step += 1
        if (distance := abs(residual).sum()) < closest:
            closest, deadline = distance, step + PATIENCE

        slab, mass = _thin(np.flatnonzero(abs(score) < 5), weights)
        chance, density = ndtr(score[slab]), np.exp(-(score[slab] ** 2) / 2) / np.sqrt(2 * np.pi)
        errors = abs(chance - labels[slab]) @ (mass / weights[slab])  # expected, among the points
        if errors < 2 * len(pools):
            near = np.argpartition(abs(score), min(NEAR * d, n - 1))[: NEAR * d]
            effect = pools.columns(near) * weights[near]
            owed = residual + effect @ labels[near]
            for guess in (w, w + rng.normal(size=d) @ root):
                found = _finish(V[:, near], guess @ V[:, near] / spread[near], effect, owed)
                if found is not None:
                    labels[near] = found
                    return labels, step

        Q = pools.columns(slab).astype(float)
        surprise = residual - Q @ (mass * (chance - labels[slab]))
        slope = Q @ (V[:, slab] * (mass * density / spread[slab])).T @ across
        # The part of each label's variance that the slope does not explain.
        variance = mass * weights[slab] * (chance * (1 - chance) - density**2)
        noise = np.linalg.cholesky((Q * variance) @ Q.T + 0.05 * np.eye(len(Q)))
        slope, surprise = np.linalg.solve(noise, slope), np.linalg.solve(noise, surprise)
        # While the counts surprise it, the belief stays about as wide as its last move.
        trust = 1 / max(1, np.mean(surprise**2))
        information = trust * slope.T @ slope
        precision = (precision + information + d * np.eye(d)) / 2
        w = w + np.linalg.solve(precision + information / 2, trust * slope.T @ surprise)
        w /= np.linalg.norm(w) + 1e-300
    return None, step


def pieces(n: int) -> list[slice]:
    """0 … n−1 in slices whose points fit the cache."""
    return [slice(i, i + 4096) for i in range(0, n, 4096)]


def lengths(V: Floats) -> Floats:
    """The length of each column, kept above zero."""
    return np.sqrt(np.einsum("ij,ij->j", V, V)) + 1e-12


def _scores(V: Floats, w: Floats, root: Floats) -> tuple[Floats, Floats]:
    """Each margin in units of its standard deviation, and that deviation: |root @ v|."""
    margin = w @ V
    # An upper bound will do for the points that are beyond doubt.
    bound = np.linalg.norm(root, 2) + 1e-12
    spread = np.full(len(margin), bound)
    close = np.flatnonzero(abs(margin) < 8 * bound)
    for piece in pieces(len(close)):
        spread[close[piece]] = lengths(root @ V.take(close[piece], axis=1))
    return margin / spread, spread


def _thin(points: Ints, weights: Ints) -> tuple[Ints, Ints]:
    """At most SLAB of the points, taken evenly by weight, and the weight each stands for."""
    if len(points) <= SLAB:
        return points, weights[points]
    total = np.cumsum(weights[points])
    stride = 1 + total[-1] // SLAB
    picks = np.searchsorted(total, np.arange(1, total[-1], stride))
    picks, times = np.unique(picks, return_counts=True)
    return points[picks], times * stride


def _finish(V: Floats, score: Floats, effect: Ints, counts: Ints) -> Bools | None:
    """The likeliest fractional labels that give `counts`, if they are whole and a halfspace's."""
    from scipy.optimize import linprog
    from scipy.special import log_ndtr

    score = np.clip(score, -30, 30)
    cost = log_ndtr(-score) - log_ndtr(score)
    best = linprog(cost, A_eq=effect, b_eq=counts, bounds=(0, 1), options={"presolve": False})
    if not best.success or (effect @ (labels := best.x > 0.5) != counts).any():
        return None
    margins = (V * np.where(labels, 1, -1)).T
    plane = linprog(np.zeros(len(V)), -margins, -np.ones(len(labels)), bounds=(None, None))
    return labels if plane.success else None
