"""Features freed of their units, and wide ones reduced to their leading directions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lgt.arrays import Floats
from lgt.threads import one_thread

SAMPLE = 2_000  # rows that set a column's middle and span
REACH = 1e30  # spans from the middle; past this, a square overflows or float32 does
HEADROOM = 32  # bits left for sums of the largest values
COMPONENTS = 64  # leading directions kept of wide features
FITTED_ROWS = 10_000  # of dense features, that are enough to find those directions


def middle_and_span(X: Floats) -> tuple[Floats, Floats]:
    """Each column's median, and the positive width of its bulk, which outliers do not set."""
    low, middle, high = np.quantile(X[:: len(X) // SAMPLE + 1], [0.01, 0.5, 0.99], axis=0)
    span = high - low
    if (flat := span == 0).any():
        span[flat] = np.ptp(X[:, flat], axis=0)
    return middle, np.where(span > 0, span, 1)


def standard(
    X: Floats, middle: Floats, span: Floats, reach: float = REACH, out: Floats | None = None
) -> Floats:
    """(X − middle) / span, with outliers drawn in to `reach`."""
    with np.errstate(over="ignore"):
        Z = np.subtract(X, middle, out=out)
        Z /= span
    return Z.clip(-reach, reach, out=Z)


def for_trees(X: Floats) -> Callable[[Floats], Floats]:
    """A map of rows like these to values that scikit-learn's trees can tell apart.

    They hold features as float32, and take values within 1e-7 of each other as equal.
    """
    middle, span = middle_and_span(X)
    # Within these bounds a bulk has 100,000 distinct values as it is, which saves a copy.
    if (span > 0.01).all() and (abs(middle) / 100 < span).all() and max(X.max(), -X.min()) < REACH:
        return np.asarray
    return lambda X: standard(X, middle, span)


def representable(X: Floats) -> Floats:
    """X, with any column that lies at either end of the floats scaled exactly, by a power of 2.

    There the difference of two values overflows, or the inverse of one does.
    """
    limit = np.finfo(float).maxexp

    def exponents(X: Floats, axis: int | None) -> Any:
        return np.frexp(np.maximum(X.max(axis, initial=0), -X.min(axis, initial=0)))[1]

    # A maximum per column is slow, and a sample nearly always shows that none is needed.
    tiny = (abs(X[:: len(X) // SAMPLE + 1]) < 2.0 ** (-limit // 2)).all(axis=0)
    if not tiny.any() and exponents(X, None) < limit - HEADROOM:
        return X
    exponent = exponents(X, 0)
    # A huge value may be an outlier, so its column shrinks no more than it must.
    shift = np.where(exponent < -limit // 2, -exponent, np.minimum(0, limit - HEADROOM - exponent))
    return np.ldexp(X, shift) if shift.any() else X


def unit_rows(X: Any) -> Any:
    """A copy with rows of about length 1, in which no column counts for more by its units."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import row_norms

    if isinstance(X, np.ndarray):
        # One factor for all rows, so that a threshold on a column is still a threshold.
        Z = standard(X, *middle_and_span(X), reach=2).astype(np.float32)
        return Z / (row_norms(Z).mean() or 1)
    lengths = row_norms(X)
    if np.allclose(lengths[X.max(axis=1).toarray().ravel() > 0], 1) and lengths.any():
        return X  # weighted already, as TF-IDF is
    X = X.copy()
    X.data /= abs(X).max(axis=0).toarray().ravel()[X.indices]
    return normalize(X, copy=False)


def leading(X: Any) -> Floats:
    """Rows of unit length in their leading directions: for text, latent semantic analysis."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    sample = X[:: len(X) // FITTED_ROWS + 1] if isinstance(X, np.ndarray) else X
    with one_thread():
        # The seed is fixed, so that the encoding depends on the features alone.
        axes = randomized_svd(sample, min(COMPONENTS, *sample.shape), random_state=0)[2]
        return normalize(X @ axes.T).astype(float)
