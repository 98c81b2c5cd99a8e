"""The set-up, in words: what every reader is told, each scenario, and the versions used."""

from typing import Any

from lgt_study.datasets.tables import PublicTable
from lgt_study.digests import versions
from lgt_study.plugins import leaves
from lgt_study.realdata import PUBLIC

# Those that a reader would ask about. digests.json has the others.
NAMED = ("Python", "lgt", "numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "snakemake")

SETUP = {
    "The task": "Each of n items has known features and a hidden label. A method must recover "
    "every label by asking about pools of items. Every query is counted, those for training "
    "labels too, and only the oracle sees the labels. Answers are free of error.",
    "Oracles": "OR asks whether any item of the pool is positive: the classical group test. Verify "
    "asks whether every item has a given label. Histogram returns the count of each label, and "
    "parity says whether the number of positives is odd.",
    "Notation": "d is the VC dimension of the hypothesis class, dim the number of features, and N "
    "the number of labellings that the class has of the n items. ℓ is the number of hypotheses "
    "that Algorithm 1 learns, ε₀ the error of the best hypothesis, m the number of non-adaptive "
    "queries, and H the binary entropy in bits. The programs use C = 1 and δ = 0.05.",
    "Data": "Features are uniform on the unit cube, or standard normal for halfspaces, unless a "
    "scenario says otherwise. Each trial draws new items and a new concept, cut to give 30% "
    "positives unless another share is stated. "
    "Noise is a random flip of each label, flips confined to a band at the boundary, or a second "
    "positive region that lies outside the class. A table's rows are shuffled for each trial, and "
    "its source is credited under its scenario. All methods and oracles meet the same data.",
    "Methods": "Algorithms 1 to 3 are the paper's. Guided chooses each pool from a model's "
    "chances, and OneRound decodes one round of counts in polynomial time; both go beyond the "
    "paper. A method is certified if the answers alone prove every label, as they do for "
    "Algorithm 1, Guided and the searches that learn nothing. Algorithms 2 and 3 rest on their "
    "class. Under each figure stands what its methods are told, apart from the answers.",
    "Uncertainty": "Points are means over trials, and bars are 95% intervals: Student's for means, "
    "and Clopper and Pearson's for shares. Many bars are shorter than their markers. No failed "
    "trial is dropped. Each figure's numbers are in the CSV file of its name.",
    "Verdicts": "Code computes each verdict from the result tables, by the criterion beside it. A "
    "row with a correction judges the corrected statement; a row without judges the printed one. "
    "A finite experiment cannot prove an asymptotic claim: supported means that it passed a test "
    "that it could have failed. Fig. names the related figure; counterexamples and exhaustive "
    "searches are given in the row alone.",
}


def setup(config: Any) -> dict[str, str]:
    """The paragraphs that bear on a config."""
    cells = [cell for scenario in config.scenarios.values() for *_, cell in scenario.in_order()]
    applies = {
        "Notation": config.has_ledger,
        "Data": any(cell.data.family == "concept" for cell in cells),
        "Methods": config.has_ledger,
        "Verdicts": config.has_ledger,
    }
    used = ", ".join(f"{name} {versions()[name]}" for name in NAMED)
    paragraphs = {topic: text for topic, text in SETUP.items() if applies.get(topic, cells)}
    return paragraphs | {"Seed and versions": f"The seed is {config.seed}. Made with {used}."}


def _word(value: Any) -> str:
    return f"[{', '.join(map(str, value))}]" if isinstance(value, tuple | list) else str(value)


def _settings(points: list[dict[str, Any]]) -> str:
    """A sweep's points as the config gives them. Those with other keys are another sweep."""
    sweeps: dict[tuple[Any, ...], dict[str, dict[str, None]]] = {}
    for point in map(dict, map(leaves, points)):
        sweep = sweeps.setdefault((*point, point.get("algorithm")), {key: {} for key in point})
        for key, value in point.items():
            sweep[key][_word(value)] = None
    return " / ".join(
        "; ".join(f"{key} {', '.join(values)}" for key, values in sweep.items())
        for sweep in sweeps.values()
    )


def _typed(entry: Any) -> dict[str, Any]:
    return entry.model_dump(exclude_unset=True, exclude={"seconds_per_run"})


def describe(scenario: Any) -> str:
    """A scenario's caption."""
    data = _settings([data.model_dump(exclude_unset=True) for data in scenario.data])
    oracles = dict.fromkeys(cell.oracle for *_, cell in scenario.in_order())
    ns = sorted({n for _, n in scenario.sets()})
    sizes = "; ".join(f"{scenario.trials_at(n):,} at n = {n:,}" for n in ns)
    public = dict.fromkeys(data.public for data in scenario.data if isinstance(data, PublicTable))
    credits = "".join(f" Source of {name}: {PUBLIC[name].credit}." for name in public)
    methods = [
        f"“{name}” ({_settings([_typed(variant) for variant in variants])})"
        for name, variants in scenario.methods.items()
    ]
    return (
        f"Data: {data}. Oracle: {', '.join(oracles)}. Trials: {sizes}. "
        f"Methods: {', '.join(methods)}.{credits}"
    )
