"""numbers.tex: named values and tables, and every plotted number by a key."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lgt_study.documents.markup import tex

Grid = list[list[str]]  # a header, then rows

# Several files may share a document. A name that they define differently fails where it is used.
PREAMBLE = r"""\providecommand{\lgtFail}[1]{\PackageError{lgt}{#1}{See numbers.tex.}\textbf{??}}
\providecommand{\lgtDefine}[2]{\def\lgtNew{#2}%
  \ifcsname#1\endcsname\expandafter\ifx\csname#1\endcsname\lgtNew\else
    \def\lgtNew{\lgtFail{two files define #1; give one of their configs a prefix}}\fi\fi
  \expandafter\let\csname#1\endcsname\lgtNew}
\providecommand{\lgtUse}[2]{\ifcsname#1:\detokenize{#2}\endcsname
  \csname#1:\detokenize{#2}\expandafter\endcsname\else\lgtFail{#1 has no `\detokenize{#2}'}\fi}
\providecommand{\lgtPoint}[5]{\lgtDefine{#1Number:\detokenize{#2}}{#3}%
  \lgtDefine{#1Low:\detokenize{#2}}{#4}\lgtDefine{#1High:\detokenize{#2}}{#5}}"""


class Tabular(NamedTuple):
    grid: Grid
    texts: int = 1  # the first columns, which are words; the others are numbers


def _body(value: str | Tabular, maths: bool) -> str:
    if isinstance(value, str):
        return tex(value, maths)
    header, *rows = (" & ".join(tex(c, maths) for c in row) + r" \\" for row in value.grid)
    columns = "l" * value.texts + "r" * (len(value.grid[0]) - value.texts)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
    return "%\n" + "\n".join([*lines, r"\end{tabular}"])


def _slug(words: str) -> str:
    """Lower-case letters, digits and dots, between hyphens: "ℓ = 2" is l-2, and 10⁴ is 1e4."""
    words = re.sub(r"10(?=[⁻⁰¹²³⁴-⁹])", "1e", re.sub(r"^\([a-z]\) |(?<=\d),(?=\d{3})", "", words))
    words = re.sub("[α-ω]", lambda greek: tex(greek[0]).removeprefix(r"\ensuremath"), words)
    return "-".join(re.findall(r"[a-z0-9.]+", unicodedata.normalize("NFKD", words).lower()))


def _shown(number: str) -> str:
    value = float(number)
    if abs(value) >= 100 or value == round(value):
        return tex(f"{value:,.0f}".replace("-", "−"))
    # Three digits, written out.
    return tex(f"{value:.{2 - int(f'{value:e}'.partition('e')[2])}f}".replace("-", "−"))


def points(figure: str, rows: list[dict[str, str]]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each point of a figure, by the key FIGURE/PANEL/SERIES/X. A lone panel has no name."""
    rows = [row for row in rows if row.get("x")]
    several, seen = len({row["panel"] for row in rows}) > 1, Counter[str]()
    for row in rows:
        x = _slug(row["category"]) if row.get("category") else f"{float(row['x']):.12g}"
        names = [row["panel"]] * several + [row["series"]]
        placed = row["y"] and not row.get("bare")
        key = "/".join([figure, *map(_slug, names), *[x] * bool(placed)])
        seen[key] += 1
        yield key + f"/{seen[key]}" * (seen[key] > 1), row


def numbers_tex(
    prefix: str,
    macros: Mapping[str, str | Tabular],
    scenarios: Mapping[str, Tabular],
    plotted: Mapping[str, list[dict[str, str]]],
    maths: bool,
) -> str:
    lines = [
        r"% Written by the workflow. \input it in the preamble; it needs no package.",
        rf"% \{prefix}ScenarioTable{{NAME}} gives a scenario's means at its largest n.",
        rf"% \{prefix}Number{{KEY}} gives a plotted number; the keys are at the end of this file.",
        rf"% \{prefix}Low and \{prefix}High give the ends of its interval.",
        PREAMBLE,
        *(
            rf"\providecommand{{\{prefix}{name}}}{{\lgtUse{{{prefix}{name}}}}}"
            for name in ("ScenarioTable", "Number", "Low", "High")
        ),
    ]
    tables = {rf"ScenarioTable:\detokenize{{{name}}}": table for name, table in scenarios.items()}
    for name, value in {**macros, **tables}.items():
        lines.append(rf"\lgtDefine{{{prefix}{name}}}{{{_body(value, maths)}}}")
    for figure, rows in plotted.items():
        for key, row in points(figure, rows):
            value = row["y"] or row["x"]  # a vertical line has only an x
            y, low, high = (_shown(number or value) for number in (value, row["low"], row["high"]))
            lines.append(rf"\lgtPoint{{{prefix}}}{{{key}}}{{{y}}}{{{low}}}{{{high}}}")
    return "\n".join(lines) + "\n"
