"""What the figures that compare all methods share."""

from collections.abc import Iterator
from dataclasses import dataclass

from lgt import bounds
from lgt_study.charts import Look
from lgt_study.figures.base import Frame, Looks, split, varying

ANSWERS = {"verify": "yes/no answers", "or": "OR tests", "histogram": "counts", "parity": "parity"}
# An algorithm has one colour and marker in all these figures. Open markers are uncertified.
LOOKS = {
    "guided": Look(0, 0, front=True),
    "adplgt": Look(1, 1),
    "one_round": Look(2, 2, "dotted", "rings"),
    "uncertainty": Look(3, 3, "dotted", "rings"),
    "splitting": Look(4, 4),
    "detecting": Look(4, 4),
    "halving": Look(6, 5),
    "dorfman": Look(6, 5),
    "individual": Look("grey", 6),
}


@dataclass
class MethodLooks(Looks):
    """Gives each method its algorithm's look, or a variant of it if that is taken."""

    def of(self, rows: Frame) -> Look:
        label, algorithm = rows.iloc[0][["method", "algorithm"]]
        look = LOOKS.get(algorithm, Look("black", 7))
        if look in self.given.values():
            look = Look(5 if algorithm == "guided" else look.colour, 6 + len(self.given), "dashdot")
        return self.given.setdefault(label, look)


def concepts(summary: Frame) -> str:
    return "; ".join(title for title, _ in split(summary, ["concept", "dim", "k"]))


def by_method(rows: Frame) -> Iterator[tuple[str, Frame]]:
    return iter(rows.groupby("method", sort=False))


def at_best(summary: Frame) -> Frame:
    """In each condition, each method's variant with the fewest failures, and then queries."""
    rows = summary.dropna(subset="queries").sort_values(["decoded", "queries"], ascending=[0, 1])
    return rows.drop_duplicates(["method", *varying(summary)]).sort_index().assign(swept=None)


def with_limit(summary: Frame) -> Frame:
    """The queries that it takes to carry the labels' information, as `limit`.

    That is n H(ε₀) bits under random flips, and otherwise log₂ N.
    """
    flips = summary["n"] * bounds.entropy(summary["noise"]) * (summary["noise_kind"] == "flips")
    bits = flips.where(flips > 0, summary["log2_N"])
    cells = zip(summary["n"], bits, summary["oracle"], strict=True)
    return summary.assign(limit=[bounds.converse(*cell) for cell in cells])


def settings(summary: Frame) -> Iterator[tuple[str, Frame]]:
    """The rows of each oracle and kind of data, at every n, with a title in plain words."""
    others = varying(summary, "n", "noise", "oracle")
    for oracle, asked in summary.groupby("oracle", sort=False):
        for noise, noisy in asked.groupby("noise"):
            for words, rows in split(noisy, others):
                flips = rows["noise_kind"].iloc[0] == "flips"
                labels = (
                    f"{100 * noise:g}% {'flipped' if flips else 'noise'}" if noise else "no noise"
                )
                yield ", ".join(filter(None, [labels, ANSWERS[oracle], words])), rows
