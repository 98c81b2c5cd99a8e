"""Queries against the information limit, on seeds that no method was tuned on."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

import lgt
from benchmarks import data
from benchmarks.report import Table, main
from lgt.bounds import entropy
from lgt.method import Method
from lgt.queries import Kind


class Runs(NamedTuple):
    queries: np.ndarray
    rounds: float
    seconds: float
    exact: int

    @property
    def mean(self) -> float:
        return float(self.queries.mean())

    def shown(self, per: float = 1, digits: int = 0) -> str:
        """The mean and half its 95% interval."""
        half = stats.t.ppf(0.975, len(self.queries) - 1) * stats.sem(self.queries)
        return f"{self.mean / per:,.{digits}f} ± {half / per:,.{digits}f}"

    def cells(self) -> list[str]:
        return [self.shown(), f"{self.rounds:,.0f}", f"{self.seconds:.2f}"]


def runs(
    source: data.Source, kind: Kind, method: Method | Callable[[Any], Method], seeds: int = 10
) -> Runs:
    """A method, or a function from features to one, on each seed. Only OneRound may fail."""
    rows = []
    for seed in range(data.FIRST_SEED, data.FIRST_SEED + seeds):
        X, y = source(seed)
        oracle, start = lgt.Oracle.simulated(y, kind), time.process_time()
        try:
            result = lgt.recover(X, oracle, method(X) if callable(method) else method, seed=seed)
        except lgt.NoMatch:
            rows.append((np.nan, 1, time.process_time() - start, False))
            continue
        exact = (result.labels == y).all()
        if not isinstance(method, lgt.OneRound) and not (exact and result.certified):
            raise RuntimeError(f"{method} is not exact on seed {seed}")
        rows.append((result.queries, result.rounds, time.process_time() - start, exact))
    queries, rounds, seconds, exacts = np.array(rows).T
    return Runs(queries, rounds.mean(), float(np.median(seconds)), int(exacts.sum()))


def best(
    source: data.Source, kind: Kind, methods: dict[str, Method], seeds: int
) -> tuple[str, Runs]:
    """The best of a baseline's settings, chosen in its favour on the very seeds reported."""
    tried = {name: runs(source, kind, method, seeds) for name, method in methods.items()}
    return min(tried.items(), key=lambda item: item[1].mean)


