"""The searches, as baselines that learn nothing."""

from typing import Literal

from lgt.search.base import Search
from lgt.search.counting import Detecting, Halving
from lgt.search.simple import Dorfman, Individual
from lgt.search.splitting import Splitting
from lgt_study.algorithms.base import Algorithm, Cell

SearchName = Literal["individual", "dorfman", "splitting", "halving", "detecting"]
SEARCHES: dict[SearchName, Search] = {
    "individual": Individual(),
    "dorfman": Dorfman(),
    "splitting": Splitting(),
    "halving": Halving(),
    "detecting": Detecting(),
}


class NoLearning(Algorithm):
    algorithm: SearchName

    def build(self, cell: Cell) -> Search:
        return SEARCHES[self.algorithm]
