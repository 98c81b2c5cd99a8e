from lgt import bounds
from lgt_study.charts import Chart, Curve, Look, Panel
from lgt_study.figures.base import (
    AXES,
    LIMIT,
    QUERIES,
    Figure,
    Frame,
    Looks,
    Tables,
    computed,
    costs,
    facets,
    is_swept,
    phrase,
)

KINDS = {
    "flips": "flips",
    "boundary": "at the boundary",
    "outside": "outside the class",
}


def _crossovers(rows: Frame) -> list[Curve]:
    noise, ell = rows["noise"].iloc[0], rows.loc[rows["sizes"] == "agnostic", "ell_used"].max()
    marks = [
        (
            "crossover, as printed",
            bounds.PRINTED_CROSSOVER_POWER,
            Look("grey", None, "dotted", "vertical"),
        ),
        (
            "crossover, corrected",
            bounds.derived_crossover_power(ell),
            Look("grey", None, "solid", "vertical"),
        ),
    ]
    return [
        Curve(label, look, [noise**-power])
        for label, power, look in marks
        if rows["n"].min() / 2 <= noise**-power <= rows["n"].max() * 2
    ]


def chart(tables: Tables) -> Chart:
    looks, panels = Looks(), []
    noisy = tables["summary"].query("noise > 0 and oracle != 'parity'")
    noisy = noisy.assign(floor=noisy["n"] * bounds.entropy(noisy["noise"]))
    for _, scenario in noisy.groupby("scenario", sort=False):
        x = "n" if is_swept(scenario, "n") else "noise"
        for _, rows in facets(scenario, x, "oracle"):
            curves = [*costs(rows, x, looks), computed("n H(ε₀)", LIMIT, rows, x, "floor")]
            title = KINDS[rows["noise_kind"].iloc[0]]
            if x == "n":
                title = f"{title}, {phrase('noise', rows['noise'].iloc[0])}"
                curves += _crossovers(rows) if "sizes" in rows else []
            else:
                title = f"{title}, {phrase('n', rows['n'].max())}"
            panels.append(Panel(title, AXES[x], QUERIES, curves))
    return Chart(panels, columns=3)


FIGURE = Figure(
    "The agnostic case",
    "Algorithm 1 with ℓ = 2. Top: a share ε₀ of the labels is flipped at random, and the cost "
    "bends towards n H(ε₀), the floor for yes/no answers. Vertical lines mark Theorem 4's "
    "crossover ε₀^(−3) and its correction, where they are in range. The agnostic schedule is told "
    "ε₀, yet it loses to the geometric one, which is not: the program expects slow learning, so "
    "its first segment is large, and it gives up learning once ε₀ ln n nears 1. Bottom: three "
    "kinds of noise cost about the same, since Algorithm 1 pays for a mistake wherever it lies. "
    "The floor binds only for random flips.",
    chart,
)
