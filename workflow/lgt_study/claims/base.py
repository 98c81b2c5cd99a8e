"""A claim, and the statistical tests that several claims share."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr

from lgt_study.charts import number

# A log-log slope that still counts as level. Over the range of simulated n, one further log
# factor adds about 0.09; over that of the solved programs, about 0.03.
LEVEL_RUNS, LEVEL_PROGRAM = 0.05, 0.01
DELTA = 0.05  # the chance of failure that a non-adaptive method is allowed
SIGNIFICANCE = 0.001  # for all the cells of one claim together


class Finding(NamedTuple):
    holds: bool | None  # None if the evidence cannot tell
    measured: str


@dataclass(frozen=True, kw_only=True)
class Claim:
    """One part of a statement. If it has a `corrected` form, that form is the one judged.

    `judge` gets the rows of the table `reads` that meet the condition `where`.
    """

    claim: str
    printed: str
    corrected: str = ""
    criterion: str
    figure: str
    reads: str = "summary"
    where: str
    judge: Callable[[pd.DataFrame], Finding]

    def judged(self, tables: Mapping[str, pd.DataFrame]) -> dict[str, str]:
        table = tables.get(self.reads, pd.DataFrame())
        rows = table.query(self.where) if len(table) else table
        holds, measured = self.judge(rows) if len(rows) else (None, "")
        verdicts = {
            True: "supported after correction" if self.corrected else "supported",
            False: "refuted",
            None: "inconclusive" if len(rows) else "not run",
        }
        return {
            "claim": self.claim,
            "printed": self.printed,
            "corrected": self.corrected,
            "criterion": self.criterion,
            "measured": measured,
            "verdict": verdicts[holds],
            "figure": self.figure,
        }


def every(outcomes: Iterable[bool | None]) -> bool | None:
    """False if any is, and true only if there are some and all are."""
    seen = set(outcomes)
    return False if False in seen else True if seen == {True} else None


def at_most(low: float, high: float, limit: float) -> bool | None:
    """Whether an interval lies under a limit, if it lies to one side."""
    return True if high <= limit else False if low > limit else None


def span(values: Iterable[float], digits: str = ".2f") -> str:
    values = list(values)
    ends = (f"{value:{digits}}".replace("-", "−") for value in (min(values), max(values)))
    return " to ".join(dict.fromkeys(ends))


def _settings(rows: pd.DataFrame) -> list[str]:
    """The columns that tell one method and kind of data from another."""
    names = ["scenario", "method", "concept", "dim", "k", "positives", "noise", "noise_kind"]
    names += [
        "oracle",
        "ell",
        "sizes",
        "learner",
        "search",
        "model",
        "eps0",
        "max_pool",
        "max_rounds",
    ]
    return [name for name in names if name in rows]


def curves(rows: pd.DataFrame) -> list[pd.DataFrame]:
    """The groups of rows that differ only in n, in order of n."""
    groups = rows.groupby(_settings(rows), dropna=False, sort=False)
    return [part.sort_values("n") for _, part in groups]


def stays_level(rows: pd.DataFrame, ratio: pd.Series, level: float) -> Finding:
    """Whether a ratio to a bound stops growing, over the last two decades of n on every curve."""
    error = rows["queries_se"] / rows["queries"] if "queries_se" in rows else 0.0
    slopes, outcomes = [], []
    for curve in curves(rows.assign(ratio=ratio, error=error).dropna(subset="ratio")):
        earlier = curve[curve["n"] <= curve["n"].max() / 100]
        if len(earlier):
            first, last = earlier.iloc[-1], curve.iloc[-1]
            width = np.log(last["n"] / first["n"])
            slope = np.log(last["ratio"] / first["ratio"]) / width
            margin = 2 * np.hypot(first["error"], last["error"]) / width
            slopes.append(slope)
            outcomes.append(at_most(slope - margin, slope + margin, level))
    if not slopes:
        return Finding(None, "n spans less than two decades")
    where = f"on {len(slopes)} curve{'s' * (len(slopes) > 1)}, up to n = {number(rows['n'].max())}"
    return Finding(every(outcomes), f"slope {span(slopes, '+.3f')} {where}")


def reliable(rows: pd.DataFrame) -> Finding:
    """Whether every cell decodes with chance 1 − δ."""
    if rows.empty:
        return Finding(None, "no cell has that many queries")
    # Cells that differ only in m share their data and pools, so only the hardest counts.
    rows = rows.sort_values("queries", kind="stable").drop_duplicates([*_settings(rows), "n"])
    decoded, trials = (rows["decoded"] * rows["trials"]).round().astype(int), rows["trials"]
    chance_of_so_few = bdtr(decoded, trials, 1 - DELTA)
    pooled = bdtr(trials.sum() - decoded.sum(), trials.sum(), 2 * DELTA) < 0.025
    holds = False if chance_of_so_few.min() < SIGNIFICANCE / len(rows) else bool(pooled) or None
    return Finding(
        holds, f"{decoded.sum():,} of {trials.sum():,} trials decoded, in {len(rows)} cells"
    )


RELIABLE = (
    "no cell decodes significantly under 95% (p < 0.001 over all cells), and all together "
    "significantly over 90%"
)


def level(ratio: str, limit: float) -> str:
    """The criterion of `stays_level`, in words."""
    margin = ", with two standard errors added" * (limit == LEVEL_RUNS)
    return (
        f"Over the last two decades of n, {ratio} has a log-log slope of at most {limit}{margin}."
    )
