"""Random streams of lgt's own."""

import numpy as np

KEY = int.from_bytes(b"lgt", "big")


def stream(seed: int | None, *part: int) -> np.random.Generator:
    """The generator for a seed, or for one numbered part of its run.

    It is unrelated to `default_rng(k)` and its children, from which users draw their labels. A
    shared stream would leak the labels into the pools.
    """
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(KEY, *part)))
