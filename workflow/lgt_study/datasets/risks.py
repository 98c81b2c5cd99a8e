"""Independent labels whose chances are known: the setting of classical group testing."""

from typing import Annotated, Any

import numpy as np

from lgt_study.datasets.base import Sample, Shape, Source
from lgt_study.spec import between


class Risks(Source):
    """Chances of mean `risk`: all equal, or from a Beta law whose first parameter is `alpha`."""

    family = "risk"

    risk: Annotated[float, between(1e-9, 0.999)]
    alpha: Annotated[float, between(0.01, 1_000)] | None = None

    def shape(self, n: int) -> Shape:
        return Shape(dim=1, priors=["risk"])

    @property
    def beta(self) -> float | None:
        return self.alpha and self.alpha * (1 - self.risk) / self.risk

    def columns(self, n: int) -> dict[str, Any]:
        return self.model_dump() | {"beta": self.beta, "prevalence": self.risk}

    def sample(self, n: int, seed: int) -> Sample:
        from pandas import DataFrame

        rng = np.random.default_rng(seed)
        risk = rng.beta(self.alpha, self.beta, n) if self.alpha and self.beta else self.risk
        y = (rng.random(n) < risk).astype(np.int8)
        return Sample(DataFrame({"risk": risk}, index=range(n)), y, int(rng.integers(2**62)))
