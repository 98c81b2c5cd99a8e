"""`Session`: the guided method, with the loop in the caller's hands."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lgt.arrays import Bools, Floats, Ints
from lgt.errors import Contradiction, InputError, require_whole
from lgt.guided.log import UNKNOWN
from lgt.guided.method import Guided
from lgt.labels import as_list, as_vector, check_classes, codes_of, index_of, require_same_index
from lgt.method import Task
from lgt.oracle import Oracle, check_reply
from lgt.queries import Kind, Round
from lgt.recovery import Result, recover
from lgt.seeds import stream
from lgt.session.asked import Asked, Clash, Replies
from lgt.threads import one_thread

TRIAL_ITEMS = 2_000  # in the trial run that estimates the queries left


@dataclass(frozen=True)
class Query:
    """One pool to ask about. Rounds, and the queries of each, are numbered from 1."""

    round: int
    number: int
    rows: Ints = field(compare=False)
    label: Any = field(default=None, compare=False)  # under `verify`: has every row this label?


class Session:
    """Hands out each round's pools, and takes their answers, which must be free of error.

    X: the features, as for `recover`.
    kind, classes: the question that is asked and the labels that occur, as for `Oracle`.
    method: a `Guided`, usually with `max_pool` and `max_rounds`. By default it has no caps.
    known: labels that need no query: one per row with None for the rest, or {row: label}. A
        Series must have the index of X. A key is a row position or a label of that index, and
        keys that could be either are refused.
    seed: a whole number, which with the answers fixes every query.

    `ask()` gives the open queries and `tell()` takes their answers, until `done`. At any time,
    `result()` has the labels so far, `proved` says which are certain, and `chances()` how likely
    the others are. `queries` are answered, `waiting` are open, and `queries_left()` estimates
    the rest.

    >>> import lgt, numpy as np
    >>> ill = np.arange(200) % 50 == 7
    >>> method = lgt.Guided(prior=0.02, max_pool=16, max_rounds=3)
    >>> session = lgt.Session(np.zeros(200), "or", ["well", "ill"], method, known={7: "ill"})
    >>> while queries := session.ask():
    ...     session.tell([ill[query.rows].any() for query in queries])
    >>> np.flatnonzero(session.result().labels == "ill").tolist()
    [7, 57, 107, 157]
    """

    def __init__(
        self,
        X: Any,
        kind: Kind = "verify",
        classes: Iterable[Any] = (0, 1),
        method: Guided | None = None,
        known: Mapping[int, Any] | Iterable[Any] | None = None,
        seed: int = 0,
    ) -> None:
        self.method = Guided() if method is None else method
        if not isinstance(self.method, Guided):
            raise InputError(f"a session's method must be an lgt.Guided, not {method!r}")
        self.kind, self.classes = kind, check_classes(classes, kind)
        self.method.require(kind)
        require_whole("seed", seed, least=0)
        self._seed = seed
        self._task = Task(X, kind, len(self.classes), stream(seed), classes=self.classes)
        with one_thread():
            self._engine = self.method.engine(self._task)
        self._log, coded = self._engine.log, self._coded(known)
        rows = np.flatnonzero(coded != UNKNOWN)
        self._log.grant(rows, coded[rows])
        self.rounds: list[Asked] = []
        self._history = {0: int(self.proved.sum())}

    @property
    def proved(self) -> Bools:
        """Which rows have a label that was known, or that the answers prove."""
        return self._log.labels != UNKNOWN

    @property
    def done(self) -> bool:
        """Whether every label is proved."""
        return self._log.proved == self._log.n

    @property
    def queries(self) -> int:
        """How many queries are answered."""
        return sum(len(asked.replies) for asked in self.rounds)

    @property
    def waiting(self) -> int:
        """How many queries are handed out, and still need an answer."""
        if self.done or not self.rounds:
            return 0
        return len(self.rounds[-1]) - len(self.rounds[-1].replies)

    def ask(self) -> list[Query]:
        """The round's open queries: the same ones until they are answered, and none when done."""
        if self.done:
            return []
        if not self.waiting:
            with one_thread():
                groups = self._engine.next_round()
            if not groups:  # the earlier answers have proved the rest
                return []
            self.resume(groups)
        return [self.query(number) for number in self.rounds[-1].open]

    def query(self, number: int) -> Query:
        """A query of the latest round."""
        pools, place = self.rounds[-1].locate(number)
        label = as_list(self.classes)[pools.label or 0] if self.kind == "verify" else None
        return Query(len(self.rounds), number, pools.rows(place), label)

    def tell(self, answers: Iterable[Any] | Mapping[Query, Any]) -> None:
        """Take an answer for each query of `ask()` in its order, or {query: answer} for some.

        An answer is what an `Oracle`'s function returns. If one is refused, none is taken.
        """
        if any(isinstance(key, Query) for key in getattr(answers, "keys", tuple)()):
            answers = dict(answers.items())  # type: ignore[union-attr]  # it may be a Series
        if not isinstance(answers, Mapping):
            queries = self.ask() if self.waiting else []
            if not isinstance(answers, Iterable) or len(answers := list(answers)) != len(queries):
                raise InputError(
                    f"{len(queries):,} queries from ask() are open; give a list with an answer "
                    "for each, or {query: answer} for some"
                )
            answers = dict(zip(queries, answers, strict=True))
        replies = {}
        for query, answer in answers.items():
            if not self._handed_out(query):
                raise InputError(f"{query!r} is not a query that ask() gave in this round")
            try:
                reply = check_reply(answer, self.kind, as_list(self.classes), len(query.rows))
            except InputError as error:
                raise InputError(f"query {query.number}: {error}") from None
            replies[query.number] = reply
        if replies:
            self.record(replies)

    def _handed_out(self, query: object) -> bool:
        if not isinstance(query, Query) or query.round != len(self.rounds):
            return False
        if not 1 <= query.number <= len(self.rounds[-1]):
            return False
        ours = self.query(query.number)
        return ours.label == query.label and np.array_equal(np.sort(ours.rows), np.sort(query.rows))

    def resume(self, groups: Round, replies: Replies | None = None) -> None:
        """Go on with a round that is already planned, and with any replies that it had."""
        self.rounds.append(Asked(groups, self.kind))
        self._log.ask(groups)
        self.record(replies or {})

    def record(self, replies: Replies) -> Replies:
        """Take checked replies to the latest round, all or none, and return the new ones."""
        asked = self.rounds[-1]
        for number, reply in replies.items():
            if asked.replies.get(number, reply) != reply:
                raise Clash(number, "this query was answered differently before")
        new = {number: reply for number, reply in replies.items() if number not in asked.replies}
        before = deepcopy(self._log) if new else self._log
        try:
            asked.absorb(new, self._log)
        except Contradiction as error:
            vars(self._log).update(vars(before))
            raise asked.blame(new, self._log, error) from None
        asked.replies.update(new)
        self._history[self.queries] = int(self.proved.sum())
        return new

    def chances(self) -> Floats:
        """Each row's chance of each class. They are 0 and 1 where the label is proved."""
        with one_thread():
            return self._engine.chances()

    def result(self) -> Result:
        """The labels so far. Until the session is done, those not `proved` are predictions."""
        return Result(
            self.classes[self.chances().argmax(axis=1)],
            self.queries,
            sum(bool(asked.replies) for asked in self.rounds),
            "certified" if self.done else "unproved",
            np.array(list(self._history.items())),
            sides=(),
            work=0,
        )

    def queries_left(self) -> int:
        """A rough estimate, from a trial run on labels that are drawn by their chances."""
        cap = self.method.max_rounds
        if self.done or (self.waiting and len(self.rounds) == cap):
            return self.waiting
        rng = stream(self._seed)
        chances = self.chances()[~self.proved]
        prior = rng.permutation(chances)[:TRIAL_ITEMS]
        drawn = (prior.cumsum(axis=1)[:, :-1] < rng.random((len(prior), 1))).sum(axis=1)
        rounds = cap and max(1, cap - len(self.rounds) + bool(self.waiting))
        trial = recover(
            prior,
            Oracle.simulated(drawn, self.kind, range(len(self.classes))),
            Guided(prior=prior, max_pool=self.method.max_pool, max_rounds=rounds),
            seed=rng,
        )
        return max(self.waiting, round(trial.queries * len(chances) / len(prior)))

    def _coded(self, known: Mapping[int, Any] | Iterable[Any] | None) -> Ints:
        """The code of each row's known label, or UNKNOWN."""
        n = self._task.n
        blank = 0 if len(self.classes) == 1 else UNKNOWN
        if known is None:
            return np.full(n, blank)
        from pandas import isna

        index = index_of(self._task.features)
        if isinstance(known, Mapping):
            by_position = dict(zip(_positions(list(known), n, index), known.values(), strict=True))
            known = [by_position.get(row) for row in range(n)]
        require_same_index("known", index_of(known), self._task.features)
        labels = as_vector(known).astype(object)
        if len(labels) != n:
            raise InputError(f"X has {n:,} rows, but known has {len(labels):,}")
        missing = isna(labels)
        labels[missing] = self.classes[:1].astype(object)
        return np.where(missing, blank, codes_of(labels, self.classes).astype(int))


def _positions(keys: list[Any], n: int, index: Any) -> list[Any]:
    """The rows that the keys of `known` name: by position, or by the index of X."""
    strays = [key for key in keys if key not in range(n)]
    named = [] if index is None else [key for key in keys if key in index]
    if not strays:
        if moved := [key for key in named if index[int(key)] != key]:
            raise InputError(
                f"the key {moved[0]!r} of known is one row by position, and another by the index "
                "of X; use known=pd.Series(known).reindex(X.index), or X.reset_index(drop=True)"
            )
        return keys
    if index is None:
        raise InputError(f"known names the row {strays[0]!r}; rows run from 0 to {n - 1}")
    rows = [index.get_loc(key) if key in index else None for key in keys]
    for key, row in zip(keys, rows, strict=True):
        if not isinstance(row, int | np.integer):
            raise InputError(f"known names the row {key!r}, which is not once in the index of X")
    return rows
