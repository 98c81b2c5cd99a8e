"""What a forecast learns from, and its chances given the answers. They prove nothing."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lgt.arrays import Bools, Floats, Ints, cuts_of
from lgt.guided.evidence import UNKNOWN
from lgt.search.splitting import TINY


@dataclass(frozen=True)
class Failures:
    """Failed pools. Pool j has `sizes[j]` members, and not all have the label `claims[j]`."""

    members: Ints
    sizes: Ints
    claims: Ints

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """One value per pool in, one per member out."""
        return np.repeat(values, self.sizes)

    def gather(self, how: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """One value per member in, one per pool out."""
        return how.reduceat(values, self.sizes.cumsum() - self.sizes)

    def only(self, keep: Bools) -> "Failures":
        return Failures(self.members[self.spread(keep)], self.sizes[keep], self.claims[keep])

    def minimal(self) -> "Failures":
        """Without the pools that hold the whole of another, and so add nothing to it."""
        if np.bincount(self.members).max(initial=0) < 2:
            return self
        from scipy.sparse import csr_array

        ones = np.ones_like(self.members)
        rows = csr_array((ones, self.members, cuts_of(self.sizes)), copy=True)
        shared = (rows @ rows.T).tocoo()
        inner, outer = shared.coords
        holds = (shared.data == self.sizes[inner]) & (self.claims[inner] == self.claims[outer])
        holds &= (self.sizes[inner] < self.sizes[outer]) | (inner < outer)
        return self.only(np.bincount(outer[holds], minlength=len(self.sizes)) == 0)


class Stages:
    """How much to take up at a time, so that the forecast is tried or trained before most items.

    Items are taken up in a shuffled order that depends on n alone. So the labels of a finished
    stage are a fair sample, and the stage under way can be read off the evidence.
    """

    def __init__(self, n: int, K: int) -> None:
        self._n, self._K = n, K
        self._order: Ints = np.random.default_rng([n, 0x9E3779B9]).permutation(n)
        ends = np.unique(np.ceil(n / 1.3 ** np.arange(3, 90)).astype(int))
        self._ends = ends[ends >= 4]

    def sample(self, labels: Ints) -> Ints:
        """The items of the stages that are finished."""
        return self._order[: self._ends[self._ends <= self._proved(labels)].max(initial=0)]

    def audit(self, labels: Ints, asked: Bools, rate: float, rounds: float) -> Ints:
        """The items to take up under a prior that expects this `rate` of exceptions.

        Pooled answers are enough to refute a prior, so no stage waits for the one before.
        """
        # With two classes and common exceptions, the search itself has little use for rounds.
        enough = np.clip(1.7 - np.log2(rate), 3, 6) if self._K == 2 else 6
        if begun := self._begun(asked):
            wanted = self._grown(begun, 1.5, rounds - 2)
        else:
            wanted = max(8 / rate, 2 * self._n / rounds**2) if rounds >= enough else self._n
        return self._first(max(wanted, self._proved(labels) + 1))

    def pilot(self, labels: Ints, asked: Bools, rounds: float) -> tuple[Ints, float]:
        """The items to take up while training, and the number of rounds to plan them for."""
        done, begun = len(self.sample(labels)), self._begun(asked)
        # Asking this many items alone is a fair price for saving a round.
        price = min(self._n / 12, 3 * self._n**0.5) * min(1, 6 / rounds) ** 2
        if rounds < (6 if begun else 3):  # no time for a pilot, or for another
            items = self._order
        elif begun > done:
            items = self._first(begun)
        elif done:
            items = self._first(self._grown(done, 3, rounds))
        else:
            # With many classes a label is dear, so start small if a second pilot can follow.
            items = self._first(price / ((self._K - 1) ** 0.5 if rounds > 6 else 1))
        if len(items) == self._n:
            return items, rounds
        hurry = not begun or (labels[items] == UNKNOWN).sum() <= price / (self._K - 1)
        return items, 1 if hurry and price else max(min(self._K, 3), np.floor(rounds / 4))

    def _proved(self, labels: Ints) -> int:
        return int(np.append(labels[self._order] != UNKNOWN, False).argmin())

    def _begun(self, asked: Bools) -> int:
        return int(np.flatnonzero(asked[self._order]).max(initial=-1)) + 1

    def _grown(self, size: int, least: float, rounds: float) -> float:
        """The next size: `least` times this one, or more if rounds are few. With six, it is n."""
        return size * max(least, (self._n / size) ** (6 / max(rounds, 6)))

    def _first(self, wanted: float) -> Ints:
        return self._order[: self._ends[self._ends >= wanted].min(initial=self._n)]


def believe(
    forecast: Floats, possible: Bools, asked: Bools, unseen: Bools, failures: Failures
) -> tuple[Floats, Floats]:
    """The n × K chances before and after `failures`, with `forecast` mended where it is refuted.

    This is expectation-maximisation. Labels are imputed by belief propagation, and each class's
    chances are rescaled to the count so found: over all items, and then in each band of risk.
    Only asked items `unseen` by the learner can judge a band: it has the others by heart.
    """
    forecast = _normalised(np.maximum(forecast, TINY))
    top = forecast.max(axis=1)
    doubt = (np.log(np.maximum(1 - top, TINY) / top) // np.log(4)).astype(int)
    bands = (doubt - doubt.min()) * forecast.shape[1] + forecast.argmax(axis=1)
    messages = np.zeros(len(failures.members))
    mended = forecast
    for _ in range(10):
        sent = messages.copy()
        before = _normalised(mended * possible)
        after = _propagate(before, failures, messages)
        last, mended = mended, forecast
        for judges, groups in (asked, np.zeros_like(bands)), (unseen, bands):
            mended = _rescaled(mended, after, judges, groups)
        if np.allclose(sent, messages, atol=0.05) and (
            last is mended or np.allclose(last, mended, rtol=0.02, atol=0)
        ):
            break
    return before, after


def _normalised(weights: Floats) -> Floats:
    """`weights`, scaled in place so that each row adds up to 1."""
    weights /= (weights @ np.ones(weights.shape[1]))[:, None]
    return weights


def _rescaled(forecast: Floats, imputed: Floats, asked: Bools, groups: Ints) -> Floats:
    """`forecast`, scaled to the asked items' counts in each group where those refute it."""
    size = groups.max() + 1
    judged = np.where(asked, groups, size)  # the others go to a group that is dropped
    expected, found = (
        np.column_stack([np.bincount(judged, column, size)[:size] for column in table.T]) + TINY
        for table in (forecast, imputed)
    )
    # The square root of a Poisson count has standard deviation 1/2: so allow nearly two of those.
    root = np.sqrt(expected)
    refuted = (root < np.sqrt(found) - 0.9) | (root > np.sqrt(found + 1) + 0.9)
    if not refuted.any():
        return forecast
    return _normalised(forecast * np.where(refuted, np.maximum(found, 0.5) / expected, 1)[groups])


