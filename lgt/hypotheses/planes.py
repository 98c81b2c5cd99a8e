"""Fitting a plane: the widest margin if the labels allow one, and a robust fit if not."""

from dataclasses import dataclass, replace

import numpy as np

from lgt.arrays import Floats, Ints
from lgt.hypotheses.line import best_threshold
from lgt.learning.scaling import standard
from lgt.threads import one_thread

SAMPLE = 1000  # rows that set the frame, and start the robust fit
BLOCK = 4096  # rows scored at once, so that X is never copied
BATCH = 20  # rows per dimension that join the working set at once
STRETCHES = 6  # each widens a thin margin up to 10,000 times
FAR = 1e250  # bounds a coordinate and the inverse of a scale, which leaves room to stretch them
BAND = 12  # log-odds beyond which a row no longer moves the robust fit


@dataclass(frozen=True, eq=False)
class Plane:
    """The rule w·(x − centre) + b ≥ 0. The centre keeps the digits of features far from 0."""

    centre: Floats
    w: Floats
    b: float

    def score(self, X: Floats) -> Floats:
        score = np.empty(len(X))
        with np.errstate(over="ignore", invalid="ignore"):  # for outliers at the end of the floats
            for i in range(0, len(X), BLOCK):
                score[i : i + BLOCK] = (X[i : i + BLOCK] - self.centre) @ self.w
        return np.nan_to_num(score + self.b, copy=False)

    def __call__(self, X: Floats) -> Ints:
        return (self.score(X) >= 0).view(np.int8)


