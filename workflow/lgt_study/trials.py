"""The loop that runs methods on data sets. Each set is drawn once, and every method meets it."""

from collections.abc import Iterator
from itertools import groupby

from pydantic import TypeAdapter

from lgt_study.algorithms import parse
from lgt_study.algorithms.base import Cell, Row
from lgt_study.datasets import Source


def run(
    scenario: str, entries: list[Row], datasets: list[Row], schedules: dict[str, Row]
) -> Iterator[tuple[Row, list[Row]]]:
    """A row for each trial of each cell, with the rows of its stages."""
    for position, group in groupby(entries, lambda entry: entry["set"]):
        dataset = datasets[position]
        data, n = TypeAdapter(Source).validate_python(dataset["data"]), dataset["n"]
        cells = []
        for entry in group:
            method = parse(entry["options"])
            cell = Cell(data, n, entry["oracle"], schedules.get(str(entry["cell"]), {}))
            named = {key: entry[key] for key in ("cell", "method", "swept")}
            columns = {"scenario": scenario, **named, **data.columns(n), "n": n}
            cells.append((method, cell, columns | method.columns(cell)))

        for trial, seed in enumerate(dataset["seeds"]):
            sample = data.sample(n, seed)
            for method, cell, columns in cells:
                try:
                    outcome = dict(vars(method.trial(cell, sample)))
                except Exception as error:
                    error.add_note(f"in trial {trial} (data seed {seed}) of {columns}")
                    raise
                key = {"cell": columns["cell"], "trial": trial}
                stages = [key | stage for stage in outcome.pop("stages")]
                yield columns | key | outcome, stages
        print(f"{dataset['data']}, n = {n}: done")
