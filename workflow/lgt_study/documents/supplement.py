"""The supplement as a PDF and as a Markdown gallery, from one set of contents."""

import csv
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import typst

from lgt_study.documents.markup import markdown, markdown_table
from lgt_study.documents.setup import PAPER, SETUP, versions

Contents = dict[str, Any]


def contents(seed: int, figures: list[dict[str, Any]], claims_csv: str) -> Contents:
    numbers = {figure["name"]: f"S{i}" for i, figure in enumerate(figures, 1)}
    with Path(claims_csv).open(encoding="utf-8", newline="") as file:
        claims = [row | {"number": numbers.get(row["figure"], "")} for row in csv.DictReader(file)]
    verdicts = Counter(row["verdict"] for row in claims)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    used = ", ".join(f"{name} {version}" for name, version in versions().items())

    def source(figure: dict[str, Any]) -> str:
        scenarios = ", ".join(f"{name} ({numbers[name]})" for name in figure["scenarios"])
        return f"Set-up: {scenarios}." if scenarios else ""

    return {
        "paper": PAPER,
        "title": f"Supplement to “{PAPER}”",
        "setup": SETUP | {"Seed and versions": f"The seed is {seed}. Made with {used}."},
        # A config that tests no claim has no ledger to show.
        "claims": claims if set(verdicts) != {"not run"} else [],
        "tally": f"The paper's statements make {len(claims)} rows: {tally}.",
        "figures": [
            figure | {"number": numbers[figure["name"]], "source": source(figure)}
            for figure in figures
        ],
    }


def typeset(document: Contents, figure_files: list[str]) -> bytes:
    """The PDF. All text reaches Typst as data, so none of it is read as markup."""
    return typst.compile(  # type: ignore[type-var]
        Path(__file__).with_suffix(".typ").read_bytes(),
        root=".",
        ignore_system_fonts=True,
        sys_inputs={"contents": json.dumps(document | {"files": list(figure_files)})},
    )


def _maths(text: str) -> str:
    """Markdown, with x^(…) raised and x_i lowered."""
    text = re.sub(r"\^(?:\(((?:[^()]|\([^()]*\))*)\)|(\w))", r"<sup>\1\2</sup>", markdown(text))
    return text.replace(r"\_i ", "<sub>i</sub> ")


def gallery(document: Contents) -> str:
    blocks = [
        f"# {document['title']}",
        "The workflow writes this folder. The same text is typeset in "
        "[supplement.pdf](supplement.pdf), and [numbers.tex](numbers.tex) has numbers to quote.",
        "## Set-up",
        *(f"**{topic}.** {_maths(text)}" for topic, text in document["setup"].items()),
    ]
    if document["claims"]:
        texts = ["printed", "corrected", "criterion", "measured"]
        rows = [
            [
                row["claim"],
                *(_maths(row[column]) for column in texts),
                f"**{row['verdict']}**",
                f"[{row['number']}]({row['figure']}.png)" if row["number"] else "",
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
            f"![{title}]({name}.png)",
            f"{caption} {markdown(figure['source'])} ([PDF]({name}.pdf), [numbers]({name}.csv))",
        ]
    return "\n\n".join(blocks) + "\n"
