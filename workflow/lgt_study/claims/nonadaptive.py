"""Section 2.3: the converse bounds, and decoding from one round of random pools."""

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc

from lgt import bounds
from lgt_study.charts import number
from lgt_study.claims.base import (
    DELTA,
    RELIABLE,
    SIGNIFICANCE,
    Claim,
    Finding,
    curves,
    reliable,
    span,
)
from lgt_study.fits import with_exact_chance

COUNTS = "algorithm == 'nadplhq' and noise == 0"
TESTS = "algorithm == 'nadplgt' and noise == 0"


def _keeps_up(rows: pd.DataFrame) -> Finding:
    """A lower bound fails if, on some family, the queries that suffice fall ever further short."""
    ratios = (rows["value"] / rows["bound"]).to_numpy()
    vanishes = (np.diff(ratios) < 0).all() and ratios[-1] < ratios[0] / 2
    points = [f"{row.value:,.0f} at n = {number(row.n)}" for row in rows.itertuples()]
    return Finding(
        not vanishes, f"{', '.join(points)}; from {ratios[0]:.2f} to {ratios[-1]:.2f} of the bound"
    )


def _no_smaller_design(rows: pd.DataFrame) -> Finding:
    ratios = rows["value"] / rows["bound"]
    measured = f"the smallest designs are {span(ratios)} times the bound, in {len(rows)} cases"
    return Finding(bool(ratios.min() >= 1 - 1e-9), measured)


def _printed_loop(rows: pd.DataFrame) -> Finding:
    right, labellings = rows["value"].sum(), rows["bound"].sum()
    return Finding(
        bool(right == labellings), f"{right:.0f} of {labellings:.0f} labellings returned"
    )


def _never_mistaken(rows: pd.DataFrame) -> Finding:
    mistaken, decoded = rows["mistaken"].sum(), round((rows["decoded"] * rows["trials"]).sum())
    measured = f"{mistaken} mistaken and {decoded:,} unique, in {rows['trials'].sum():,} trials"
    return Finding(False if mistaken else decoded > 0 or None, measured)


def _dense_or(rows: pd.DataFrame) -> Finding:
    return reliable(rows[rows["queries"] >= rows["d"] * np.log2(rows["n"])])


def _sparse_or(rows: pd.DataFrame) -> Finding:
    return reliable(rows[rows["queries"] >= np.e * (rows["k"] + 1) * np.log(rows["n"] / DELTA)])


def _past_log_N(rows: pd.DataFrame) -> Finding:
    return reliable(rows[rows["queries"] >= rows["log2_N"].map(bounds.sufficient_queries)])


def _d_suffice(rows: pd.DataFrame) -> Finding:
    largest = [curve.iloc[-1:] for curve in curves(rows[rows["queries"] == rows["d"]])]
    if not largest:
        return Finding(None, "no cell has m = d")
    cells = pd.concat(largest)
    holds, measured = reliable(cells)
    return Finding(holds, f"{measured}; by class, {span(cells['decoded'])}")


def _exact_curves(rows: pd.DataFrame) -> Finding:
    rows = with_exact_chance(rows)
    if rows.empty:
        return Finding(None, "no thresholds and no single positive")
    k, trials = (rows["decoded"] * rows["trials"]).round().astype(int), rows["trials"]
    tails = np.minimum(bdtr(k, trials, rows["chance"]), bdtrc(k - 1, trials, rows["chance"]))
    p = min(1, 2 * tails.min() * len(rows))
    gap = (rows["decoded"] - rows["chance"]).abs().max()
    holds = False if p < SIGNIFICANCE else bool(trials.sum() >= 500) or None
    return Finding(
        holds, f"corrected p = {p:.2g} over {len(rows)} cells; the largest gap is {gap:.3f}"
    )


def _no_efficient_decoder(rows: pd.DataFrame) -> Finding:
    holds, measured = reliable(rows[(rows["d"] > 10) & (rows["queries"] >= 3 * rows["d"])])
    return Finding(None if holds is None else not holds, measured)


THEOREM_6 = "Any class needs Ω(d log n) non-adaptive group tests."
COROLLARY_7 = "Any class needs Ω(d) non-adaptive histogram queries."
ALGORITHM_2 = "Algorithm 2's loop finds the labelling that matches the answers."
ALGORITHM_3 = "Algorithm 3 decodes any class from d log n random OR tests."
THEOREM_8 = "With d random counts, Algorithm 2 succeeds with a chance that tends to 1."
FALLS_SHORT = "the queries that decode it, over the bound, fall at each size and more than halve."
SMALLEST = "For four classes on 4 items, exhaustive search finds no design under the bound."

