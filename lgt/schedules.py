"""The programs of Theorems 1 and 4, which choose the segment sizes of Algorithm 1.

Minimise k₁ + ln n · Σ k_{i+1} (ε₀ + ε_i) over k_i ≥ 0 with Σ k_i = n, and 0 < ε_i ≤ 1, where
K_i = k₁ + … + k_i labels are enough to learn to within ε_i. With b = ln(ℓ/δ), that means

    K_i ≥ C (d ln(1/ε_i) + b) / ε_i    if realizable (`eps0=None`), and
    K_i ≥ C (d + b) / ε_i²             if agnostic (any `eps0`, even 0).
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from numbers import Real
from typing import Any, Literal

from lgt.errors import InputError, require_whole

MAX_N = 1e300
MAX_ELL = 10_000
MAX_BEST_ELL = 64  # the program gains a little more up to hundreds of stages, each a refit


@dataclass(frozen=True)
class Schedule:
    """The program's cost at a real point, and that point's ℓ + 1 sizes as whole numbers."""

    cost: float
    sizes: tuple[int, ...]


@dataclass(frozen=True)
class _SampleComplexity:
    """The program's constraint, read both ways. It works in logarithms, so nothing overflows."""

    d: float
    ell: int
    delta: float
    C: float
    agnostic: bool

    def __post_init__(self) -> None:
        _require_ell(self.ell)
        _require_between("d", self.d, 0, math.inf)
        _require_between("delta", self.delta, 0, 1)
        _require_between("C", self.C, 0, math.inf)

    @property
    def b(self) -> float:
        return math.log(self.ell) - math.log(self.delta)

    def ln_size(self, ln_eps: float) -> float:
        """ln K for the fewest labels that reach an error ε."""
        if self.agnostic:
            return math.log(self.C * (self.d + self.b)) - 2 * ln_eps
        return math.log(self.C * (self.b - self.d * ln_eps)) - ln_eps

    def ln_error(self, ln_K: float) -> tuple[float, float]:
        """ln ε for K labels, and its elasticity s = −d ln ε / d ln K."""
        if self.agnostic:
            return (self.ln_size(0) - ln_K) / 2, 1 / 2
        from scipy.special import wrightomega  # Lambert's W(eˣ)

        u = float(wrightomega(ln_K - math.log(self.C * self.d) + self.b / self.d))
        return self.b / self.d - u, u / (1 + u)

    def error(self, K: float) -> float:
        return math.exp(min(0, self.ln_error(math.log(K))[0])) if K > 0 else 1.0


def pac_error(
    K: float, d: float, ell: int, delta: float = 0.05, C: float = 1.0, agnostic: bool = False
) -> float:
    """The error ε that the program allows after K labels: 1 when they promise nothing."""
    return _SampleComplexity(d, ell, delta, C, agnostic).error(K)


def program_cost(
    sizes: Sequence[float], d: float, delta: float = 0.05, C: float = 1.0, eps0: float | None = None
) -> float:
    """The program's objective at these segment sizes, with each ε_i as small as is allowed."""
    if len(sizes) < 2 or min(sizes) < 0:
        raise InputError(f"sizes must be two or more numbers, none negative, not {sizes!r}")
    pac = _constraint(d, len(sizes) - 1, delta, C, eps0)
    return _objective(sizes, [pac.error(K) for K in accumulate(sizes[:-1])], eps0)


def optimal_schedule(
    n: float, d: float, ell: int, delta: float = 0.05, C: float = 1.0, eps0: float | None = None
) -> Schedule:
    """The program's global optimum. Where learning never pays, the first segment is everything.

    The program is not convex, but it has one stationary point. There the constraints bind and
    K_{i+1} = K_i (1 + (ε_{i−1}/ε_i − 1)/s_i), so the first ratio fixes every K_i: shoot for n.
    """
    from scipy.optimize import brentq

    n, pac = _whole(n), _constraint(d, ell, delta, C, eps0)
    no_learning = Schedule(float(n), (n,) + (0,) * ell)
    # At this error, an item costs one query, as in the first segment. It stands before ε₁.
    break_even = 1 / math.log(n) - (eps0 or 0) if n > 1 else 0
    if break_even <= 0:
        return no_learning

    def shoot(drop: float) -> list[float]:
        """ln K₁ … ln K_{ℓ+1}, if ln ε falls by `drop` at the first stage."""
        ln_eps = min(0, math.log(break_even) - drop)
        ln_K, before = [pac.ln_size(ln_eps)], ln_eps + drop
        for _ in range(ell):
            ln_eps, s = pac.ln_error(ln_K[-1])
            drop, before = max(0, before - ln_eps), ln_eps
            ln_K.append(ln_K[-1] + drop + math.log1p((1 - 1 / s) * math.expm1(-drop)))
        return ln_K

    room = math.log(n) - shoot(0)[-1]
    if room <= 0:
        return no_learning
    drop = brentq(lambda drop: shoot(drop)[-1] - math.log(n), 0, room + 1, xtol=1e-15)
    K = [min(n, math.exp(ln_K)) for ln_K in shoot(drop)[:-1]]
    sizes = [max(0, stop - start) for start, stop in pairwise([0, *K, n])]
    return Schedule(program_cost(sizes, d, delta, C, eps0), _whole_sizes(K, n))


