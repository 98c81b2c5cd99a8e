"""Calibration: how far to trust each expert, judged by its running log-loss."""

from typing import NamedTuple

import numpy as np

from lgt.arrays import Bools, Floats, Ints

MEMORY = 12_000  # guesses kept


class Guesses(NamedTuple):
    """Guesses that were scored before their answers were known."""

    scores: Floats  # experts × K × m
    possible: Bools  # K × m: the labels that had not been ruled out
    guess: Ints
    right: Bools
    weight: Floats

    def then(self, newer: "Guesses", fade: float) -> "Guesses":
        """These guesses, with their weight faded, and then the newer ones."""
        older = self._replace(weight=self.weight * fade)
        joined = (np.concatenate(pair, axis=-1) for pair in zip(older, newer, strict=True))
        return Guesses(*(part[..., -MEMORY:] for part in joined))


def softmax(z: Floats, possible: Bools | bool = True) -> Floats:
    """Chances along the first axis."""
    z = z if possible is True else np.where(possible, z, -np.inf)
    z = z - z.max(axis=0)
    np.exp(z, out=z)
    return z / z.sum(axis=0)


class Stack:
    """Chances softmax(Σ θ_e · scores_e), with the θ that best explain the guesses so far.

    A useless expert ends near θ = 0, an overconfident one below 1, and a perverse one below 0.
    """

    def __init__(self, start: Floats, spread: Floats) -> None:
        self.start, self.precision = start, spread**-2.0
        self.theta = start

    def chances(self, scores: Floats, possible: Bools | bool = True) -> Floats:
        """K × m chances, from experts × K × m scores."""
        return softmax(np.einsum("e,ekm->km", self.theta, scores), possible)

    def fit(self, guesses: Guesses, steps: int = 10) -> None:
        """Newton steps on the log-loss of the guesses, with a Gaussian prior on θ."""
        scores, possible, guess, right, weight = guesses
        at = np.arange(len(guess))
        gaps = scores - scores[:, guess, at][:, None]
        rivals = np.where(possible, 0, -np.inf)
        rivals[guess, at] = -np.inf
        sign = np.where(right, 1.0, -1.0)

        def evaluate(theta: Floats) -> tuple[float, Floats, Floats, Floats]:
            z = np.einsum("e,ekm->km", theta, gaps) + rivals
            top = z.max(axis=0)
            odds = np.exp(z - top)
            total = odds.sum(axis=0)
            losses = np.logaddexp(0, sign * (top + np.log(total)))
            value = weight @ losses + self.precision @ (theta - self.start) ** 2 / 2
            return value, -np.expm1(-losses), odds, total

        value, surprise, odds, total = evaluate(self.theta)
        for _ in range(steps):
            slopes = np.einsum("km,ekm->em", odds / total, gaps)
            gradient = slopes @ (weight * sign * surprise)
            gradient += self.precision * (self.theta - self.start)
            hessian = (slopes * (weight * surprise * (1 - surprise))) @ slopes.T
            step = -np.linalg.solve(hessian + np.diag(self.precision), gradient)
            if -step @ gradient < 0.3:
                self.theta = self.theta + step
                return
            while (tried := evaluate(self.theta + step))[0] > value + 1e-9:
                step /= 2
            self.theta = self.theta + step
            value, surprise, odds, total = tried
