"""Section 2.1: Algorithm 1 when the class holds the labels."""

import numpy as np
import pandas as pd

from lgt_study.claims.base import (
    LEVEL_PROGRAM,
    LEVEL_RUNS,
    Claim,
    Finding,
    at_most,
    every,
    level,
    span,
    stays_level,
)

CLEAN = "algorithm == 'adplgt' and noise == 0"
BOUND = "d ℓ n^(1/(ℓ+1)) ln² n"


def _exact(rows: pd.DataFrame) -> Finding:
    rows = rows.dropna(subset="queries")
    exact, trials = round((rows["decoded"] * rows["trials"]).sum()), rows["trials"].sum()
    return Finding(bool(exact == trials) if trials else None, f"{exact:,} of {trials:,} runs exact")


def _or_finds_a_negative(rows: pd.DataFrame) -> Finding:
    measured = f"{span(rows['value'], '.0f')} tests for n = {span(rows['n'], '.0f')}"
    return Finding(bool((rows["value"] < rows["bound"]).any()), measured)


def _cheap_positive_side(rows: pd.DataFrame) -> Finding:
    allowed = 2 * (rows["errors_positive"] + 1) * np.log2(rows["n"])
    low, mean, high = (rows[f"queries_positive{end}"] / allowed for end in ("_low", "", "_high"))
    holds = every(at_most(*ends, 1) for ends in zip(low, high, strict=True))
    return Finding(holds, f"at most {mean.max():.2f} of that, over {len(rows)} stages")


def _bound(rows: pd.DataFrame, ell: pd.Series) -> pd.Series:
    return rows["d"] * ell * rows["n"] ** (1 / (ell + 1)) * np.log(rows["n"]) ** 2


def _runs_within_bound(rows: pd.DataFrame) -> Finding:
    rows = rows[rows["sizes"] == "optimal"]
    return stays_level(rows, rows["queries"] / _bound(rows, rows["ell_used"]), LEVEL_RUNS)


def _to_bound(rows: pd.DataFrame) -> pd.Series:
    return rows["cost"] / _bound(rows, rows["ell"])


def _closed_form(rows: pd.DataFrame) -> Finding:
    if rows.loc[rows["n"] == rows["n"].max(), "cost"].isna().any():
        return Finding(False, "it does not fit at the largest n")
    return stays_level(rows, _to_bound(rows), LEVEL_PROGRAM)


def _tight(rows: pd.DataFrame) -> Finding:
    return stays_level(rows, 1 / _to_bound(rows) / np.log(rows["n"]), LEVEL_PROGRAM)


def _near_the_limit(rows: pd.DataFrame) -> Finding:
    """A method that needs only O(log N) queries shows that the problem is easier than the bound."""
    holds, measured = stays_level(rows, rows["queries"] / rows["log2_N"], LEVEL_RUNS)
    return Finding(None if holds is None else not holds, measured)


CLAIMS = (
    Claim(
        claim="algorithm-1",
        printed="Algorithm 1 recovers every label.",
        criterion="Every run, under every oracle, returns the hidden labels.",
        figure="each_oracle",
        where="algorithm == 'adplgt'",
        judge=_exact,
    ),
    Claim(
        claim="algorithm-1",
        printed="Ordinary group testing finds the few mistakes among the predicted positives.",
        criterion="For one negative among n items (d = 1), the best adaptive strategy of OR tests, "
        "found by exhaustive search, needs fewer than n − 1 at some n.",
        figure="each_oracle",
        reads="counterexamples",
        where="example == 'one negative'",
        judge=_or_finds_a_negative,
    ),
    Claim(
        claim="algorithm-1",
        printed="Ordinary group testing finds the few mistakes among the predicted positives.",
        corrected="Verify tests or counts do.",
        criterion="At each stage with a hypothesis, the 95% interval of that side's queries lies "
        "under 2 (mistakes + 1) log₂ n.",
        figure="each_oracle",
        reads="stages",
        where="oracle != 'or' and trained_on > 0",
        judge=_cheap_positive_side,
    ),
    Claim(
        claim="theorem-1",
        printed=f"O({BOUND}) ordinary (OR) group tests suffice.",
        criterion=level("queries over the bound", LEVEL_RUNS),
        figure="each_oracle",
        where=f"{CLEAN} and oracle == 'or'",
        judge=_runs_within_bound,
    ),
    Claim(
        claim="theorem-1",
        printed=f"O({BOUND}) ordinary (OR) group tests suffice.",
        corrected="That many verify tests suffice.",
        criterion=level("queries over the bound", LEVEL_RUNS),
        figure="queries_against_n",
        where=f"{CLEAN} and oracle == 'verify'",
        judge=_runs_within_bound,
    ),
    Claim(
        claim="theorem-1",
        printed="The proof's point, ε_i = n^(i/(ℓ+1)), is feasible and costs O(d ℓ n^(1/ℓ) ln² n).",
        corrected=f"With ε_i = n^(−i/(ℓ+1)) it fits once n is large, and costs O({BOUND}).",
        criterion="It fits at the largest n for each ℓ ≤ 4. "
        + level("its cost over the bound", LEVEL_PROGRAM),
        figure="schedules",
        reads="program",
        where="sizes == 'closed form' and ell <= 4",
        judge=_closed_form,
    ),
    Claim(
        claim="corollary-2",
        printed="The bound is tight up to log n: for the program, at fixed d and ℓ.",
        criterion=level("the bound over (ln n × the optimum)", LEVEL_PROGRAM),
        figure="exponents",
        reads="program",
        where="model == 'realizable' and sizes == 'optimal'",
        judge=_tight,
    ),
    Claim(
        claim="corollary-2",
        printed="The bound is tight up to log n: for the problem of recovering the labels.",
        criterion="Refuted if a certified method needs only O(log N) verify tests. "
        + level("its queries over log₂ N", LEVEL_RUNS),
        figure="against_the_limit",
        # Told the class, as Algorithm 1 is.
        where="algorithm == 'guided' and told == 'the class' and noise == 0 and oracle == 'verify'",
        judge=_near_the_limit,
    ),
    Claim(
        claim="corollary-3",
        printed="The bound of Theorem 1 holds for histogram queries.",
        criterion=level("queries over the bound", LEVEL_RUNS),
        figure="each_oracle",
        where=f"{CLEAN} and oracle == 'histogram'",
        judge=_runs_within_bound,
    ),
)