def schedule_table(
    n: float,
    d: float,
    ell: int | Literal["best"],
    delta: float = 0.05,
    C: float = 1.0,
    eps0: float | None = None,
) -> list[dict[str, Any]]:
    """The optimum with a row per segment: its `size`, the labels `known` before it, the `error`
    that those allow, and the whole schedule's `cost`."""
    ell = best_ell(n, d, delta, C, eps0, MAX_BEST_ELL) if ell == "best" else ell
    optimum, pac = optimal_schedule(n, d, ell, delta, C, eps0), _constraint(d, ell, delta, C, eps0)
    given = {"n": int(n), "d": d, "ell": ell, "delta": delta, "C": C, "eps0": eps0}
    starts = accumulate(optimum.sizes[:-1], initial=0)
    return [
        given
        | {"segment": i, "size": size, "known": K, "error": pac.error(K), "cost": optimum.cost}
        for i, (size, K) in enumerate(zip(optimum.sizes, starts, strict=True), 1)
    ]


def closed_form_schedule(
    n: float, d: float, ell: int, delta: float = 0.05, C: float = 1.0, eps0: float | None = None
) -> Schedule | None:
    """The feasible point in the proof of Theorem 1, corrected, or None if it exceeds n items.

    It takes ε_i = n^(−i/(ℓ+1)), and a segment k_i that is enough for ε_i by itself. The paper
    gives no point for Theorem 4; the powers of n used here make its stages cost alike too.
    """
    n, pac = _whole(n), _constraint(d, ell, delta, C, eps0)
    if n == 0:
        return None
    powers = [
        i / (ell + 1) if eps0 is None else (1 - 0.5**i) / (2 - 0.5**ell) for i in range(1, ell + 1)
    ]
    k = [math.exp(pac.ln_size(-power * math.log(n))) for power in powers]
    if sum(k) > n:
        return None
    cost = _objective([*k, n - sum(k)], [n**-power for power in powers], eps0)
    return Schedule(cost, _whole_sizes(list(accumulate(k)), n))


def geometric_sizes(n: float, ell: int, d: float = 1) -> tuple[int, ...]:
    """Sizes with K_i = d (n/d)^(i/(ℓ+1)): every stage multiplies the known labels alike."""
    n = _whole(n)
    _require_ell(ell)
    _require_between("d", d, 0, math.inf)
    return _whole_sizes([d * (n / d) ** (i / (ell + 1)) for i in range(1, ell + 1)], n)


def best_ell(
    n: float,
    d: float,
    delta: float = 0.05,
    C: float = 1.0,
    eps0: float | None = None,
    max_ell: int = MAX_ELL,
) -> int:
    """The ℓ ≤ `max_ell` whose optimum is lowest. The cost falls with ℓ, until ln ℓ lifts it."""
    require_whole("max_ell", max_ell)

    @cache
    def cost(ell: int) -> float:
        return optimal_schedule(n, d, ell, delta, C, eps0).cost

    def enough(ell: int) -> bool:
        return ell >= max_ell or cost(ell + 1) >= cost(ell)

    high = 1
    while not enough(high):
        high *= 2
    return bisect_left(range(high), True, lo=high // 2 + 1, key=enough)


def _objective(sizes: Sequence[float], errors: Sequence[float], eps0: float | None) -> float:
    exceptions = sum(k * ((eps0 or 0) + eps) for k, eps in zip(sizes[1:], errors, strict=True))
    return float(sizes[0] + math.log(max(1, sum(sizes))) * exceptions)


def _whole_sizes(K: Sequence[float], n: int) -> tuple[int, ...]:
    """Round the running totals, not the sizes, so that no error builds up."""
    cuts = accumulate((min(n, max(1, round(total))) for total in K), max)
    return tuple(stop - start for start, stop in pairwise([0, *cuts, n]))


def _constraint(
    d: float, ell: int, delta: float, C: float, eps0: float | None
) -> _SampleComplexity:
    if eps0 is not None and not (isinstance(eps0, Real) and 0 <= eps0 <= 1):
        raise InputError(f"eps0 must be an error rate from 0 to 1, or None, not {eps0!r}")
    return _SampleComplexity(d, ell, delta, C, agnostic=eps0 is not None)


def _whole(n: float) -> int:
    if not (isinstance(n, Real) and 0 <= float(min(n, 2 * MAX_N)) <= MAX_N and n == int(n)):
        raise InputError(f"n must be a whole number from 0 to {MAX_N:g}, not {n!r}")
    return int(n)


def _require_ell(ell: int) -> None:
    require_whole("ell", ell)
    if ell > MAX_ELL:
        raise InputError(f"ell is {ell:,}; the limit is {MAX_ELL:,}")


def _require_between(name: str, value: float, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low < value < high):
        raise InputError(f"{name} must be a number above {low} and below {high}, not {value!r}")
