"""What the study needs of a source of data."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from lgt.arrays import Ints
from lgt.errors import InputError
from lgt.method import Task
from lgt.queries import Kind
from lgt_study.digests import fingerprint
from lgt_study.spec import Spec

Family = Literal["concept", "table", "risk", "generator"]


class Sample(NamedTuple):
    """One trial's items and hidden label codes, and the seed for every method that meets them."""

    X: Any
    y: Ints
    seed: int
    classes: Any = None  # the labels that the codes stand for, unless they are 0 and 1

    @property
    def labels(self) -> Any:
        return self.y if self.classes is None else self.classes[self.y]

    def table(self) -> Any:
        """The features, and last the labels, as a DataFrame."""
        from pandas import DataFrame

        table = DataFrame(self.X.toarray() if hasattr(self.X, "toarray") else self.X)
        table = table.rename(columns=lambda name: name if isinstance(name, str) else f"x{name}")
        name = "label"
        while name in table:
            name += "_"
        return table.assign(**{name: self.labels})


class Shape(NamedTuple):
    """What is known of a source before anything is drawn."""

    dim: int  # features, once they are encoded as numbers
    K: int = 2
    rows: int = 0
    priors: Sequence[str] = ()  # the columns that could be each item's chance of being positive
    has_positive: bool = True  # whether it is clear which class is the positive one
    classes: Sequence[Any] = ()  # of a generator, one of whose draws may lack some

    @classmethod
    def of(cls, features: Any, classes: Any) -> "Shape":
        from lgt.session.answers import means_yes

        two = len(classes) == 2
        numbers = features.select_dtypes("number") if two and hasattr(features, "iloc") else {}
        priors = [str(name) for name in numbers if numbers[name].between(0, 1).all()]
        rows, dim = Task(features, "verify", 2, np.random.default_rng(0)).X.shape
        return cls(dim, len(classes), rows, priors, means_yes(classes[-1]))

    def require(self, oracle: Kind) -> None:
        """Refuse an oracle that cannot ask about these labels."""
        if oracle in ("or", "parity") and self.K != 2:
            raise InputError(
                f"the '{oracle}' oracle takes two classes, and the data have {self.K}; "
                "use 'verify' or 'histogram'"
            )
        if oracle == "or" and not self.has_positive:
            raise InputError(
                "the 'or' oracle needs a positive class; use labels such as 0 and 1, "
                "or for a table add `positive:` to the data"
            )


class Source(Spec):
    """An entry under `data`. Its fields can be swept."""

    family: ClassVar[Family]

    @abstractmethod
    def shape(self, n: int) -> Shape: ...

    @abstractmethod
    def columns(self, n: int) -> dict[str, Any]:
        """This source in a table of results."""

    @abstractmethod
    def sample(self, n: int, seed: int) -> Sample: ...

    def identity(self) -> Any:
        """What the seeds of its trials depend on."""
        return self.model_dump(exclude_defaults=True)

    def seed(self, seed: int, n: int, trial: int) -> int:
        """Nothing else enters a seed, so all methods, oracles and scenarios meet the same data."""
        return int(fingerprint([seed, self.identity(), n, trial]), 16)

    def made_from(self) -> dict[str, str]:
        """A digest of each file and module that it reads from outside the config."""
        return {}

    def check(self, n: int) -> None:
        """Refuse a number of items that this source cannot give."""
