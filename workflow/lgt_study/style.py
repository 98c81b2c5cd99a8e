"""The one style of all figures."""

from typing import Any

WIDTH = 6.3  # inches: the text column of the paper and of the supplement
PANEL_HEIGHT = {1: 2.9, 2: 2.3, 3: 1.95}  # by the number of panels in a row
PNG_DPI = 140

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers differ as well.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7A5C00")
NEUTRALS = {"black": "#000000", "grey": "#808080"}
MARKERS = ("o", "s", "^", "D", "v", "P", "<", ">", "x")
NOTE: dict[str, Any] = {"size": 6.5, "color": "#444444", "ha": "center", "va": "bottom"}

RC: dict[Any, Any] = {
    "font.family": "DejaVu Sans",  # comes with matplotlib, so it is the same everywhere
    "font.size": 8,
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E8E8E8",
    "grid.linewidth": 0.5,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.2,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "legend.columnspacing": 1.4,
    "legend.labelspacing": 0.3,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}
