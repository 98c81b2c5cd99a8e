"""Two Gaussian beliefs about the normal vector w of a halfspace.

Both learn from a D × m array Z with a column per item, negated for a negative item.
"""

import numpy as np

from lgt.arrays import Floats

SETTLED = 4.0  # a label this many deviations from the boundary says nothing new
DEGREES = 2.0  # of freedom, in the noisy model's prior
FAR = 30.0  # the noisy model draws outliers in to this distance


def _variances(cov: Floats, Z: Floats) -> Floats:
    return np.einsum("ij,ij->j", cov @ Z, Z)


def _drawn_in(Z: Floats) -> Floats:
    """Scaling a column keeps it on its side of every w."""
    return Z / np.maximum(1, np.abs(Z).max(axis=0) / FAR)


class VersionSpace:
    """A standard normal w, given that w·z > 0 for each labelled z (times its sign).

    Expectation propagation (Minka 2001) stands a Gaussian factor exp(ν u − τ u²/2) of u = w·z
    in for each constraint, so that the product has the right mean and variance along z.
    """

    def __init__(self, D: int) -> None:
        self.mean: Floats = np.zeros(D)
        self.cov: Floats = np.eye(D)
        self.Z, self.tau, self.nu = np.empty((D, 0)), np.empty(0), np.empty(0)

    def margins(self, Z: Floats) -> Floats:
        """How many deviations each z lies on the positive side."""
        return self.mean @ Z / np.sqrt(np.maximum(_variances(self.cov, Z), 1e-300))

    def log_odds(self, Z: Floats) -> Floats:
        z = self.margins(Z)
        return z * (1.6 + 0.07 * z * z)  # log Φ(z)/Φ(−z), closely enough

    def restrict(self, Z: Floats) -> bool:
        """Add constraints, the most telling first. False if no w seems to meet them all."""
        for _ in range(64):
            margins = self.margins(Z)
            if not len(near := np.flatnonzero(margins < SETTLED)):
                return True
            near = near[np.argsort(margins[near])]
            take, Z = Z[:, near[:16]], Z[:, near[16:]]
            fresh = np.zeros(take.shape[1])
            self.Z = np.concatenate([self.Z, take / np.linalg.norm(take, axis=0)], axis=1)
            self.tau, self.nu = np.concatenate([self.tau, fresh]), np.concatenate([self.nu, fresh])
            if not self._settle():
                return False
            if not Z.size:
                break
        return bool((self.mean @ Z > 0).all())

    def _settle(self) -> bool:
        from scipy.special import erfcx

        for sweep in range(60):
            u, v = self.mean @ self.Z, _variances(self.cov, self.Z)
            # Take each factor out, cut what is left at zero, and match its moments.
            precision = 1 / np.where(v > 0, v, np.inf) - self.tau
            if not precision.min() > 0:
                return False
            root = np.sqrt(precision)
            z = (u / v - self.nu) / root
            hazard = np.sqrt(2 / np.pi) / erfcx(np.minimum(z, 20) / -np.sqrt(2))
            shrink = np.minimum(hazard * (hazard + z), 0.99)
            tau = precision * shrink / (1 - shrink)
            nu = (tau * (z + hazard) + precision * hazard) / root
            # How far the belief is from matching. Steps are damped, as all factors move at once.
            gap = np.abs((z + hazard) / root - u) / np.sqrt(v)
            if sweep and gap.max() < 0.15 and u.min() > 0:
                keep = z < SETTLED + 1
                self.Z, self.tau, self.nu = self.Z[:, keep], self.tau[keep], self.nu[keep]
                return True
            step = 0.7 if sweep < 4 else 0.4
            self.tau += step * (tau - self.tau)
            self.nu += step * (nu - self.nu)
            if self.tau.max() > 1e13:  # squeezed thinner than floats can tell from empty
                return False
            self.cov = np.linalg.inv(np.eye(len(self.mean)) + (self.Z * self.tau) @ self.Z.T)
            self.mean = self.cov @ (self.Z @ self.nu)
        return False


class NoisyLogistic:
    """Logistic regression whose labels also flip at an unknown rate.

    The prior on w is Student's t, so the boundary may be as sharp as the labels show it to be.
    """

    def __init__(self, D: int) -> None:
        self.mean, self.cov, self.flips = np.zeros(D), np.eye(D), 0.01

    def log_odds(self, Z: Floats) -> Floats:
        from scipy.special import expit

        Z = _drawn_in(Z)
        u = self.mean @ Z / np.sqrt(1 + np.pi / 8 * _variances(self.cov, Z))
        floor = self.flips / (1 - 2 * self.flips)
        return np.log((floor + expit(u)) / (floor + expit(-u)))

    def fit(self, Z: Floats) -> None:
        """Fisher scoring for w, and a fixed-point step for the flip rate, in turn."""
        from scipy.special import expit

        Z = _drawn_in(Z)
        D, m = Z.shape

        def loss(w: Floats) -> tuple[float, Floats]:
            s = expit(w @ Z)
            prior = (D + DEGREES) / 2 * np.log1p(w[:-1] @ w[:-1] / DEGREES)
            return prior - np.log(self.flips + (1 - 2 * self.flips) * s).sum(), s

        # A sharp boundary sees only the items next to it, so blur it a little first.
        w = self.mean / max(1, min(1.5, float(np.linalg.norm(self.mean[:-1])) / 10))
        value, s = loss(w)
        for _ in range(20):
            p = self.flips + (1 - 2 * self.flips) * s
            slope = (1 - 2 * self.flips) * s * (1 - s)
            ridge = np.append(np.full(D - 1, (D + DEGREES) / (DEGREES + w[:-1] @ w[:-1])), 0)
            fisher = (Z * (slope**2 / (p * (1 - p)))) @ Z.T
            least = 1e-2 * ridge[0] + 1e-12 * np.trace(fisher)  # columns may be collinear
            self.cov = np.linalg.inv(fisher + np.diag(ridge + least))
            step = self.cov @ (Z @ (slope / p) - ridge * w)
            while (tried := loss(w + step))[0] > value and np.abs(step).max() > 1e-6:
                step /= 2
            w, s = w + step, tried[1]
            flipped = self.flips * (1 - s) / (self.flips + (1 - 2 * self.flips) * s)
            self.flips = min((flipped.sum() + 0.1) / (m + 2), 0.4)
            before, (value, s) = value, loss(w)
            if abs(before - value) < 0.1:
                break
        self.mean = w
