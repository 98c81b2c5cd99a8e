"""The supplement as a PDF and as a Markdown gallery, from one set of contents."""

import json
import re
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import typst

from lgt_study.documents.markup import markdown, markdown_table

Contents = dict[str, Any]

PAPER = "Learning-based Group Testing and Histogram Query"


def contents(spec: Contents, claims: list[dict[str, str]]) -> Contents:
    figures = spec["figures"]
    numbers = {figure["name"]: f"S{i}" for i, figure in enumerate(figures, 1)}
    verdicts = Counter(row["verdict"] for row in claims)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())

    def source(figure: dict[str, Any]) -> str:
        scenarios = [name for name in figure["scenarios"] if name != figure["name"]]
        return f"Set-up: {', '.join(scenarios)}." if scenarios else ""

    usual = f"Supplement to “{PAPER}”" if spec["ledger"] else "Supplementary figures"
    return spec | {
        "title": spec["title"] or usual,
        "claims": [row | {"number": numbers.get(row["figure"], "")} for row in claims],
        "tally": f"The statements of “{PAPER}” make {len(claims)} rows: {tally}.",
        "figures": [f | {"number": numbers[f["name"]], "source": source(f)} for f in figures],
    }


def typeset(document: Contents, figure_files: list[str]) -> bytes:
    """The PDF. All text reaches Typst as data, so none of it is read as markup."""
    files = [Path(file).resolve() for file in figure_files]
    # Matplotlib's fonts, found without its slow import, stand in for the glyphs that Typst lacks.
    fonts = Path(find_spec("matplotlib").origin).with_name("mpl-data") / "fonts/ttf"  # type: ignore[union-attr, arg-type]
    return typst.compile(  # type: ignore[type-var]
        Path(__file__).with_suffix(".typ").read_bytes(),
        root=files[0].parent,
        ignore_system_fonts=True,
        font_paths=[fonts / "DejaVuSerif.ttf", fonts / "DejaVuSans.ttf", *document["fonts"]],
        sys_inputs={"contents": json.dumps(document | {"files": [f.name for f in files]})},
    )


def _maths(text: str) -> str:
    """Markdown, with x^(…) raised and x_i lowered."""
    text = re.sub(r"\^(?:\(((?:[^()]|\([^()]*\))*)\)|(\w))", r"<sup>\1\2</sup>", markdown(text))
    return text.replace(r"\_i ", "<sub>i</sub> ")


def gallery(document: Contents) -> str:
    blocks = [
        f"# {markdown(document['title'])}",
        "The workflow writes this folder. The same text is typeset in "
        "[supplement.pdf](supplement.pdf), and [numbers.tex](numbers.tex) has numbers to quote.",
        "## Set-up",
        *(f"**{topic}.** {_maths(text)}" for topic, text in document["setup"]),
    ]
    shown = next((kind for kind in ("png", "svg") if kind in document["formats"]), None)
    if document["claims"]:
        texts = ["printed", "corrected", "criterion", "measured"]
        rows = [
            [
                row["claim"],
                *(_maths(row[column]) for column in texts),
                f"**{row['verdict']}**",
                f"[{row['number']}]({row['figure']}.{shown or 'pdf'})" if row["number"] else "",
            ]
            for row in document["claims"]
        ]
        table = markdown_table([["claim", *texts, "verdict", "figure"], *rows])
        blocks += ["## Claims", f"{document['tally']} See also [claims.csv](claims.csv).", table]
    for figure in document["figures"]:
        if (heading := f"## {figure['section']}") not in blocks:
            blocks.append(heading)
        name, title = figure["name"], markdown(figure["title"])
        caption = (_maths if figure["section"] == "Figures" else markdown)(figure["caption"])
        blocks += [
            f"### {figure['number']}. {title}",
            *[f"![{title}]({name}.{shown})"] * bool(shown),
            f"{caption} {markdown(figure['source'])} ([PDF]({name}.pdf), [numbers]({name}.csv))",
        ]
    blocks += ["## Scenarios of the figures"] * bool(document["undrawn"])
    blocks += [f"**{markdown(name)}.** {markdown(text)}" for name, text in document["undrawn"]]
    return "\n\n".join(blocks) + "\n"
