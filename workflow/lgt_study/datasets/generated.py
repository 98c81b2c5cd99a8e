"""Data from a user's own function."""

from functools import cached_property
from typing import Any

import numpy as np
from pydantic import model_validator

from lgt.errors import InputError
from lgt.labels import as_vector, classes_of, codes_of, refuse_missing
from lgt_study import plugins
from lgt_study.datasets.base import Sample, Shape, Source
from lgt_study.digests import code, remembered, versions

PROBE = 10_000  # items drawn to check a generator: quick, and enough to meet the rare classes


class Generated(plugins.Plugin, Source):
    """`generator(n, rng, **options)` returns the features and the labels."""

    family = "generator"

    generator: str

    @model_validator(mode="after")
    def _takes_its_options(self) -> "Generated":
        takes = list(plugins.parameters(plugins.resolve(self.generator)).items())
        if len(takes) < 2:
            raise ValueError(f"{self.generator} must take n and rng, and then its options")
        plugins.check_keys(dict(takes[2:]), self.options, ())
        return self

    @cached_property
    def _made_from(self) -> dict[str, str]:
        return self.digests(self.generator)

    def made_from(self) -> dict[str, str]:
        return self._made_from

    @cached_property
    def _shapes(self) -> dict[int, Shape]:
        return {}

    def shape(self, n: int) -> Shape:
        def measure() -> Shape:
            try:
                X, y = self._draw(size, np.random.default_rng(0))
            except InputError:
                raise
            except Exception as error:
                raise InputError(f"{self.generator}: {plugins.explained(error)}") from None
            return Shape.of(X, classes := classes_of(y))._replace(classes=classes.tolist())

        if (size := min(n, PROBE)) not in self._shapes:
            key = [self.model_dump(), size, self.made_from(), code([__name__]), versions()]
            self._shapes[size] = Shape(*remembered(key, measure))
        return self._shapes[size]

    def check(self, n: int) -> None:
        self.shape(n)

    def columns(self, n: int) -> dict[str, Any]:
        return {"generator": self.generator} | dict(plugins.leaves(self.options, "data"))

    def sample(self, n: int, seed: int) -> Sample:
        X, y = self._draw(n, rng := np.random.default_rng(seed))
        classes = classes_of(as_vector([*self.shape(n).classes, *classes_of(y).tolist()]))
        return Sample(X, codes_of(y, classes), int(rng.integers(2**62)), classes)

    def _draw(self, n: int, rng: np.random.Generator) -> tuple[Any, Any]:
        # Libraries that the generator calls may draw from NumPy's global stream.
        np.random.seed(rng.spawn(1)[0].integers(2**32))  # noqa: NPY002
        drawn = plugins.resolve(self.generator)(n, rng, **plugins.construct(self.options))
        if not isinstance(drawn, tuple | list) or len(drawn) != 2:
            raise InputError(f"{self.generator} must return the features and the labels: X, y")
        X, y = drawn[0], as_vector(drawn[1])
        if not (rows := X.shape[0] if hasattr(X, "shape") else len(X)) == len(y) == n:
            raise InputError(
                f"{self.generator} gave {rows:,} rows and {len(y):,} labels for n = {n:,}"
            )
        refuse_missing(y)
        if y.dtype.kind == "f" and (y % 1).any() and len(np.unique(y)) > max(10, n / 2):
            raise InputError(f"{self.generator} gave measurements as labels; cut them into classes")
        return X, y
