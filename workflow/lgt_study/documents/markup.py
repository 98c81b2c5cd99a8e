"""Text that stays text in each markup language."""

import re
import unicodedata
import warnings

MATHS = re.compile(r"(?<!\\)\$(?:\\.|[^$\\])+\$")  # a formula, where the style asks for maths

_LETTERS = r"ß\ss æ\ae Æ\AE œ\oe Œ\OE ø\o Ø\O ł\l Ł\L ı\i"
_TEXT = {
    **{char: "\\" + char for char in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"},
    **{"[": "{[}", "*": "{*}", "\xa0": "~", "–": "--", "—": "---", "…": r"\dots{}"},
    **{"“": "``", "”": "''", "‘": "`", "’": "'", "Å": r"\AA{}", "å": r"\aa{}"},
}
_TEXT |= {entry[0]: entry[1:] + "{}" for entry in _LETTERS.split()}
_SYMBOLS = (
    r"ℓ\ell ≤\le ≥\ge ≠\ne ≈\approx ∼\sim ±\pm ×\times ·\cdot ÷\div −- ∞\infty →\to ←\gets "
    r"∈\in ∝\propto √\surd ∑\sum ∂\partial ∇\nabla ≪\ll ≫\gg °^\circ ′' µ\mu ε\varepsilon "
    r"ϵ\epsilon φ\varphi ϕ\phi λ\lambda Λ\Lambda ς\varsigma οo"
)
_MATHS = {entry[0]: entry[1:] for entry in _SYMBOLS.split()}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def _character(char: str) -> str:
    """LaTeX for a character, with no package."""
    if char.isascii() or char in _TEXT:
        return _TEXT.get(char, char)
    letter, *accents = list(unicodedata.normalize("NFD", char))
    script = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(char).partition(" ")[0])
    if char in _MATHS:
        return rf"\ensuremath{{{_MATHS[char]}}}"
    plain = unicodedata.normalize("NFKC", char)
    if script and (plain.isascii() or plain in _MATHS):
        return rf"\ensuremath{{{{}}{script}{{{_MATHS.get(plain, plain)}}}}}"
    if "α" <= char <= "ω" or char in "ΓΔΘΞΠΣΥΦΨΩ":
        word = unicodedata.name(char).split()[-1]
        return rf"\ensuremath{{\{word.lower() if char.islower() else word.title()}}}"
    if letter.isascii() and letter.isalpha() and {*accents} <= _ACCENTS.keys():
        for accent in accents:
            letter = rf"\{_ACCENTS[accent]}{{{letter}}}"
        return letter
    warnings.warn(
        f"pdfLaTeX prints {char} as [U+{ord(char):04X}]; XeLaTeX can set it", stacklevel=1
    )
    return rf"\ifdefined\Umathchar {char}\else{{[}}U+{ord(char):04X}]\fi{{}}"


def tex(text: str, maths: bool = False) -> str:
    """With `maths`, a formula between dollar signs passes as it is."""
    pieces = re.split(f"({MATHS.pattern})", text) if maths else [text]
    for i in range(0, len(pieces), 2):
        plain = pieces[i].replace(r"\$", "$") if maths else pieces[i]
        escaped = map(_character, unicodedata.normalize("NFC", plain))
        # Two hyphens would make a dash.
        pieces[i] = "".join("{-}" if piece == "-" and "--" in plain else piece for piece in escaped)
    return "".join(pieces)


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#$|~&])", r"\\\1", text)


def markdown_table(rows: list[list[str]]) -> str:
    """A table whose first row is its header. The cells are Markdown already."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def rst(text: str) -> str:
    return re.sub(r"([\\`*_|:])", r"\\\1", text)