def limit() -> Table:
    """Guided against the limit"""
    yield "data", "oracle", "told", "queries", "rounds", "seconds", "limit", "ratio"
    H, n = lgt.Halfspace(), 10**5
    flips, unrelated = data.halfspace(n, noise=0.01), data.concept("sparse", n, k=n // 20, dim=1)
    cases: list[tuple[str, data.Source, Kind, Any, float]] = [
        ("halfspace, n = 1e5", data.halfspace(n), "verify", H, H.labellings(n, 10).log2),
        ("halfspace, n = 1e5", data.halfspace(n), "verify", None, H.labellings(n, 10).log2),
        ("halfspace, n = 1e6", data.halfspace(10 * n), "verify", H, H.labellings(10 * n, 10).log2),
    ]
    for h, dim in (lgt.Threshold(), 1), (lgt.Interval(), 1), (lgt.Rectangle(), 2):
        name = type(h).__name__.lower()
        source, log2_N = data.concept(name, 10 * n), h.labellings(10 * n, dim).log2
        cases.append((f"{name}, n = 1e6", source, "verify", h, log2_N))
    cases += [
        ("halfspace, 1% flips, n = 1e5", flips, "verify", H, n * entropy(0.01)),
        ("halfspace, 1% flips, n = 1e5", flips, "verify", None, n * entropy(0.01)),
        ("unrelated, p = 0.05, n = 1e5", unrelated, "verify", None, n * entropy(0.05)),
        ("unrelated, p = 0.05, n = 1e5", unrelated, "or", None, n * entropy(0.05)),
    ]
    for name, source, kind, learner, bound in cases:
        ours = runs(source, kind, lgt.Guided(learner))
        told = "the class" if learner else "nothing"
        yield name, kind, told, *ours.cells(), f"{bound:,.0f}", f"{ours.mean / bound:.3f}"

    beta = data.risks(n)
    bound = np.mean([entropy(beta(data.FIRST_SEED + i)[0]).sum() for i in range(10)])
    for told, prior in {
        "the risks": lambda p: p,
        "the risks, reversed": lambda p: 1 - p,
        "a false 0 or 1 for each": lambda p: np.arange(n) % 2,
    }.items():
        ours = runs(beta, "verify", lambda p, prior=prior: lgt.Guided(prior=prior(p)))  # type: ignore[misc]
        name = "risks from Beta(0.5, 9.5), n = 1e5"
        yield name, "verify", told, *ours.cells(), f"{bound:,.0f}", f"{ours.mean / bound:.3f}"
    none = runs(beta, "verify", lgt.Splitting())
    yield (
        name,
        "verify",
        "(no learning)",
        *none.cells(),
        f"{bound:,.0f}",
        f"{none.mean / bound:.3f}",
    )


def algorithm_1() -> Table:
    """Guided against Algorithm 1 at its best, on halfspaces under `verify`"""
    yield "n", "Guided", "Algorithm 1", "at", "its rounds", "ratio"
    H = lgt.Halfspace()
    for n in 10**5, 10**6:
        settings: dict[str, Method] = {}
        for ell in 8, 16, 32, 64, 128:
            settings[f"ℓ = {ell}, optimised"] = lgt.AdpLGT(ell, H)
            settings[f"ℓ = {ell}, geometric"] = lgt.AdpLGT(ell, H, lgt.geometric_sizes(n, ell, 11))
        at, paper = best(data.halfspace(n), "verify", settings, 10)
        ours = runs(data.halfspace(n), "verify", lgt.Guided(H))
        ratio = paper.mean / ours.mean
        yield f"{n:,}", ours.shown(), paper.shown(), at, f"{paper.rounds:.0f}", f"{ratio:.2f}"


def counts() -> Table:
    """Count queries"""
    yield "data", "method", "queries", "rounds", "seconds"
    for n, k in (10**6, 1000), (10**4, 5000):
        for search in lgt.Detecting(), lgt.Halving():
            found = runs(data.concept("sparse", n, k=k), "histogram", search)
            yield f"{k:,} positives in {n:,}", type(search).__name__, *found.cells()
    for method in lgt.Guided(lgt.Halfspace()), lgt.OneRound():
        found = runs(data.halfspace(10**6), "histogram", method)
        yield (
            f"halfspace, n = 1e6 ({found.exact} of 10 exact)",
            type(method).__name__,
            *found.cells(),
        )


def one_round() -> Table:
    """OneRound: exact recoveries out of 20, n = 1e5"""
    yield "features", "queries", "dim 2", "dim 10", "dim 30"

    def exact(features: str, dim: int, factor: int) -> int:
        method = lgt.OneRound(factor * (dim + 1))
        return runs(data.planted(features, 10**5, dim), "histogram", method, 20).exact

    for features, factor in (
        ("Gaussian", 3),
        ("uniform", 3),
        ("log-normal", 3),
        ("rounded Student's t", 6),
    ):
        yield features, f"{factor}(dim + 1)", *(exact(features, dim, factor) for dim in (2, 10, 30))
    yield "shuttle (49,097 rows, dim 9)", "6(dim + 1)", "", exact("shuttle", 9, 6), ""


def real() -> Table:
    """`lgt.recover(X, oracle)` on real tables, 3 seeds"""
    yield "data", "oracle", "queries", "rounds", "seconds", "`AdpLGT(ell)`, best ℓ", "no learning"
    paper: dict[str, Method] = {f"ℓ = {ell}": lgt.AdpLGT(ell) for ell in (4, 12, 32)}
    for name, shuffled in [(name, False) for name in data.PUBLIC] + [("crashes", True)]:
        source = data.public(name, shuffled)
        kinds: list[Kind] = ["verify", "or", "histogram"]
        for kind in kinds if len(set(source(0)[1])) == 2 else kinds[::2]:
            none = lgt.Detecting() if kind == "histogram" else lgt.Splitting()
            yield (
                name + ", shuffled" * shuffled,
                kind,
                *runs(source, kind, lgt.Guided(), 3).cells(),
                best(source, kind, paper, 3)[1].shown(),
                runs(source, kind, none, 3).shown(),
            )


def caps() -> Table:
    """Few rounds under `verify`"""
    yield "data", "told", "cap on rounds", "queries", "worst run", "seconds"
    H = lgt.Halfspace()
    cases: list[tuple[str, data.Source, Any, tuple[int, ...]]] = [
        ("halfspace, n = 1e4", data.halfspace(10**4), H, (4, 6, 12)),
        ("halfspace, n = 1e5", data.halfspace(10**5), H, (4, 6, 12)),
        ("halfspace, n = 1e5", data.halfspace(10**5), None, (6,)),
        ("halfspace, 1% flips, n = 1e4", data.halfspace(10**4, noise=0.01), H, (4, 6, 12)),
        ("shuttle", data.public("shuttle"), None, (6, 12, 24)),
        ("digits", data.public("digits"), None, (6, 12, 24)),
        ("crashes", data.public("crashes"), None, (6, 12)),
    ]
    for name, source, learner, limits in cases:
        for cap in limits:
            found = runs(source, "verify", lgt.Guided(learner, max_rounds=cap))
            told, worst = "the class" if learner else "nothing", f"{found.queries.max():,.0f}"
            yield name, told, cap, found.shown(), worst, f"{found.seconds:.2f}"


def few_rounds() -> Table:
    """Few rounds under `or`: tests per item"""
    yield "data", "caps", "tests per item", "seconds"
    n = 10**5
    for p in 0.01, 0.05, 0.1, None:
        found = runs(data.risks(n, p), "or", lambda risk: lgt.Guided(prior=risk, max_rounds=2))
        name = f"known p = {p}" if p else "known risks from Beta(0.5, 9.5)"
        yield f"{name}, n = 1e5", "2 rounds", found.shown(n, 4), f"{found.seconds:.2f}"
    crashes = data.public("crashes")
    found = runs(crashes, "or", lgt.Guided(max_pool=32, max_rounds=6))
    cost = found.shown(len(crashes(0)[1]), 4)
    yield "crashes, no prior", "6 rounds, pools of 32", cost, f"{found.seconds:.2f}"


if __name__ == "__main__":
    main(__doc__, limit, algorithm_1, counts, one_round, real, caps, few_rounds)
