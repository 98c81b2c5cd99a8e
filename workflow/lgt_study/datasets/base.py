"""What the study needs of a source of data."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from lgt.arrays import Ints
from lgt.errors import InputError
from lgt.queries import Kind
from lgt_study.spec import Spec

Family = Literal["concept", "table", "risk"]


class Sample(NamedTuple):
    """One trial's items and hidden label codes, and the seed for every method that meets them."""

    X: Any
    y: Ints
    seed: int


class Shape(NamedTuple):
    """What is known of a source before anything is drawn."""

    dim: int  # features, once they are encoded as numbers
    K: int = 2
    rows: int | None = None  # of a table
    priors: Sequence[str] = ()  # the columns that could be each item's chance of being positive
    has_positive: bool = True  # whether it is clear which class is the positive one


class Source(Spec):
    """An entry under `data`. Its fields can be swept."""

    family: ClassVar[Family]

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    @abstractmethod
    def columns(self, n: int) -> dict[str, Any]:
        """This source in a table of results."""

    @abstractmethod
    def sample(self, n: int, seed: int) -> Sample: ...

    def identity(self) -> Any:
        """What the seeds of its trials depend on."""
        return self.model_dump(exclude_defaults=True)

    def version(self) -> str | None:
        """A checksum of whatever it reads from outside the config."""
        return None

    def check(self, n: int) -> None:
        """Refuse a number of items that this source cannot give."""

    def require(self, oracle: Kind) -> None:
        """Refuse an oracle that cannot ask about these labels."""
        if oracle in ("or", "parity") and self.shape.K != 2:
            raise InputError(
                f"the '{oracle}' oracle takes two classes, and the data have {self.shape.K}; "
                "use 'verify' or 'histogram'"
            )
        if oracle == "or" and not self.shape.has_positive:
            raise InputError("the 'or' oracle needs a positive class; add `positive:` to the data")