@dataclass(frozen=True, eq=False)
class Frame:
    """Coordinates in which the items are unit vectors, and planes pass through the origin.

    Units, offsets and correlations drop out, and an outlier weighs no more than any other item.
    """

    centre: Floats
    scale: Floats
    basis: Floats

    @classmethod
    def of(cls, X: Floats) -> "Frame":
        sample = X[_spread(len(X), SAMPLE)]
        centre = np.sort(sample, axis=0)[len(sample) // 2]
        scale = np.ones(X.shape[1])
        for j, gaps in enumerate(np.abs(sample - centre).T):
            gaps = gaps if gaps.any() else np.abs(X[:, j] - centre[j])
            if len(gaps := np.sort(gaps[gaps > 0])):
                scale[j] = gaps[len(gaps) * 2 // 3]  # about σ, if the feature is normal
        frame = cls(centre, np.maximum(scale, 1 / FAR), np.eye(X.shape[1] + 1))
        # Few rows show false correlations, so they whiten only a little.
        floor = max(1e-14, 8 * 0.5 ** (len(sample) / len(frame.basis)) / len(sample))
        return frame.whitened(frame.rows(sample) / len(sample) ** 0.5, floor)

    def rows(self, X: Floats) -> Floats:
        A = standard(X, self.centre, self.scale, FAR) @ self.basis[:-1] + self.basis[-1]
        # Stretched about equal rows with opposite labels, a frame can round them to zero.
        tiny = np.finfo(float).tiny
        A /= np.abs(A) @ np.ones((A.shape[1], 1)) + tiny  # first, so that no square overflows
        return A / np.sqrt(np.einsum("ij,ij->i", A, A) + tiny)[:, None]

    def whitened(self, A: Floats, floor: float) -> "Frame":
        """The frame stretched along the directions in which the rows `A` are thin."""
        variances, axes = np.linalg.eigh(A.T @ A)
        return replace(self, basis=self.basis @ axes / np.sqrt(variances + floor))

    def plane(self, v: Floats) -> Plane:
        v = self.basis @ (v / (np.abs(v).max() or 1))
        return Plane(self.centre, v[:-1] / self.scale, float(v[-1]))


def separate(X: Floats, y: Ints, frame: Frame) -> Plane | None:
    """A plane with no training error, if there is one.

    Only a few rows hold the margin. So solve for a small working set, add the rows that the
    solution serves worst, and repeat.
    """
    from scipy.optimize import nnls

    sign = np.where(y == 1, 1.0, -1.0)
    batch = BATCH * len(frame.basis)
    working = _spread(len(X), 2 * batch)
    found, stretches = None, 0
    while stretches <= STRETCHES:
        # The widest margin points at the hull's nearest point to the origin (Lawson and Hanson).
        A = frame.rows(X[working]) * sign[working, None]
        system = np.vstack([A.T, np.ones(len(A))])
        with one_thread():  # SciPy may only just have loaded its own BLAS
            u = nnls(system, np.eye(len(system))[-1], maxiter=30 * len(A) + 100)[0]
        plane = frame.plane(u @ A)
        margin = plane.score(X) * sign
        if margin[working].min() <= 0:
            # The hull holds the origin, or is too near to tell. Then it is flat there: stretch it.
            support = A[u > 0] * np.sqrt(u[u > 0, None])
            if np.linalg.eigvalsh(support.T @ support)[0] > 1e-10:
                break
            frame, stretches = frame.whitened(support, floor=1e-8), stretches + 1
            continue
        wrong = np.flatnonzero(margin <= 0)
        if not len(wrong):
            if found or len(working) == len(X):
                return plane
            found = plane  # one more pass, with its nearest rows, centres it
        worst = np.argpartition(margin, batch)[:batch]  # these may all be copies of one row
        working = np.unique(np.concatenate([working, worst, wrong[_spread(len(wrong), batch)]]))
    return found


def fit_flips(X: Floats, y: Ints, frame: Frame) -> Plane:
    """Fit P(y = 1) = η + (1 − 2η) σ(v·a), where η is the rate of flipped labels.

    Plain logistic regression lets far-off flips tilt the plane; here they cost ln η and no more.
    The sample grows fourfold at a time. As it does the boundary sharpens, and fewer rows matter.
    """
    sizes = [len(X)]
    while sizes[0] > max(4 * SAMPLE, 4 * BATCH * len(frame.basis)):
        sizes.insert(0, sizes[0] // 4)
    v: Floats = np.zeros(len(frame.basis))
    eta = 0.01
    for size in sizes:
        rows = _spread(len(X), size)
        A = np.concatenate(
            [frame.rows(X[part]) for part in np.array_split(rows, size // BLOCK + 1)]
        )
        A *= np.where(y[rows] == 1, 1.0, -1.0)[:, None]
        v, eta = _climb(A, v, eta, steps=30 if size == sizes[0] else 6)
    plane = replace(frame.plane(v), b=0.0)
    return replace(plane, b=-best_threshold(plane.score(X), y))


def _climb(A: Floats, v: Floats, eta: float, steps: int) -> tuple[Floats, float]:
    """Fisher scoring for v and EM for η, on rows that are signed by their labels."""
    n, width = A.shape
    margin = A @ v
    far_wrong = np.count_nonzero(margin <= -BAND)
    A = A[np.abs(margin) < BAND]
    # The prior on |v| is log-uniform beyond this. It stops the boundary from getting sharper
    # than the rows can place it.
    soft = 25.0 * width

    def fit(v: Floats) -> tuple[Floats, Floats, float]:
        clean = (1 + np.tanh(A @ v / 2)) / 2
        p = eta + (1 - 2 * eta) * clean
        return clean, p, np.log(p).sum() - width / 2 * np.log(soft + v @ v)

    for _ in range(steps):
        clean, p, value = fit(v)
        slope = (1 - 2 * eta) * clean * (1 - clean)
        ridge = width / (soft + v @ v)
        gradient = (slope / p) @ A - ridge * v
        information = (A.T * (slope**2 / (p * (1 - p)))) @ A + ridge * np.eye(width)
        step = np.linalg.solve(information, gradient)
        for shrink in 0.5 ** np.arange(8):
            clean, p, reached = fit(v + shrink * step)
            if reached >= value:
                v = v + shrink * step
                break
        flips = far_wrong + (eta * (1 - clean) / p).sum()
        before, eta = eta, min(0.45, (flips + 0.5) / (n + 1))
        if gradient @ step < 0.02 and abs(eta - before) < 0.02 * eta:
            break
    return v, eta


def _spread(n: int, most: int) -> Ints:
    """At most `most` positions below n, evenly spaced, for the rows may be sorted."""
    return np.arange(min(n, most)) * n // max(1, min(n, most))
