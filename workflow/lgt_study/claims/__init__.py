"""The claims ledger: each statement of the paper, judged from the result tables."""

from collections.abc import Iterator, Mapping

import pandas as pd

from lgt_study.claims import agnostic, nonadaptive, realizable
from lgt_study.tables import evidence_for

CLAIMS = (*realizable.CLAIMS, *agnostic.CLAIMS, *nonadaptive.CLAIMS)


def ledger(
    tables: Mapping[str, pd.DataFrame], shown: Mapping[str, list[str]]
) -> Iterator[dict[str, str]]:
    """A row for each claim. A claim sees only the scenarios that are `shown` in its figure."""
    for claim in CLAIMS:
        yield claim.judged(evidence_for(tables, shown.get(claim.figure, [])))
