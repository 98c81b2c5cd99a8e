"""The loop that runs methods on data sets. Each set is drawn once, and every method meets it."""

from collections.abc import Iterator
from itertools import groupby

from lgt_study import algorithms, datasets
from lgt_study.algorithms.base import Cell, Row


def run(
    scenario: str, entries: list[Row], sets: list[Row], schedules: dict[str, Row]
) -> Iterator[dict[str, list[Row]]]:
    """For each trial of each cell, the rows that it adds to each table."""
    for position, group in groupby(entries, lambda entry: entry["set"]):
        dataset = sets[position]
        data, n = datasets.parse(dataset["data"]), dataset["n"]
        cells = []
        for entry in group:
            method = algorithms.parse(entry["options"])
            cell = Cell(data, n, entry["oracle"], schedules.get(str(entry["cell"]), {}))
            named = {key: entry[key] for key in ("cell", "method", "swept")}
            named["method"] += " (uncertified)" * method.uncertified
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
                details = {t: [key | row for row in outcome.pop(t)] for t in ("stages", "progress")}
                yield details | {"trials": [columns | key | outcome]}
        print(f"{dataset['data']}, n = {n}: done")
