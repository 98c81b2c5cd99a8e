"""Features as they come, turned into finite numbers."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np

from lgt.arrays import Floats
from lgt.errors import InputError, ModelWarning
from lgt.learning.scaling import (
    COMPONENTS,
    leading,
    middle_and_span,
    representable,
    standard,
    unit_rows,
)
from lgt.learning.text import tf_idf
from lgt.threads import one_thread

WIDE = 256  # columns, past which trees and distances need the features reduced
MAX_NUMBERS = 250_000_000  # that a table may become: 2 GB, and as much again while it is built
SMALL = 10_000_000  # entries of a sparse matrix that may be made dense: 80 MB
NEIGHBOURS = 7


def encode(features: Any) -> Floats:
    """An n × dim array of floats. Complete numeric columns pass through unchanged."""
    return Encoding(features).X


class Encoding:
    """Numeric `columns`, and the text or sparse matrix that is too wide to be among them.

    Bad features are refused at once. Whatever is slow waits until a model asks for it.
    """

    def __init__(self, features: Any) -> None:
        if len(features.shape) > 2:
            raise InputError(f"X must have a row per item, not the shape {features.shape}")
        self._documents: list[Any] = []
        self._matrix: Any = None
        self._varies = False  # although it gives no column
        wide_table = hasattr(features, "iloc") and features.ndim == 2 and features.shape[1] > WIDE
        if wide_table and all(getattr(dtype, "fill_value", None) == 0 for dtype in features.dtypes):
            features = features.sparse.to_coo()
        if hasattr(features, "toarray"):
            features = self._dense_part(features)
        self.columns = representable(self._numbers(features))

    @cached_property
    def sparse(self) -> Any:
        """The text or the wide sparse matrix, in rows of about unit length. None without either."""
        parts = [tf_idf(documents) for documents in self._documents]
        parts += [] if self._matrix is None else [unit_rows(self._matrix)]
        if not (parts := [part for part in parts if part.nnz]):
            return None
        from scipy.sparse import csr_array, hstack

        joined = csr_array(hstack(parts, format="csr")) / len(parts) ** 0.5
        # scikit-learn's trees and linear solvers take no other type of index.
        joined.indices, joined.indptr = joined.indices.astype("i4"), joined.indptr.astype("i4")
        return joined

    @cached_property
    def X(self) -> Floats:
        """The columns, and then the leading directions of the sparse part."""
        if self.sparse is not None:
            return np.hstack([self.columns, leading(self.sparse)])
        if self._varies:
            message = "X holds only IDs or values that never repeat, so nothing is learnt from it"
            warnings.warn(message, ModelWarning, stacklevel=2)
        return self.columns if self.columns.shape[1] else np.zeros((len(self.columns), 1))

    @cached_property
    def wide(self) -> list[Any]:
        """The parts that `narrow` reduces, whole, in rows of about unit length."""
        parts = [unit_rows(self.columns)] if self.columns.shape[1] > WIDE else []
        return parts if self.sparse is None else [*parts, self.sparse]

    @cached_property
    def narrow(self) -> Floats:
        """`X`, with its columns reduced as well if they are too many."""
        if (dim := self.columns.shape[1]) <= WIDE:
            return self.X
        return np.hstack([leading(self.wide[0]), self.X[:, dim:]])

    @cached_property
    def scaled(self) -> Floats:
        """`narrow`, for models that measure distance."""
        middle, span = middle_and_span(self.narrow)
        if self.wide:  # directions share one scale, as the later ones are mostly noise
            first = dim if (dim := self.columns.shape[1]) <= WIDE else 0
            span[first:] = span[first:].max()
        return standard(self.narrow, middle, span, reach=2)

    @cached_property
    def neighbours(self) -> Any:
        """A sparse matrix of the distances from each item to its nearest ones."""
        from sklearn.neighbors import NearestNeighbors

        finder = NearestNeighbors(n_neighbors=NEIGHBOURS, algorithm="brute")
        with one_thread():
            return finder.fit(self.scaled).kneighbors_graph(mode="distance")

    def _dense_part(self, matrix: Any) -> Floats:
        """A small matrix is a table. Of any other, only the columns that are mostly filled."""
        n, dim = matrix.shape[0], matrix.shape[1] if matrix.ndim == 2 else 1
        _require_room(n, min(dim, COMPONENTS))
        if dim <= COMPONENTS or (dim <= WIDE and n * dim <= SMALL):
            return matrix.toarray()
        matrix = matrix.tocsr().astype(float)
        matrix.sum_duplicates()
        if (infinite := np.flatnonzero(np.isinf(matrix.data))).size:
            from lgt.learning.columns import infinity

            row = matrix.indptr.searchsorted(infinite[0], side="right") - 1
            raise infinity(int(matrix.indices[infinite[0]]), row)
        filled = np.flatnonzero(np.bincount(matrix.indices) > n / 2)
        dense = matrix[:, filled].toarray()
        matrix.data[np.isnan(matrix.data)] = 0  # which is the median of a sparse column
        matrix.eliminate_zeros()
        # Hashed features leave most columns empty, and each would cost the models a weight.
        self._matrix = matrix[:, np.unique(matrix.indices)] if matrix.nnz else None
        return dense

    def _numbers(self, features: Any) -> Floats:
        if isinstance(features, np.ndarray) and features.dtype.kind in "biuf":
            if np.ma.is_masked(features):
                features = np.ma.filled(features.astype(float), np.nan)
            X = np.asarray(features[:, None] if features.ndim == 1 else features, dtype=float)
            if np.isfinite(X).all():
                return X

        import pandas as pd

        from lgt.learning.columns import blocks

        table = features.to_pandas() if hasattr(features, "to_pandas") else features
        table = pd.DataFrame(table).infer_objects()
        n, dim, numbers = len(table), 0, [np.empty((len(table), 0))]
        for block in blocks(table) if n else ():
            if isinstance(block, list):
                self._documents.append(block)
            else:
                numbers.append(block)
                _require_room(n, dim := dim + block.size // n)
        self._varies = not (dim or table.empty) and len(table.astype(str).drop_duplicates()) > 1
        return np.ascontiguousarray(np.column_stack(numbers))


def _require_room(n: int, dim: int) -> None:
    if n * dim > MAX_NUMBERS:
        raise InputError(
            f"X would become {n:,} rows of {dim:,} numbers or more, and the limit is "
            f"{MAX_NUMBERS:,} numbers; leave out some columns, or split the rows"
        )
