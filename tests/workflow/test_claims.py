"""Each claim is given a made-up table in which it holds, and one in which it fails."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from lgt_study.claims import CLAIMS, ledger

CELL = {"scenario": "s", "method": "m", "concept": "threshold", "k": np.nan, "d": 1, "noise": 0}
CELL |= {"noise_kind": "flips", "ell_used": 1, "sizes": "optimal", "trials": 200, "mistaken": 0}
CELL |= {"told": "the class"}


def runs(queries, decoded=1.0, spread=0.01, ns=(1e4, 1e5, 1e6), **columns):
    rows = pd.DataFrame([CELL | {"algorithm": "adplgt", "oracle": "verify"} | columns] * len(ns))
    rows = rows.assign(n=ns, log2_N=np.log2(ns), decoded=decoded, program_cost=np.array(ns) / 50)
    mean = queries(rows["n"]) + 0 * rows["n"]
    for name in ("queries", "queries_positive"):
        rows[name], rows[f"{name}_se"] = mean, mean * spread / 2
        rows[f"{name}_low"], rows[f"{name}_high"] = mean * (1 - spread), mean * (1 + spread)
    return rows.assign(m=mean, trained_on=10, errors_positive=1)


def program(cost, model="realizable", sizes="optimal"):
    points = product((1, 2, 4), (0, 1e-3, 1e-4), 10 ** np.arange(2, 15.1, 0.25))
    rows = pd.DataFrame(points, columns=["ell", "eps0", "n"]).assign(model=model, sizes=sizes, d=1)
    return rows.assign(cost=cost(rows["n"], rows["ell"], rows["eps0"], np.log(rows["n"])))


def agnostic(exponent, noise=lambda n, L: n):
    def cost(n, ell, eps0, L):
        return (n / L**2) ** exponent(ell) * L**2 + eps0 * noise(n, L) * L

    return program(cost, "agnostic")


def examples(name, values, bounds):
    return pd.DataFrame({"example": name, "n": 8, "value": values, "bound": bounds})


def pair(make, holding, failing):
    return make(holding), make(failing)


def decoding(m, **columns):
    return pair(lambda share: runs(lambda n: m, share, **columns), 1.0, 0.3)


def growth(**columns):
    return pair(lambda power: runs(lambda n: n**power, **columns), 0.5, 1)


def within_program(oracle):
    columns = {"noise": 0.01, "sizes": "agnostic", "oracle": oracle}
    return pair(lambda share: runs(lambda n: share * n, **columns), 0.02, 0.5)


def derived(ell):
    return 1 / (2 - 0.5**ell)


def printed(ell):
    return np.where(ell == 1, 2 / 3, 4 / (3 * ell + 4))


def two_thirds(ell):
    return 2 / 3


COUNTS = {"algorithm": "nadplhq", "oracle": "histogram"}
TESTS = {"algorithm": "nadplgt", "oracle": "or"}
WORLDS = {
    "algorithm-1": [
        decoding(5),
        pair(lambda tests: examples("one negative", [tests], [7]), 3, 7),
        pair(lambda queries: runs(lambda n: queries), 20, 2000),
    ],
    "theorem-1": [
        growth(oracle="or"),
        growth(),
        pair(
            lambda less: program(lambda n, ell, _, L: n ** (1 / (ell + less)), sizes="closed form"),
            1,
            0,
        ),
    ],
    "corollary-2": [
        pair(lambda p: program(lambda n, ell, _, L: n ** (1 / (ell + 1)) * L**p), 1, 0),
        pair(lambda queries: runs(queries, algorithm="guided"), np.sqrt, np.log2),
    ],
    "corollary-3": [growth(oracle="histogram")],
    "agnostic-floor": [
        pair(lambda p: runs(lambda n: 0.01 * n * np.log(n) ** p, noise=0.01), 1, 0),
        pair(lambda share: runs(lambda n: share * n, noise=0.01), 0.085, 0.05),
    ],
    "theorem-4": [
        pair(agnostic, printed, lambda ell: 0.75),
        pair(agnostic, printed, derived),
        pair(agnostic, derived, printed),
        pair(agnostic, two_thirds, derived),
        pair(agnostic, derived, two_thirds),
        pair(lambda noise: agnostic(derived, noise), lambda n, L: n, lambda n, L: n * L**2),
        within_program("verify"),
    ],
    "corollary-5": [within_program("histogram")],
    "theorem-6": [
        pair(lambda tests: examples("fixed items", tests, [10, 40]), [10, 40], [4, 4]),
        pair(lambda pools: examples("smallest or", [pools], [2.3]), 3, 2),
    ],
    "corollary-7": [
        pair(lambda counts: examples("coins", counts, [4, 1000]), [4, 1000], [3, 252]),
        pair(lambda pools: examples("smallest histogram", [pools], [1.7]), 2, 1),
    ],
    "algorithm-2": [
        pair(lambda right: examples("printed loop", [right], [9]), 9, 1),
        pair(lambda count: runs(lambda n: 5, mistaken=count, **COUNTS), 0, 1),
    ],
    "algorithm-3": [
        decoding(30, **TESTS),
        decoding(200, concept="sparse", k=2, **TESTS),
        decoding(30, algorithm="nadplgt", oracle="parity"),
    ],
    "theorem-8": [
        decoding(1, **COUNTS),
        pair(lambda share: runs(lambda n: 1, share, **COUNTS), 0.25, 0.5),
        decoding(30, **COUNTS),
    ],
    "remark-9": [decoding(33, algorithm="one_round", d=11)[::-1]],
}
CASES = [
    pytest.param(claim, *worlds, id=f"{name}-{i}")
    for name in dict.fromkeys(claim.claim for claim in CLAIMS)
    for i, (claim, worlds) in enumerate(
        zip([claim for claim in CLAIMS if claim.claim == name], WORLDS[name], strict=True)
    )
]


def verdict(claim, table):
    return claim.judged({claim.reads: table})["verdict"]


@pytest.mark.parametrize(("claim", "holding", "failing"), CASES)
def test_the_verdict_follows_the_table(claim, holding, failing):
    assert verdict(claim, holding) == "supported" + " after correction" * bool(claim.corrected)
    assert verdict(claim, failing) == "refuted"


def test_weak_evidence_is_inconclusive():
    claim = next(claim for claim in CLAIMS if claim.claim == "corollary-3")
    assert verdict(claim, runs(np.sqrt, oracle="histogram", spread=3)) == "inconclusive"
    assert verdict(claim, runs(np.sqrt, oracle="histogram", ns=(1e4, 1e5))) == "inconclusive"


def test_a_claim_sees_only_its_figures_scenarios():
    def verdicts(shown):
        rows = ledger({"summary": runs(np.sqrt, oracle="histogram")}, shown)
        return {row["verdict"] for row in rows}

    assert verdicts({"each_oracle": ["other"]}) == {"not run"}
    assert "supported" in verdicts({"each_oracle": ["s"]})
