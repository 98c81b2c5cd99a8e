import math

import numpy as np
import pytest

from labellings import CLASSES, all_labellings, small_features
from lgt import InputError
from lgt.hypotheses import Halfspace, Interval, Rectangle, Sparse, Threshold

GEOMETRIC = [
    (Threshold(), 1),
    (Interval(), 1),
    (Rectangle(), 2),
    (Rectangle(), 5),
    (Halfspace(), 1),
    (Halfspace(), 2),
    (Halfspace(), 10),
]


def concept(hypotheses, X, share, rng):
    """Labels from a rule in the class, with about this share of positives."""
    if isinstance(hypotheses, Halfspace):
        score = X @ rng.integers(1, 9, size=X.shape[1])
    else:
        score = X[:, 0] if isinstance(hypotheses, Threshold) else -np.abs(X - 0.25).max(axis=1)
    return (score > np.quantile(score, 1 - share)).astype(np.int16)


@pytest.mark.parametrize(("hypotheses", "dim"), CLASSES, ids=str)
def test_erm_fits_every_labelling_in_the_class(hypotheses, dim):
    rng = np.random.default_rng(0)
    for n in [0, 1, 2, 3, 5, 7, 7, 7, 8]:
        X = small_features(rng, n, dim)
        if isinstance(hypotheses, Sparse):  # a rule of the features cannot split equal rows
            X = np.unique(X, axis=0)
        for y in all_labellings(hypotheses, X):
            assert tuple(hypotheses.erm(X, np.array(y))(X)) == y


@pytest.mark.parametrize("hypotheses", [Threshold(), Interval()], ids=str)
def test_erm_on_one_feature_is_exact_under_noise(hypotheses):
    rng = np.random.default_rng(1)
    for _ in range(40):
        X = small_features(rng, 8, 1)
        labellings = np.array(all_labellings(hypotheses, X))
        for y in rng.integers(2, size=(10, 8)):
            assert (hypotheses.erm(X, y)(X) != y).sum() == (labellings != y).sum(axis=1).min()


@pytest.mark.parametrize(("hypotheses", "dim"), GEOMETRIC, ids=str)
@pytest.mark.parametrize(
    ("scale", "offset"), [(2.0**-600, 0), (2.0**600, 0), (1, 2.0**52), (2.0**-20, -(2.0**30))]
)
def test_erm_at_any_scale_and_offset(hypotheses, dim, scale, offset):
    """These changes of units are exact, and leave neighbours as little as one float apart."""
    rng = np.random.default_rng(2)
    grid = rng.integers(20, size=(3000, dim))
    y = concept(hypotheses, grid - 8, 0.3, rng)
    X = grid * scale + offset
    assert (hypotheses.erm(X, y)(X) == y).all()


@pytest.mark.parametrize(("hypotheses", "dim"), GEOMETRIC, ids=str)
@pytest.mark.parametrize("share", [0.001, 0.5, 0.99])
def test_erm_with_outliers_copies_and_sorted_rows(hypotheses, dim, share):
    rng = np.random.default_rng(3)
    X = rng.standard_cauchy(size=(3000, dim)) ** 3
    X = np.concatenate([X, X[:5].repeat(500, axis=0)])
    y = concept(hypotheses, X, share, rng)
    X, y = X[np.argsort(y)], np.sort(y)
    assert (hypotheses.erm(X, y)(X) == y).all()


@pytest.mark.parametrize("gap", [1e-6, 1e-9, 1e-12])
def test_halfspace_finds_a_thin_margin(gap):
    rng = np.random.default_rng(4)
    X, y = rng.normal(size=(2000, 4)), rng.integers(2, size=2000)
    X[:, 3] = X[:, 0] - X[:, 1] + gap * (2 * y - 1)
    assert (Halfspace().erm(X, y)(X) == y).all()


@pytest.mark.parametrize("hypotheses", [Rectangle(), Halfspace()], ids=str)
def test_erm_with_constant_repeated_and_rarely_set_features(hypotheses):
    x = np.random.default_rng(5).normal(size=5000)
    rare = np.arange(5000) == 7
    X, y = np.column_stack([x, x, np.full(5000, 3), rare * 1e-30]), (x > x[7] - 1) & ~rare
    assert (hypotheses.erm(X, y)(X) == y).all()