def _propagate(chances: Floats, failures: Failures, messages: Floats) -> Floats:
    """`chances` given `failures`, by belief propagation, which is exact if they form no loop.

    `messages` holds what each pool adds to each member's log odds of being an exception. It is
    the starting point, and is updated in place.
    """
    items, first, slot = np.unique(failures.members, return_index=True, return_inverse=True)
    claims, cuts = failures.spread(failures.claims)[first], cuts_of(failures.sizes)
    fits = np.clip(chances[items, claims], TINY, 1 - TINY)
    odds = np.log((1 - fits) / fits) + np.bincount(slot, messages)
    # Overlapping pools take turns and short steps. Updated all at once, they oscillate.
    sweeps, turns, stride = (5, 12, 0.7) if len(items) < len(slot) else (1, 1, 1.0)
    # Planning time stays bounded even when a wrong prior has made nearly every pool fail.
    sweeps = min(sweeps, 1 + 700_000 // (len(slot) + 1))
    edges = np.unique(np.arange(turns + 1) * len(failures.sizes) // turns)
    for _ in range(sweeps):
        for a, b in pairwise(edges):
            part = slice(cuts[a], cuts[b])
            # As far as its other pools know, a member fits with chance exp(-mass).
            mass = np.log1p(np.exp(np.minimum(odds[slot[part]] - messages[part], 25)))
            total = np.repeat(np.add.reduceat(mass, cuts[a:b] - cuts[a]), failures.sizes[a:b])
            excused = -np.expm1(-np.maximum(total - mass, TINY**2))
            step = stride * (-np.log(excused) - messages[part])
            messages[part] += step
            np.add.at(odds, slot[part], step)
    chances = chances.copy()
    chances[items, claims] *= np.exp(-np.minimum(np.bincount(slot, messages), 50))
    return _normalised(chances)
