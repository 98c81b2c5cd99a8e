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
    "flips": "random flips",
    "boundary": "flips at the boundary",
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
            panels.append(Panel(title.removeprefix("random "), AXES[x], QUERIES, curves))
    return Chart(panels, columns=3, same_y=True)


FIGURE = Figure(
    "The agnostic case",
    "Top: queries against n when a share ε₀ of the labels is flipped at random. The cost bends "
    "towards the line n H(ε₀), the floor for yes/no answers, which counts may pass. Vertical lines "
    "mark the crossover ε₀^(−3) of Theorem 4 and its correction, where they are in range. The "
    "agnostic schedule is told ε₀; the geometric one is not. When ε₀ ln n nears 1, the program "
    "gives up learning although it still pays, and the geometric schedule wins. Bottom: queries "
    "against ε₀ for three kinds of noise. The floor binds only for random flips: the other two "
    "kinds have structure, which Algorithm 1 does little to exploit.",
    chart,
)