@pytest.mark.parametrize(("hypotheses", "dim"), GEOMETRIC, ids=str)
@pytest.mark.parametrize("majority", [0, 1])
def test_features_that_say_nothing_give_the_commoner_label(hypotheses, dim, majority):
    X, y = np.ones((10, dim)), np.array([majority] * 7 + [1 - majority] * 3)
    assert (hypotheses.erm(X, y)(X) == majority).all()


@pytest.mark.parametrize("hypotheses", [Threshold(), Interval(), Rectangle(), Halfspace()], ids=str)
def test_erm_cuts_near_the_middle_of_the_gap(hypotheses):
    h = hypotheses.erm(np.array([[0.0], [1], [2], [4], [5], [6]]), np.array([0, 0, 0, 1, 1, 1]))
    assert h(np.array([[-9], [2.7], [3.3], [99]])).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(("hypotheses", "dim"), GEOMETRIC, ids=str)
@pytest.mark.parametrize("flips", [0, 0.01, 0.1])
@pytest.mark.parametrize("share", [0.03, 0.5])
def test_the_excess_error_is_of_order_d_over_n(hypotheses, dim, flips, share):
    rng, n = np.random.default_rng(6), 20_000
    X = rng.normal(size=(3 * n, dim))
    y = concept(hypotheses, X, share, rng)
    h = hypotheses.erm(X[:n], y[:n] ^ (rng.random(n) < flips))
    assert (h(X[n:]) != y[n:]).mean() < 3 * (hypotheses.vc_dimension(dim) + 2) / n


@pytest.mark.parametrize(("hypotheses", "dim"), CLASSES, ids=str)
def test_sizes_and_vc_dimensions_match_enumeration(hypotheses, dim):
    rng, d = np.random.default_rng(7), hypotheses.vc_dimension(dim)
    most = {}
    for n in range(8):
        counts = [len(all_labellings(hypotheses, rng.normal(size=(n, dim)))) for _ in range(4)]
        size = hypotheses.labellings(n, dim)
        assert math.log2(max(counts)) <= size.log2
        assert not size.exact or math.log2(min(counts)) == size.log2
        most[n] = max(counts)
    diamond = np.array([[0, 2], [1, 0], [2, 3], [3, 1]])[:d, :dim]
    assert len(all_labellings(hypotheses, diamond)) == 2**d
    assert most[d + 1] < 2 ** (d + 1)


def test_covers_count_in_ten_dimensions():
    assert [round(Halfspace().labellings(n, 10).log2) for n in (1e4, 1e5, 1e6)] == [112, 145, 179]


def test_sparse_keeps_its_k_best_rows():
    X, y = np.array([[0.0], [1], [1], [2], [2], [2]]), np.array([1, 1, 1, 1, 0, 0])
    assert Sparse(1).erm(X, y)(X).tolist() == [0, 1, 1, 0, 0, 0]
    assert Sparse(3).erm(X, y)(X).tolist() == [1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("hypotheses", [Threshold(), Interval()], ids=str)
def test_one_feature_classes_refuse_more(hypotheses):
    with pytest.raises(InputError, match="one feature, but X has 3"):
        hypotheses.erm(np.zeros((2, 3)), np.zeros(2))
    with pytest.raises(InputError, match="one feature, but X has 3"):
        hypotheses.vc_dimension(3)


def test_equal_rows_with_opposite_labels_leave_a_good_plane():
    rng = np.random.default_rng(1083)  # which stretches the frame until rows round to zero
    n, dim = rng.integers(5, 120), rng.integers(1, 6)
    X = rng.integers(2, size=(n, dim)).astype(float)
    clean = X @ rng.normal(size=dim) > 0
    y = (clean ^ (rng.random(n) < 0.05)).astype(int)
    assert (Halfspace().erm(X, y)(X) != y).sum() <= (clean != y).sum()
