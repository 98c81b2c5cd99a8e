"""Labelled tables: a user's file, or one of the public ones."""

import os
from abc import abstractmethod
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, ValidationInfo, model_validator

from lgt.arrays import Ints
from lgt_study.datasets.base import Sample, Shape, Source
from lgt_study.digests import code, remembered, versions, watched
from lgt_study.realdata import PUBLIC
from lgt_study.spec import one_of


class Table(Source):
    """Each trial takes n of the rows, in a random order."""

    family = "table"

    shuffled: bool = False  # the control: features that have nothing to do with the labels

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def shape(self, n: int = 0) -> Shape: ...

    @abstractmethod
    def read(self) -> tuple[Any, Any, Any]:
        """The features, the labels, and the classes with the positive one second."""

    @cached_property
    def contents(self) -> tuple[Any, Ints, Any]:
        """The same, with the labels as codes."""
        from lgt.labels import codes_of

        features, labels, classes = self.read()
        return features, codes_of(labels, classes), classes

    def identity(self) -> str:
        # So a renamed file gives the same results, and a control has its table's order of labels.
        return "table"

    def check(self, n: int) -> None:
        if n > (rows := self.shape().rows):
            raise ValueError(f"n = {n:,}, but {self.name} has {rows:,} rows; lower n, or remove it")

    def columns(self, n: int) -> dict[str, Any]:
        shares = np.bincount(self.contents[1], minlength=self.shape().K) / len(self.contents[1])
        met = shares[shares > 0]
        return {
            "table": self.name + ", shuffled" * self.shuffled,
            "classes": len(shares),
            "prevalence": shares[1] if len(shares) == 2 else None,
            "label_entropy": n * float(met @ np.log2(1 / met)),
        }

    def sample(self, n: int, seed: int) -> Sample:
        features, y, classes = self.contents
        rng = np.random.default_rng(seed)
        rows, theirs = rng.permutation(len(y))[:n], int(rng.integers(2**62))
        X = features.iloc[rng.permutation(rows) if self.shuffled else rows]
        return Sample(X, y[rows], theirs, classes)


class PublicTable(Table):
    public: Annotated[str, one_of("public table", PUBLIC)]

    @property
    def name(self) -> str:
        return self.public

    def shape(self, n: int = 0) -> Shape:
        public = PUBLIC[self.public]
        return Shape(public.dim, public.K, public.rows)

    def read(self) -> tuple[Any, Any, Any]:
        from lgt.labels import classes_of

        features, labels = PUBLIC[self.public].load()
        return features, labels.to_numpy(), classes_of(labels.to_numpy())


def _located(typed: str, info: ValidationInfo) -> str:
    """The file, which may lie beside the config or in the working folder, as seen from there."""
    folders = [(info.context or {}).get("folder", Path()), Path()]
    places = dict.fromkeys(os.path.relpath(folder / Path(typed).expanduser()) for folder in folders)
    found = [place for place in places if Path(place).is_file()]
    if not found:
        raise ValueError(f"there is no file {' or '.join(places)}")
    if not Path(found[0]).samefile(found[-1]):
        raise ValueError(f"this could be {' or '.join(found)}; rename one, or give a full path")
    return found[0]


def _names(raw: Any) -> Any:
    return raw if isinstance(raw, list | tuple) else [raw]


class UsersTable(Table):
    table: Annotated[str, AfterValidator(_located)]
    label: str
    drop: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()
    sheet: str | None = None
    positive: Annotated[str, BeforeValidator(str)] | None = None

    @model_validator(mode="after")
    def _readable(self) -> "UsersTable":
        if (rows := self.shape().rows) < 2:
            raise ValueError(f"{self.table} has {rows} row; a scenario needs at least 2")
        return self

    @property
    def name(self) -> str:
        return f"file {Path(self.table).name}"

    def shape(self, n: int = 0) -> Shape:
        return self._shape._replace(has_positive=True) if self.positive else self._shape

    @cached_property
    def _shape(self) -> Shape:
        """Reading takes seconds, so it is done once for each version of the file and the code."""
        key = [self.model_dump(), self.made_from(), code([__name__]), versions()]
        return Shape(*remembered(key, lambda: Shape.of(*self.contents[::2])))

    @cached_property
    def _checksum(self) -> str:
        return watched(Path(self.table))

    def made_from(self) -> dict[str, str]:
        return {self.table: self._checksum}

    def read(self) -> tuple[Any, Any, Any]:
        from lgt.tables import read_labelled

        return read_labelled(self.table, self.label, self.drop, self.positive, self.sheet)

    def columns(self, n: int) -> dict[str, Any]:
        chosen = {"label": self.label, "drop": ", ".join(self.drop), "positive": self.positive}
        return (
            super().columns(n)
            | chosen
            | {"sheet": self.sheet, "folder": Path(self.table).parent.as_posix()}
        )
