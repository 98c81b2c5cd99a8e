from dataclasses import replace

from lgt_study.charts import Axis, Chart, Curve, Look, Panel
from lgt_study.figures.base import (
    LIMIT,
    QUERIES,
    Figure,
    Tables,
    at_largest,
    facets,
    failures,
    measured,
)
from lgt_study.figures.methods import MethodLooks, at_best, by_method

ORACLES = {"verify": "verify", "or": "OR", "histogram": "counts", "parity": "parity"}


def chart(tables: Tables) -> Chart:
    summary, looks, panels = at_best(tables["summary"]), MethodLooks(), []
    methods = list(summary["method"].unique())
    for title, rows in facets(summary, "oracle", "n"):
        rows = at_largest(rows, "n")
        oracles = [oracle for oracle in ORACLES if oracle in set(rows["oracle"])]
        aside = (rows["method"].map(methods.index) - (len(methods) - 1) / 2) * 0.66 / len(methods)
        rows = rows.assign(place=rows["oracle"].map(oracles.index) + aside)
        curves = [
            measured(label, replace(looks.of(part), line="none", front=True), part, "place")
            for label, part in by_method(rows)
        ]
        first, ends = rows.iloc[0], [-0.45, len(oracles) - 0.55]
        curves += [
            Curve("label entropy, in bits", LIMIT, ends, [first["label_entropy"]] * 2),
            Curve("rows n", Look("grey", None, "dotted"), ends, [first["n"]] * 2),
            failures(rows, "place"),
        ]
        axis = Axis("oracle", "linear", [ORACLES[oracle] for oracle in oracles])
        title += f", {first['classes']} classes" * int(first["classes"] > 2)
        panels.append(Panel(title, axis, QUERIES, curves))
    return Chart(panels, columns=3)


FIGURE = Figure(
    "Real tables",
    "Queries to recover every label of a table, whose rows each trial shuffles anew. Guided runs "
    "with its defaults on all of them. Algorithm 1 has the classifier and ℓ that measured best on "
    "each table, on other seeds, and detecting matrices for counts. The label entropy is the "
    "floor for yes/no answers if the features are ignored; counts can pass it without them. The "
    "saving is as large as the features are telling: it is great on shuttle and digits, modest on "
    "crashes and diamonds, and gone in the control, where the features are shuffled against the "
    "labels. With counts, Algorithm 1 gains nothing on crashes and loses on diamonds. Under OR "
    "each positive costs a test, and there are two classes only.",
    chart,
    shows=["table"],
)
