import sys

import pytest

from lgt_study import digests


@pytest.fixture(autouse=True)
def as_in_a_new_run(monkeypatch):
    digests.STAMPS.clear()
    digests._file.cache_clear()
    monkeypatch.setattr(sys, "path", sys.path[:])
