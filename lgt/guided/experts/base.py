"""What every expert offers."""

from abc import ABC, abstractmethod

import numpy as np

from lgt.arrays import Floats, Ints

SURE = 25.0  # the log-odds of a label that an expert rules out


class Expert(ABC):
    """A model that scores labels. Its scores need no calibration: `Stack` sees to that."""

    # It is refitted when the information bought so far has grown by this share.
    patience: float = 0.0
    # How far its weight in the stack may be expected to lie from an equal share.
    spread: float = 0.3

    @abstractmethod
    def fit(self, rows: Ints, labels: Ints) -> None:
        """Learn from all proved labels. A later call repeats them in order, and adds more."""

    @abstractmethod
    def scores(self, rows: Ints) -> Floats:
        """K × len(rows) log-chances, up to a constant per item."""


def two_sided(log_odds: Floats) -> Floats:
    """The scores of classes 0 and 1, from the log-odds of class 1."""
    scores = np.zeros((2, len(log_odds)))
    scores[1] = np.minimum(np.maximum(log_odds, -SURE), SURE)
    return scores


class Prior(Expert):
    """The user's own chances, n × K."""

    patience = np.inf

    def __init__(self, chances: Floats) -> None:
        self.chances = chances

    def fit(self, rows: Ints, labels: Ints) -> None:
        """There is nothing to learn."""

    def scores(self, rows: Ints) -> Floats:
        return np.log(self.chances[rows].T + np.exp(-SURE))


class Frequencies(Expert):
    """The same scores for every item, so that the stack can shift all chances at once."""

    patience, spread = 0.1, 0.7

    def __init__(self, K: int) -> None:
        self.lean = np.eye(K)[0]

    def fit(self, rows: Ints, labels: Ints) -> None:
        # Between two classes a fixed lean is enough: the stack's θ sets the odds.
        if len(self.lean) > 2:
            self.lean = np.log(np.bincount(labels, minlength=len(self.lean)) + 1.0)

    def scores(self, rows: Ints) -> Floats:
        return np.repeat(self.lean[:, None], len(rows), axis=1)
