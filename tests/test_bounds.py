import itertools
import math

import numpy as np
import pytest

from lgt import bounds


def test_entropy():
    assert bounds.entropy([0, 0.01, 0.1, 0.5, 1]) == pytest.approx([0, 0.08079, 0.469, 1, 0], 1e-4)
    assert 1e5 * bounds.entropy(0.05) == pytest.approx(28_640, abs=1)


def test_converses():
    assert bounds.converse(15, 12, "or") == 12
    assert bounds.converse(15, 12, "histogram") == 3
    assert bounds.printed_converse(64, 4, "or") == pytest.approx(4 * (math.log2(math.e) + 6 - 2))
    assert bounds.printed_converse(1e300, 4, "histogram") == pytest.approx(4, abs=0.01)
    assert bounds.sufficient_queries(10, delta=0.05) == 15


def test_exponents():
    ells = (1, 2, 3)
    assert [bounds.printed_exponent(ell) for ell in ells] == [1 / 2, 1 / 3, 1 / 4]
    assert [bounds.printed_exponent(ell, True) for ell in ells] == [2 / 3, 4 / 10, 4 / 13]
    assert [bounds.derived_exponent(ell, True) for ell in ells] == [2 / 3, 4 / 7, 8 / 15]
    assert list(map(bounds.derived_crossover_power, ells)) == pytest.approx([3, 7 / 3, 15 / 7])


@pytest.mark.parametrize("m", [1, 2, 3])
def test_uniqueness_curves_count_every_design(m):
    n = 4
    designs = np.reshape(list(itertools.product((0, 1), repeat=m * n)), (-1, m, n))

    def unique(labellings, truth):
        z = designs @ np.transpose(labellings)
        return ((z == z[:, :, [truth]]).all(axis=1).sum(axis=1) == 1).mean()

    thresholds, at_most_one = np.triu(np.ones((n + 1, n))), np.eye(n + 1, n)
    assert unique(thresholds, 1) == unique(thresholds, 2) == bounds.threshold_uniqueness(m)
    assert unique(at_most_one, 0) == bounds.single_positive_uniqueness(m, n)
