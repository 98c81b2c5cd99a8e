"""Features as they come, turned into a matrix of finite numbers."""

from typing import TYPE_CHECKING, Any

import numpy as np

from lgt.arrays import Floats
from lgt.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

MAX_CATEGORIES = 32  # per column; the rarer ones share an indicator
MAX_WORDS = 64  # per column of free text
MIN_COUNT = 3  # a value or word that is rarer than this teaches nothing


def encode(features: Any) -> Floats:
    """An n × dim array of floats. Complete numeric columns pass through unchanged."""
    if len(features.shape) > 2:
        raise InputError(f"X must have a row per item, not the shape {features.shape}")
    if hasattr(features, "toarray"):
        features = features.toarray()
    if isinstance(features, np.ndarray) and features.dtype.kind in "biuf":
        X = np.asarray(features[:, None] if features.ndim == 1 else features, dtype=float)
        if X.shape[1] and np.isfinite(X).all():
            return X

    import pandas as pd

    table = pd.DataFrame(features).infer_objects()
    blocks = [block for name, column in table.items() for block in _encode_column(name, column)]
    return np.column_stack(blocks or [np.zeros(len(table))]).astype(float, order="C", copy=False)


def _encode_column(name: Any, column: "pd.Series") -> list[Floats]:
    import pandas as pd

    kind = pd.api.types.infer_dtype(column)
    if kind in ("date", "datetime", "datetime64"):
        column = pd.to_datetime(column, utc=True).dt.as_unit("us")
        return _numbers(name, (column - column.min()).dt.total_seconds())
    if kind in ("timedelta", "timedelta64"):
        return _numbers(name, pd.to_timedelta(column).dt.total_seconds())
    if kind in ("boolean", "integer", "floating", "mixed-integer-float", "integer-na", "decimal"):
        return _numbers(name, column)
    if kind == "bytes":
        return _text(column.map(repr))
    if kind == "categorical" and column.cat.ordered:
        return [column.cat.codes.to_numpy(dtype=float), *_text(column)]
    return _text(column)


def _numbers(name: Any, column: "pd.Series") -> list[Floats]:
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if (infinite := np.flatnonzero(np.isinf(values))).size:
        raise InputError(
            f"column {name!r} is infinite at row position {infinite[0]}; "
            "give a finite number, or leave it missing"
        )
    if not np.isnan(values).any():
        return [values]

    from sklearn.impute import SimpleImputer

    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    return [imputer.fit_transform(values[:, None])]


def _text(column: "pd.Series") -> list[Floats]:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.preprocessing import OneHotEncoder

    text = column.astype("string").fillna("")
    codes, values = text.factorize(sort=True)
    repeated = (np.bincount(codes) >= MIN_COUNT).sum()
    blocks = []
    if len(values) > MAX_CATEGORIES and repeated > 1:
        # Trees can still tell the rarer values apart by their rank.
        blocks.append(codes.astype(float))
    if len(values) > MAX_CATEGORIES and text.str.contains(r"\w\w\s+\w\w").mean() > 0.5:
        words = CountVectorizer(binary=True, max_features=MAX_WORDS)
        blocks.append(words.fit_transform(text).toarray())
    if repeated and len(values) > 1:  # an ID never repeats, so it gets no column at all
        one_hot = OneHotEncoder(
            drop="if_binary",
            min_frequency=MIN_COUNT,
            max_categories=MAX_CATEGORIES,
            sparse_output=False,
        )
        blocks.append(one_hot.fit_transform(codes[:, None]))
    return blocks
