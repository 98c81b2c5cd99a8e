"""How figures look: the config's `style`, and a scenario's `figure`."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from lgt_study.spec import Spec, between, listed, one_of

PNG_DPI = 140
# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers differ as well.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7A5C00")
NEUTRALS = {"black": "#000000", "grey": "#808080"}
MARKERS = ("o", "s", "^", "D", "v", "P", "<", ">", "x")
# These come with Matplotlib, so they are the same everywhere. STIX matches Times.
FONTS = {"sans": "DejaVu Sans", "sans-serif": "DejaVu Sans", "serif": "STIXGeneral"}

# Inches across a column, and with "-wide" across two. All of these venues set text in a serif.
VENUES = {
    **{"ieee": 3.5, "ieee-wide": 7.16, "aaai": 3.3, "aaai-wide": 6.975},
    **dict.fromkeys(("icml", "aistats", "uai"), 3.25),
    **{f"{name}-wide": 6.75 for name in ("icml", "aistats", "uai")},
    **{"neurips": 5.5, "iclr": 5.5, "jmlr": 6.0, "colt": 6.0, "tmlr": 6.5},
}


def _font(name: str) -> str:
    if name not in FONTS:
        from matplotlib.font_manager import get_font_names

        return one_of("font", [*FONTS, *sorted(get_font_names())]).func(name)  # type: ignore[call-arg]
    return name


def _colours(given: Any) -> Any:
    """A seaborn palette as its list of colours. A list, or a mapping from names, is checked."""
    from matplotlib.colors import is_color_like

    if isinstance(given, str) and not is_color_like(given):
        from seaborn import color_palette  # only here: its import takes longer than a figure

        return list(color_palette(given).as_hex())
    given = given if isinstance(given, dict) else listed(given)
    for colour in given.values() if isinstance(given, dict) else given:
        if not (isinstance(colour, str) and is_color_like(colour)):
            raise ValueError(f'{colour!r} is no colour; write a name, or "#0072B2" in quotes')
    return given


class Common(Spec):
    """What `style` sets for all figures, and `figure` for one."""

    width: Annotated[float, between(2, 20.0)] = 6.3  # inches; this is the supplement's text
    height: Annotated[float, between(1, 20.0)] | None = None  # of a row of panels
    venue: Annotated[str, BeforeValidator(lambda v: str(v).lower()), one_of("venue", VENUES)] = ""
    font: Annotated[str, AfterValidator(_font)] = "sans"
    font_size: Annotated[float, between(4, 24.0)] = 8  # points; the smallest text is 7/8 of it
    math: bool = False
    footer: bool = True
    colours: Annotated[Any, AfterValidator(_colours)] = COLOURS

    @model_validator(mode="before")
    @classmethod
    def _from_venue(cls, raw: Any) -> Any:
        width = isinstance(raw, dict) and VENUES.get(str(raw.get("venue")).lower())
        return {"width": width, "font": "serif"} | raw if width else raw


class Style(Common):
    formats: Annotated[list[Literal["pdf", "png", "svg", "pgf"]], BeforeValidator(listed)] = Field(
        default=["pdf", "png"]
    )

    @property
    def files(self) -> list[str]:
        """A figure's file types. The supplement needs the PDF."""
        return list(dict.fromkeys(["pdf", *self.formats, "csv"]))

    def font_files(self) -> list[str]:
        """Those of a font of the user's own."""
        if self.font in FONTS:
            return []
        from matplotlib.font_manager import findfont

        return [str(findfont(self.font))]

    def changed_by(self, figure: Common) -> "Style":
        own = figure.model_fields_set & Common.model_fields.keys()
        return self.model_copy(update={key: getattr(figure, key) for key in own})

    def rc(self) -> dict[Any, Any]:
        size, serif = self.font_size, self.font == "serif"
        small = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize")
        return (
            RC
            | dict.fromkeys(small, size * 15 / 16)
            | {
                "font.family": [
                    FONTS.get(self.font, self.font),
                    "DejaVu Serif" if serif else "DejaVu Sans",
                    "DejaVu Sans",
                ],
                "font.size": size,
                "axes.titlesize": size,
                "mathtext.fontset": "stix" if serif else "dejavusans",
                "text.parse_math": self.math,  # or else a $ in a name is a dollar sign
            }
        )


def _pair(raw: Any) -> Any:
    if not isinstance(raw, list | tuple) or len(raw) != 2:
        raise ValueError(f"write two numbers, as in [1, 100], not {raw!r}")
    return raw


Scale = Literal["linear", "log"]
Limits = Annotated[tuple[float, float], BeforeValidator(_pair)]


class Layout(Common):
    """A figure's own look, and what it has on its axes."""

    x: str | None = None
    y: Literal["queries", "rounds", "decoded", "wrong", "work"] | None = None
    title: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    xscale: Scale | None = None
    yscale: Scale | None = None
    xlim: Limits | None = None
    ylim: Limits | None = None
    columns: Annotated[int, between(1, 12)] | None = None

    @model_validator(mode="after")
    def _limits_fit(self) -> "Layout":
        for which, ends, scale in ("x", self.xlim, self.xscale), ("y", self.ylim, self.yscale):
            if ends and ends[0] == ends[1]:
                raise ValueError(f"{which}lim: write two different numbers")
            if ends and min(ends) <= 0 and scale == "log":
                raise ValueError(f"{which}lim: a logarithmic axis cannot reach {min(ends):g}")
        return self


RC: dict[Any, Any] = {
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E8E8E8",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.2,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "legend.columnspacing": 1.4,
    "legend.labelspacing": 0.3,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "lgt",  # or else each file gets random IDs
    "pgf.texsystem": "pdflatex",
    "pgf.rcfonts": False,  # the document's own fonts
}
