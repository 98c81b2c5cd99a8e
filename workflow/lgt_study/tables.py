"""Result tables as data frames."""

from collections.abc import Iterable, Mapping
from io import StringIO
from pathlib import Path

import pandas as pd

NAMES = (
    "scenario",
    "method",
    "swept",
    "panel",
    "series",
    "folder",
    "sheet",
    "label",
    "drop",
    "positive",
)


def read(paths: Iterable[str | Path | StringIO], as_text: bool = False) -> pd.DataFrame:
    """The rows of all the files. Names stay text, even "NA" and "007"."""
    text = str if as_text else dict.fromkeys(NAMES, str)
    frames = [pd.read_csv(path, dtype=text, keep_default_na=False, na_values="") for path in paths]
    frames = [frame for frame in frames if len(frame)]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def read_all(inputs: Mapping[str, Iterable[str]], as_text: bool = False) -> dict[str, pd.DataFrame]:
    """A table for each named input of a rule."""
    return {name: read(paths, as_text) for name, paths in inputs.items()}


def to_csv(frame: pd.DataFrame) -> str:
    return frame.to_csv(index=False, float_format="%.10g", lineterminator="\n")


def evidence_for(
    tables: Mapping[str, pd.DataFrame], scenarios: Iterable[str]
) -> dict[str, pd.DataFrame]:
    """The tables, less the rows of other scenarios."""
    return {
        name: table[table["scenario"].isin(list(scenarios))] if "scenario" in table else table
        for name, table in tables.items()
    }
