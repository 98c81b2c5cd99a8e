"""Features as a matrix of finite numbers."""

from typing import Any

import numpy as np

from lgt.arrays import Floats


def encode(features: Any) -> Floats:
    """An n × dim array of floats."""
    X = np.asarray(features, dtype=float)
    return X[:, None] if X.ndim == 1 else X
