from dataclasses import asdict
from itertools import product

import numpy as np
import pytest

from lgt import detecting
from lgt.detecting import DetectingMatrix, pack
from lgt.errors import Contradiction


def coins(n):
    return pack(np.ones((n, 2), dtype=int), np.ones(n, dtype=int))[1]


def written_out(design):
    matrix = np.zeros((len(design), len(design.weights)), dtype=int)
    for pool in range(len(design)):
        matrix[pool, design.row(pool)] = 1
    return matrix


def random_blocks(rng, N, K):
    """Counts, and bounds around them that leave only some classes open."""
    counts = rng.integers(0, 3, (N, K)) + (np.arange(K) == 0)
    is_open = rng.random((N, K)) < 2 / K
    low = np.maximum(0, counts - is_open * rng.integers(0, 2, (N, K)))
    return counts, low, counts + is_open * rng.geometric(0.7, (N, K))


@pytest.mark.parametrize(("n", "pools"), [(1, 1), (4, 3), (12, 7), (100, 39), (10_000, 1879)])
def test_coins_need_lindstroms_number_of_pools(n, pools):
    assert len(coins(n)) == pools  # OEIS A000788


def test_no_two_labellings_share_their_answers():
    labellings = np.array(list(product([0, 1], repeat=13)))
    answers = labellings @ written_out(coins(13)).T
    assert len(np.unique(answers, axis=0)) == 2**13


@pytest.mark.parametrize("K", [2, 3, 10])
@pytest.mark.parametrize("max_pool", [None, 300])
@pytest.mark.parametrize("tile", [21, detecting.TILE])
def test_decoding_inverts_the_written_out_matrix(K, max_pool, tile, monkeypatch):
    monkeypatch.setattr(detecting, "TILE", tile)
    for N in (1, 2, 9, 400):
        counts, low, high = random_blocks(np.random.default_rng(N), N, K)
        sizes = counts.sum(axis=1)
        order, design = pack(high - low, sizes, max_pool)
        assert sorted(order) == list(range(N))
        design = DetectingMatrix(**{name: a.tolist() for name, a in asdict(design).items()})
        matrix = written_out(design)
        assert matrix.any(axis=1).all()
        assert design.tiles.max() <= tile
        assert (design.apply(sizes[order]) == matrix @ sizes[order]).all()
        assert max_pool is None or (matrix @ sizes[order]).max() <= max_pool
        found = design.decode(matrix @ counts[order], sizes[order], low[order], high[order])
        assert (found == counts[order]).all()


def test_exactly_the_impossible_answers_are_refused():
    design, ones = coins(5), np.ones(5, dtype=int)
    matrix = written_out(design)
    possible = {tuple(matrix @ y): y for y in product([0, 1], repeat=5)}
    sizes, low = matrix.sum(axis=1), np.zeros((5, 2), dtype=int)
    for positives in product(*(range(size + 1) for size in sizes)):
        answers = np.column_stack([sizes - positives, positives])
        if positives in possible:
            assert tuple(design.decode(answers, ones, low, low + 1)[:, 1]) == possible[positives]
        else:
            with pytest.raises(Contradiction):
                design.decode(answers, ones, low, low + 1)


def test_blocks_of_different_classes_share_one_pool():
    widths = np.kron(np.eye(3, dtype=int), [5, 5])  # classes 0 and 1, 2 and 3, 4 and 5
    assert len(pack(widths, np.full(3, 5))[1]) == 1
