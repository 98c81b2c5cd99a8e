"""The config file: its shape, its limits, and messages that name the place of a mistake."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError

from lgt.errors import InputError
from lgt.queries import Kind
from lgt_study.algorithms import AnyAlgorithm
from lgt_study.algorithms.base import Algorithm, Cell
from lgt_study.datasets import AnySource
from lgt_study.datasets.base import Source
from lgt_study.figures import FIGURES
from lgt_study.spec import Spec, Sweep, between, listed, one_of

MAX_N = 100_000_000
MAX_TRIALS = 10_000
MAX_PANELS = 60  # in a scenario's figure
MAX_RUNS = 1_000_000  # in one scenario
MAX_ITEMS = 100_000_000_000  # summed over a scenario's runs

# The outputs that belong to no figure.
DOCUMENTS = (
    "claims.csv",
    "supplement.pdf",
    "README.md",
    "numbers.tex",
    "headline.md",
    "digests.json",
)


def _scenario_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", name):
        raise ValueError(
            "a scenario's name becomes a file name: use up to 60 letters, digits, _ and -, "
            "and start with a letter or digit"
        )
    if name.lower() in {*FIGURES, *(Path(file).stem.lower() for file in DOCUMENTS)}:
        raise ValueError("a built-in output has this name; choose another")
    return name


def _method_name(name: str) -> str:
    # A spreadsheet would run a cell that starts with one of these as a formula.
    if not (name.isprintable() and 0 < len(name.strip()) <= 60) or name.strip()[0] in "=+-@":
        raise ValueError("use 1 to 60 printable characters, and do not start with =, +, - or @")
    return name


FigureName = Annotated[str, one_of("figure", [name for name, f in FIGURES.items() if f.shows])]
Size = Annotated[int, between(2, MAX_N)]
Trials = Annotated[int, between(1, MAX_TRIALS)]


class Scenario(Spec):
    """Methods that meet the same data."""

    data: Sweep[AnySource]
    oracle: Sweep[Kind] = Field(default=["verify"])
    n: Annotated[Sweep[Size], AfterValidator(sorted)] = Field(default=[])
    # From an n to the number of trials up to that n.
    trials: Annotated[
        dict[Size, Trials], BeforeValidator(lambda t: t if isinstance(t, dict) else {MAX_N: t})
    ] = Field(default={MAX_N: 20})
    methods: dict[Annotated[str, AfterValidator(_method_name)], Sweep[AnyAlgorithm]] = Field(
        min_length=1
    )
    shown_in: Annotated[list[FigureName], BeforeValidator(listed)] = Field(default=[])

    def sets(self) -> list[tuple[Source, int]]:
        """Each kind of data at each n. Without an n, a table is taken whole."""
        return [(data, n) for data in self.data for n in self.n or [data.shape.rows or 0]]

    def trials_at(self, n: int) -> int:
        return self.trials[min(top for top in self.trials if top >= n)]

    def swept(self, method: str) -> list[str]:
        """The options of a method that take several values."""
        variants = [variant.model_dump(by_alias=True) for variant in self.methods[method]]
        keys = dict.fromkeys(key for variant in variants for key in variant)
        return [key for key in keys if len({variant.get(key) for variant in variants}) > 1]

    def cells(self) -> Iterator[tuple[str, Algorithm, Cell]]:
        """Every method, by name, in each of its conditions."""
        for data, n in self.sets():
            for name, variants in self.methods.items():
                for method in variants:
                    for oracle in [method.oracle] if method.oracle else self.oracle:
                        yield name, method, Cell(data, n, oracle)

    @model_validator(mode="after")
    def _can_run(self) -> "Scenario":
        if not all(sizes := [n for _, n in self.sets()]):
            raise ValueError("the key n is missing; add it (only a table can do without)")
        if max(self.trials, default=0) < max(sizes):
            raise ValueError(f"trials gives no number for n = {max(sizes):,}; add one")
        width = len(self.oracle) * sum(map(len, self.methods.values()))
        for what, amount, limit in (
            ("kinds of data and oracle", len(self.data) * len(self.oracle), MAX_PANELS),
            ("runs", width * sum(map(self.trials_at, sizes)), MAX_RUNS),
            ("items over all runs", width * sum(n * self.trials_at(n) for n in sizes), MAX_ITEMS),
        ):
            if amount > limit:
                raise ValueError(f"it asks for {amount:,} {what}; the limit is {limit:,}")
        for data, n in self.sets():
            data.check(n)
            for name in self.shown_in:
                if data.family not in (shows := FIGURES[name].shows):
                    raise ValueError(f"shown_in: {name} draws only a {' or a '.join(shows)}")
        for name, method, cell in self.cells():
            try:
                method.check(cell)
            except InputError as error:
                raise ValueError(f"methods > {name}: {error}") from None
        return self


class Config(Spec):
    seed: Annotated[int, between(0, 2**63)] = 2017
    output: str | None = None
    theory: bool = False
    scenarios: dict[Annotated[str, AfterValidator(_scenario_name)], Scenario] = Field(min_length=1)

    @model_validator(mode="after")
    def _distinct_files(self) -> "Config":
        folded = [name.lower() for name in self.scenarios]
        if twins := [name for name in self.scenarios if folded.count(name.lower()) > 1]:
            raise ValueError(f"scenarios {' and '.join(twins)} differ only in case; rename one")
        return self


def load(path: Path) -> Config:
    """The config in a file, or an InputError with a line for each mistake."""
    try:
        # Snakemake's own reading is YAML 1.1, where 1e6 is text and a repeated key wins silently.
        raw = YAML(typ="safe", pure=True).load(path)
        return Config.model_validate(raw, context={"folder": path.parent})
    except MarkedYAMLError as error:
        fix = "; remove or rename one" if "duplicate" in error.problem else ""
        problem = error.problem.split(" with value")[0]
        raise InputError(f"{path}, line {error.problem_mark.line + 1}: {problem}{fix}") from None
    except ValidationError as error:
        lines = dict.fromkeys(f"{path}: {_describe(mistake)}" for mistake in error.errors())
        raise InputError("\n".join(lines)) from None


def _describe(mistake: Any) -> str:
    # Positions count the points of a sweep, which the user never typed.
    place = [key for key in mistake["loc"] if isinstance(key, str) and key != "[key]"]
    if mistake["type"] == "value_error":
        problem = str(mistake["ctx"]["error"])
    elif mistake["type"] == "missing":
        problem = "this key is missing; add it"
    else:
        problem = f"{mistake['msg'].replace('Input should be', 'write')}, not {mistake['input']!r}"
    return f"{' > '.join(place)}: {problem}" if place else problem
