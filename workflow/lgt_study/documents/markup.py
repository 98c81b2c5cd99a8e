"""Text that stays text in each markup language."""

import re

_TEX = {
    **{char: "\\" + char for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "ℓ": r"\ensuremath{\ell}",
    "ε": r"\ensuremath{\varepsilon}",
    "₀": r"\ensuremath{_0}",
    "₂": r"\ensuremath{_2}",
    "α": r"\ensuremath{\alpha}",
    "≤": r"\ensuremath{\le}",
    "±": r"\ensuremath{\pm}",
    "⁻": r"\ensuremath{^-}",
    **{char: rf"\ensuremath{{^{digit}}}" for digit, char in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}


def tex(text: str) -> str:
    return text.translate(str.maketrans(_TEX)).replace("--", "-{}-")


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#$|~&])", r"\\\1", text)


def markdown_table(rows: list[list[str]]) -> str:
    """A table whose first row is its header. The cells are Markdown already."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def rst(text: str) -> str:
    return re.sub(r"([\\`*_|:])", r"\\\1", text)
