"""The numbers that an author would quote: LaTeX macros and tables, and the README's headline."""

from collections.abc import Iterator, Mapping

import pandas as pd

from lgt import bounds
from lgt_study.charts import number
from lgt_study.documents.markup import markdown, markdown_table, tex
from lgt_study.figures.base import at_largest, facets, variants
from lgt_study.fits import fitted_exponents
from lgt_study.tables import evidence_for

Tables = Mapping[str, pd.DataFrame]
Shown = Mapping[str, list[str]]
Grid = list[list[str]]  # a header, then rows

HEADLINE = "queries_against_n"  # the figure whose largest n is the headline


def _mean(cell: pd.Series) -> str:
    if pd.isna(cell["queries"]):
        return "infeasible"
    half = cell["queries_high"] - cell["queries"]
    spread = f" ± {half:,.0f}" if half >= 0.5 else ""
    failed = f" ({cell['decoded']:.0%} decoded)" if cell["decoded"] < 1 else ""
    return f"{cell['queries']:,.0f}{spread}{failed}"


def _largest(tables: Tables, shown: Shown, figure: str) -> pd.DataFrame:
    return at_largest(evidence_for(tables, shown[figure])["summary"], "n")


def _headline(rows: pd.DataFrame) -> Grid:
    """Methods down, and data across."""
    columns = {
        title: {label: _mean(cell.iloc[0]) for label, cell in variants(part)}
        | {"log₂ N": f"{part['log2_N'].iloc[0]:,.0f}"}
        for title, part in facets(rows)
    }
    table = pd.DataFrame(columns).fillna("").reset_index()
    return [[f"queries at n = {number(rows['n'].max())}", *columns], *table.to_numpy().tolist()]


def headline(tables: Tables, shown: Shown) -> str:
    rows = _largest(tables, shown, HEADLINE)
    if rows.empty:
        return "No scenario is shown in the headline figure.\n"
    return markdown_table([[markdown(cell) for cell in row] for row in _headline(rows)]) + "\n"


def _macros(tables: Tables, shown: Shown, seed: int) -> Iterator[tuple[str, str]]:
    yield "Seed", str(seed)
    yield "Trials", f"{tables['summary']['trials'].sum():,}"
    verdicts = tables["claims"]["verdict"]
    yield "ClaimRows", str(len(verdicts))
    for verdict in ("supported", "supported after correction", "refuted"):
        yield f"Claims{verdict.title().replace(' ', '')}", str((verdicts == verdict).sum())

    if len(rows := _largest(tables, shown, HEADLINE)):
        yield "LargestN", f"{rows['n'].max():,}"
    for concept, part in rows.dropna(subset="queries").groupby("concept", sort=False):
        part = at_largest(part, "d")
        learns = part["algorithm"] == "adplgt"
        yield f"{concept.title()}Limit", f"{part['log2_N'].iloc[0]:,.0f}"
        for name, cells in (("Best", part[learns]), ("NoLearning", part[~learns])):
            if len(cells):
                yield f"{concept.title()}{name}", f"{cells['queries'].min():,.0f}"


def _exponents(program: pd.DataFrame) -> Grid:
    clean, noisy = (fitted_exponents(program, model) for model in ("realizable", "agnostic"))
    grid = [["ℓ", "Theorem 1", "fitted", "Theorem 4", "corrected", "fitted"]]
    for ell in clean:
        printed = [bounds.printed_exponent(ell, agnostic) for agnostic in (False, True)]
        values = printed[0], clean[ell], printed[1], bounds.derived_exponent(ell, True), noisy[ell]
        grid.append([str(ell), *(f"{value:.3f}" for value in values)])
    return grid


def _scenario(rows: pd.DataFrame) -> Grid:
    cells = [
        [title, label, _mean(cell.iloc[0])]
        for title, part in facets(at_largest(rows, "n"))
        for label, cell in variants(part)
    ]
    return [[rows["scenario"].iloc[0], "method", f"queries at n = {rows['n'].max():,}"], *cells]


def _tabular(grid: Grid, texts: int = 1) -> str:
    """A table whose first `texts` columns are words, and whose others are numbers."""
    header, *rows = (" & ".join(map(tex, row)) + r" \\" for row in grid)
    columns = "l" * texts + "r" * (len(grid[0]) - texts)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
    return "%\n" + "\n".join([*lines, r"\end{tabular}"])


def numbers_tex(tables: Tables, shown: Shown, seed: int) -> str:
    macros = dict(_macros(tables, shown, seed))
    if len(rows := _largest(tables, shown, HEADLINE)):
        macros["QueriesTable"] = _tabular(_headline(rows))
    if "program" in tables:
        macros["ExponentsTable"] = _tabular(_exponents(tables["program"]))
    verdicts = tables["claims"].groupby("claim", sort=False)["verdict"].unique().map("; ".join)
    macros["VerdictsTable"] = _tabular([["claim", "verdicts"], *map(list, verdicts.items())], 2)
    lines = [
        r"% Written by the workflow. \input it in the preamble; it needs no package.",
        r"% \lgtScenarioTable{NAME} gives a scenario's means at its largest n.",
        *(rf"\newcommand{{\lgt{name}}}{{{body}}}" for name, body in macros.items()),
        r"\newcommand{\lgtScenarioTable}[1]{\csname lgt:\detokenize{#1}\endcsname}",
    ]
    for name, part in tables["summary"].groupby("scenario", sort=False):
        table = _tabular(_scenario(part), 2)
        lines.append(rf"\expandafter\def\csname lgt:\detokenize{{{name}}}\endcsname{{{table}}}")
    return "\n".join(lines) + "\n"
