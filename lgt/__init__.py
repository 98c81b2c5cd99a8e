"""Learning-based group testing and histogram query: every label, from few pooled queries."""

from lgt.errors import Contradiction, InputError, NoMatch
from lgt.oracle import Oracle
from lgt.recovery import Result, recover
from lgt.search.simple import Dorfman, Individual
from lgt.search.splitting import Splitting

__all__ = [
    "Contradiction",
    "Dorfman",
    "Individual",
    "InputError",
    "NoMatch",
    "Oracle",
    "Result",
    "Splitting",
    "recover",
]
