"""An axis's scale and ticks."""

import math
from itertools import pairwise
from typing import Any

from matplotlib import ticker
from matplotlib.axes import Axes

from lgt_study.charts import Axis, number, power_of_ten


def set_axis(ax: Axes, which: str, axis: Axis, steps: list[float]) -> None:
    ruler = getattr(ax, f"{which}axis")
    if axis.names:
        ruler.set_ticks(range(len(axis.names)), axis.names)
        ruler.grid(False)
        ax.set(**{f"{which}lim": (-0.5, len(axis.names) - 0.5)})
    elif axis.scale == "bare":
        ruler.set_ticks([])
    elif axis.scale == "share":
        ax.set(**{f"{which}lim": (-0.04, 1.04)})
    elif axis.scale == "linear" and 1 < len(steps) <= 6 and _spread_out(steps):
        ruler.set_ticks(steps, [number(step) for step in steps])
    elif axis.scale == "whole":
        ruler.set_major_locator(ticker.MaxNLocator(6, integer=True, steps=[1, 2, 4, 5, 10]))
    elif axis.scale in ("log", "steps"):
        ax.set(**{f"{which}scale": "log"})
        ruler.set_minor_locator(ticker.NullLocator())
        if 0 < len(steps) <= 8 and (axis.scale == "steps" or _make_ticks(steps)):
            ruler.set_ticks(steps, [number(step) for step in steps])
        else:
            ruler.set_major_locator(_Decades())
            ruler.set_major_formatter(lambda value, _: _tick(value, *ruler.get_view_interval()))
    if axis.lim:
        ax.set(**{f"{which}lim": axis.lim})


class _Decades(ticker.Locator):
    """Powers of ten, with 2 and 5 between them on a short axis. Limits are read at drawing."""

    def __call__(self) -> Any:
        low, high = self.axis.get_view_interval()  # type: ignore[union-attr]
        if high < 4 * low:
            return ticker.MaxNLocator(5).tick_values(low, high)
        subs = (1, 2, 5) if _is_short(low, high) else (1,)
        return ticker.LogLocator(subs=subs, numticks=8).tick_values(low, high)

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        locator = ticker.LogLocator()
        locator.set_axis(self.axis)
        return locator.nonsingular(v0, v1)


def _spread_out(steps: list[float]) -> bool:
    """Whether the points of a linear axis are far enough apart to be its ticks."""
    return all(b - a > (steps[-1] - steps[0]) / 6 for a, b in pairwise(steps))


def _make_ticks(steps: list[float]) -> bool:
    """Whether the points of a short log axis are whole, and far enough apart to be its ticks."""
    apart = all(1.3 * a < b for a, b in pairwise(steps))
    return _is_short(steps[0], steps[-1]) and apart and not any(step % 1 for step in steps)


def _is_short(low: float, high: float) -> bool:
    """Whether a log axis shows too few powers of ten to be read by them alone."""
    powers = math.floor(math.log10(high)) - math.ceil(math.log10(low)) + 1
    return powers < (3 if high < 1e4 else 2)


def _tick(value: float, low: float, high: float) -> str:
    if value <= 0:
        return ""
    if not _is_short(low, high):
        return power_of_ten(value)
    return f"{value:,.0f}" if value >= 1e3 else f"{value:.3g}"
