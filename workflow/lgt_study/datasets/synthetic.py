"""Random items, labelled by a random member of a class."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import model_validator

from lgt.arrays import Floats
from lgt.hypotheses import Halfspace, HypothesisClass, Interval, Rectangle, Sparse, Threshold
from lgt_study.datasets.base import Sample, Shape, Source
from lgt_study.spec import between, one_of

MAX_VALUES = 1_000_000_000  # n × dim, which is 8 GB of features

ClassName = Literal["threshold", "interval", "rectangle", "halfspace", "sparse"]
Scored = tuple[Floats, Floats]  # features, and a score that is highest for the positives

CLUSTERS, SPREAD = 10, 0.3  # the standard deviation within a cluster; that of the centres is 1
DEGREES = 2  # of freedom in the heavy tails: the most at which the variance is infinite


def _clustered(rng: np.random.Generator, n: int, dim: int) -> Floats:
    centres = rng.standard_normal((CLUSTERS, dim))
    return rng.normal(centres[rng.integers(CLUSTERS, size=n)], SPREAD)


FEATURES: dict[str, Callable[[np.random.Generator, int, int], Floats]] = {
    "uniform": lambda rng, n, dim: rng.random((n, dim)),
    "normal": lambda rng, n, dim: rng.standard_normal((n, dim)),
    "clustered": _clustered,
    "heavy-tailed": lambda rng, n, dim: rng.standard_t(DEGREES, (n, dim)),
}


def _threshold(data: "Synthetic", rng: np.random.Generator, n: int) -> Scored:
    X = data.items(rng, n)
    return X, X[:, 0]


def _box(data: "Synthetic", rng: np.random.Generator, n: int) -> Scored:
    """A box of volume `positives`, with random proportions, anywhere inside the unit cube."""
    sides = data.positives ** rng.dirichlet(np.full(data.dim, 4.0))
    centre = rng.uniform(sides / 2, 1 - sides / 2)
    X = data.items(rng, n)
    return X, -np.maximum.reduce(
        [abs(x - c) / s for x, c, s in zip(X.T, centre, sides, strict=True)]
    )


def _halfspace(data: "Synthetic", rng: np.random.Generator, n: int) -> Scored:
    X, w = data.items(rng, n), rng.standard_normal(data.dim)
    score = X @ w
    if data.margin:  # each side moves away from the boundary, so its share stays as it was
        X += np.outer(
            np.where(score >= data.cut(score), 1, -1), data.margin * w / np.linalg.norm(w)
        )
    return X, score


def _unrelated(data: "Synthetic", rng: np.random.Generator, n: int) -> Scored:
    return data.items(rng, n), rng.random(n)


class Concept(NamedTuple):
    draw: Callable[["Synthetic", np.random.Generator, int], Scored]
    hypotheses: Callable[[int], HypothesisClass]  # from k
    dim: int  # by default; a concept on the line has no other


CONCEPTS: dict[str, Concept] = {
    "threshold": Concept(_threshold, lambda k: Threshold(), 1),
    "interval": Concept(_box, lambda k: Interval(), 1),
    "rectangle": Concept(_box, lambda k: Rectangle(), 2),
    "halfspace": Concept(_halfspace, lambda k: Halfspace(), 2),
    "sparse": Concept(_unrelated, Sparse, 1),
}


class Synthetic(Source):
    family = "concept"

    concept: ClassName
    dim: Annotated[int, between(1, 1_000)]  # by default, the concept's
    positives: Annotated[float, between(1e-9, 0.999)] = 0.3
    k: Annotated[int, between(1, 1_000_000)] = 1
    noise: Annotated[float, between(0, 0.5)] = 0.0
    noise_kind: Literal["flips", "boundary", "outside"] = "flips"
    features: Annotated[str, one_of("kind of features", FEATURES)] | None = None
    margin: Annotated[float, between(0, 1e3)] = 0.0

    @model_validator(mode="before")
    @classmethod
    def _usual_dim(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        usual = (concept.dim for name, concept in CONCEPTS.items() if name == raw.get("concept"))
        return {"dim": next(usual, 1)} | raw

    @model_validator(mode="after")
    def _fits_concept(self) -> "Synthetic":
        if CONCEPTS[self.concept].dim == 1 != self.dim:
            raise ValueError(f"the {self.concept} concept has one feature; remove dim")
        if getattr(self, self._unused) != Synthetic.model_fields[self._unused].default:
            raise ValueError(f"the {self.concept} concept takes no '{self._unused}'; remove it")
        if self.margin and self.concept != "halfspace":
            raise ValueError("only a halfspace takes a margin; remove it")
        return self

    @property
    def _unused(self) -> str:
        """Of the two ways to say how many are positive, the one that this concept ignores."""
        return "positives" if self.concept == "sparse" else "k"

    def shape(self, n: int) -> Shape:
        return Shape(self.dim)

    def check(self, n: int) -> None:
        if n * self.dim > MAX_VALUES:
            raise ValueError(f"n × dim is {n * self.dim:,}; the limit is {MAX_VALUES:,}")
        if self.k > n:
            raise ValueError(f"k = {self.k} positives do not fit in n = {n} items; lower k")

    def hypotheses(self) -> HypothesisClass:
        """The class that holds the noise-free labels."""
        return CONCEPTS[self.concept].hypotheses(self.k)

    def columns(self, n: int) -> dict[str, Any]:
        truth = self.hypotheses()
        return self.model_dump() | {
            self._unused: None,
            "d": truth.vc_dimension(self.dim),
            "log2_N": truth.labellings(n, self.dim).log2,
        }

    def items(self, rng: np.random.Generator, n: int) -> Floats:
        usual = "normal" if self.concept == "halfspace" else "uniform"
        return FEATURES[self.features or usual](rng, n, self.dim)

    def cut(self, score: Floats) -> float:
        """The lowest score of a positive."""
        count = self.k if self.concept == "sparse" else max(1, round(self.positives * len(score)))
        return np.partition(score, -count)[-count]

    def sample(self, n: int, seed: int) -> Sample:
        rng = np.random.default_rng(seed)
        X, score = CONCEPTS[self.concept].draw(self, rng, n)
        cut = self.cut(score)
        y = (score >= cut) ^ self._wrong(score - cut, rng) if self.noise else score >= cut
        return Sample(X, y.astype(np.int8), int(rng.integers(2**62)))

    def _wrong(self, margin: Floats, rng: np.random.Generator) -> Any:
        """The share `noise` of items whose label differs from the concept's."""
        if self.noise_kind == "outside":
            # The deepest negatives form a second positive region, which the class cannot hold.
            return margin <= np.quantile(margin, self.noise)
        # In a band three times as wide as the noise, the concept is still the best guess.
        band = 1.0 if self.noise_kind == "flips" else min(1.0, 3 * self.noise)
        near = band == 1 or np.abs(margin) <= np.quantile(np.abs(margin), band)
        return near & (rng.random(len(margin)) < self.noise / band)