CLAIMS = (
    Claim(
        claim="theorem-6",
        printed=THEOREM_6,
        criterion=f"Refuted if, for any labelling of d = 4 fixed items, {FALLS_SHORT}",
        figure="queries_needed",
        reads="counterexamples",
        where="example == 'fixed items'",
        judge=_keeps_up,
    ),
    Claim(
        claim="theorem-6",
        printed=THEOREM_6,
        corrected="It needs log₂ N, for N labellings.",
        criterion=SMALLEST,
        figure="queries_needed",
        reads="counterexamples",
        where="example in ('smallest or', 'smallest parity')",
        judge=_no_smaller_design,
    ),
    Claim(
        claim="corollary-7",
        printed=COROLLARY_7,
        criterion=f"Refuted if, for any labelling of n = d items, {FALLS_SHORT}",
        figure="queries_needed",
        reads="counterexamples",
        where="example == 'coins'",
        judge=_keeps_up,
    ),
    Claim(
        claim="corollary-7",
        printed=COROLLARY_7,
        corrected="It needs log N / log(n+1).",
        criterion=SMALLEST,
        figure="queries_needed",
        reads="counterexamples",
        where="example == 'smallest histogram'",
        judge=_no_smaller_design,
    ),
    Claim(
        claim="algorithm-2",
        printed=ALGORITHM_2,
        criterion="Run to the letter, with each item asked alone, it returns each threshold "
        "labelling of 8 items.",
        figure="unique_by_counts",
        reads="counterexamples",
        where="example == 'printed loop'",
        judge=_printed_loop,
    ),
    Claim(
        claim="algorithm-2",
        printed=ALGORITHM_2,
        corrected="It does if it computes Qỹ, not Qy, and tests before it stops.",
        criterion="A match is always found, some are unique, and each unique one is the truth.",
        figure="unique_by_counts",
        where=COUNTS,
        judge=_never_mistaken,
    ),
    Claim(
        claim="algorithm-3",
        printed=ALGORITHM_3,
        criterion=f"On dense labels, at the first m ≥ d log₂ n, {RELIABLE}.",
        figure="unique_by_tests",
        where=f"{TESTS} and oracle == 'or' and concept != 'sparse'",
        judge=_dense_or,
    ),
    Claim(
        claim="algorithm-3",
        printed=ALGORITHM_3,
        corrected="It decodes at most k positives from O(k log n) OR tests of density 1/(k+1).",
        criterion=f"At the first m ≥ e (k+1) ln(n/δ), {RELIABLE}.",
        figure="unique_by_tests",
        where=f"{TESTS} and oracle == 'or' and concept == 'sparse'",
        judge=_sparse_or,
    ),
    Claim(
        claim="algorithm-3",
        printed=ALGORITHM_3,
        corrected="It decodes any class from log₂(N/δ) parity tests.",
        criterion=f"At the first m that large, {RELIABLE}.",
        figure="unique_by_tests",
        where=f"{TESTS} and oracle == 'parity'",
        judge=_past_log_N,
    ),
    Claim(
        claim="theorem-8",
        printed=THEOREM_8,
        criterion=f"At m = d and each class's largest n, {RELIABLE}.",
        figure="unique_by_counts",
        where=COUNTS,
        judge=_d_suffice,
    ),
    Claim(
        claim="theorem-8",
        printed=THEOREM_8,
        corrected="The chance is (1 − 2^(−m))² for thresholds, whatever n, and (1 − 2^(−m))^n for "
        "one positive.",
        criterion="Over at least 500 trials, no cell departs from that by a binomial test "
        "(p < 0.001 over all cells).",
        figure="unique_by_counts",
        where=COUNTS,
        judge=_exact_curves,
    ),
    Claim(
        claim="theorem-8",
        printed=THEOREM_8,
        corrected="With log₂(N/δ) counts, it succeeds with chance 1 − δ on any class.",
        criterion=f"At the first m that large, {RELIABLE}.",
        figure="unique_by_counts",
        where=COUNTS,
        judge=_past_log_N,
    ),
    Claim(
        claim="remark-9",
        printed="O(d) counts determine the labels, but no efficient decoder is known.",
        criterion="Refuted for halfspaces, with pools that may depend on the features, if for "
        f"d > 10 and a polynomial-time decoder, at the first m ≥ 3 d, {RELIABLE}.",
        figure="one_round_recovery",
        where="algorithm == 'one_round' and noise == 0",
        judge=_no_efficient_decoder,
    ),
)
