"""Free text and lists of tags, as TF-IDF weights."""

import re
from typing import Any

import numpy as np

MIN_ROWS = 2  # a term in fewer rows links no items
MAX_TERMS = 100_000  # per column: the commonest
SAMPLE = 500  # values that show what kind of text a column holds
TWO_WORDS = re.compile(r"\b[^\W\d_]{2,}\b.*?\b[^\W\d_]{2,}\b", re.DOTALL)


def is_language(values: list[str], repeated: bool) -> bool:
    """Whether these distinct values share words or spelling, which codes and IDs do not.

    Single words that are `repeated` are the names of categories.
    """
    sample = values[:: len(values) // SAMPLE + 1]
    if sum(bool(TWO_WORDS.search(value)) for value in sample) > len(sample) / 4:
        return True
    joined = "".join(sample)
    return not repeated and sum(map(str.isalpha, joined)) > 0.8 * len(joined)


def tf_idf(documents: list[str] | list[list[str]]) -> Any:
    """A sparse row of unit length for each text, or each list of tags."""
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

    def counted(**options: Any) -> tuple[Any, Any]:
        counts = CountVectorizer(max_features=MAX_TERMS, **options).fit_transform(documents)
        return counts, counts[:, np.bincount(counts.indices) >= MIN_ROWS]

    if isinstance(documents[0], list):
        _, shared = counted(analyzer=list)
    else:
        words, shared = counted(token_pattern=r"\w+")
        if shared.nnz < words.nnz / 2:  # names, sequences, or a script without spaces
            _, shared = counted(analyzer="char_wb", ngram_range=(2, 4))
    return TfidfTransformer(sublinear_tf=True).fit_transform(shared) if shared.nnz else shared
