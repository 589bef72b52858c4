"""What all figures are made of: panels, curves, and colours doubled by markers for grey print."""

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from deeper_insights.evaluation.intervals import summarise

Titles = dict[str, dict[str, str]]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#888888"
PALETTE = [BLUE, ORANGE, GREEN, RED, PINK, SKY, BLACK, GREY]
# Figures name a colour by its place in the cycle, so that a style sheet can bring others.
COLOURS = [f"C{place}" for place in range(len(PALETTE))]
MARKERS = "os^Dv<>PXph"
FILLS = ["full", "none", "left", "top"]

# The methods that most figures show get the looks that are easiest to tell apart.
LOOKS = {
    "lp": (GREEN, "^", "--"),
    "cheby": (GREY, "v", "--"),
    "gcn_noval": (BLUE, "o", "--"),
    "gcn_val": (ORANGE, "s", "--"),
    "gcn_last": (PINK, "p", ":"),
    "cotraining": (GREEN, "<", "-"),
    "selftraining": (SKY, ">", "-"),
    "union": (RED, "D", "-"),
    "intersection": (PINK, "X", "-"),
    "cluster_expand": (BLACK, "*", "-"),
    "auto": (PINK, "*", "-"),
}
# Every pair of a colour and a marker once, as their numbers have no common divisor.
PAIRS = [
    (PALETTE[i % len(PALETTE)], MARKERS[i % len(MARKERS)])
    for i in range(len(PALETTE) * len(MARKERS))
]
USUAL_FONT = 9  # points, for which the figures give their panels' sizes in inches
NARROWEST_PANEL = 0.55  # of its usual width; any less, and titles and ticks collide
LEGEND_INCHES, LEGEND_COLUMN_INCHES = 0.5, 1.7


def panels(
    count: int, columns: int = 3, size: tuple[float, float] = (3.3, 2.9)
) -> tuple[Figure, list[Axes]]:
    """Each of `size`. If the style sets a figure's size, they take as many rows as they need."""
    asked, columns = mpl.rcParams["figure.figsize"], min(count, columns)
    width, height, legend = (_font_scale() * inches for inches in (*size, LEGEND_INCHES))
    if asked == mpl.rcParamsDefault["figure.figsize"]:
        rows = -(-count // columns)
        inches = (
            max(width * columns, 3 * _font_scale() * LEGEND_COLUMN_INCHES),
            height * rows + legend,
        )
    else:
        columns = min(columns, max(1, int(asked[0] / (NARROWEST_PANEL * width))))
        rows = -(-count // columns)
        inches = asked[0], max(asked[1], 0.75 * height * rows + legend)
    figure = Figure(figsize=inches, layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def _font_scale() -> float:
    return mpl.rcParams["font.size"] / USUAL_FONT


def look(index: int, **changes: Any) -> dict[str, Any]:
    colour, marker = PAIRS[index % len(PAIRS)]
    line = "-" if index < len(COLOURS) else "--"
    return {"color": COLOURS[PALETTE.index(colour)], "marker": marker, "linestyle": line, **changes}


def method_look(titles: Titles, method: str, **changes: Any) -> dict[str, Any]:
    """Its label and its own colour and marker, which follow from the definitions alone."""
    free = [pair for pair in PAIRS if pair not in [fixed[:2] for fixed in LOOKS.values()]]
    others = [name for name in titles["method"] if name not in LOOKS]
    lap, place = divmod(0 if method in LOOKS else others.index(method), len(free))
    colour, marker, line = LOOKS.get(method, (*free[place], "-."))
    return {
        "label": literal(titles["method"][method]),
        "color": COLOURS[PALETTE.index(colour)],
        "marker": marker,
        "linestyle": line,
        "fillstyle": FILLS[lap % len(FILLS)],
        **changes,
    }


def literal(text: str) -> str:
    """A user's text, which matplotlib must not read as mathematics."""
    text = text.replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text  # a legend would hide it


def curve(axes: Axes, data: pd.DataFrame, x: str, y: str, band: bool = True, **style: Any) -> None:
    """The mean of `y` over runs at each `x`, in its 95% interval."""
    summary = summarise(data, [x], y).sort_values(x)
    (line,) = axes.plot(summary[x], summary[y], **style)
    if band:
        low, high = summary[y] - summary["ci95"], summary[y] + summary["ci95"]
        axes.fill_between(summary[x], low, high, color=line.get_color(), alpha=0.13, linewidth=0)


def log_ticks(axes: Axes, values: Any) -> None:
    """A logarithmic x axis with a tick at each value."""
    ticks = np.unique(values)
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())


def log_y(axes: Axes, values: pd.Series) -> None:
    axes.set_yscale("log" if (values > 0).any() else "linear")


def legend_below(figure: Figure, columns: int = 5) -> None:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    fitting = min(
        columns, max(1, int(figure.get_figwidth() / _font_scale() / LEGEND_COLUMN_INCHES))
    )
    figure.legend(handles=entries.values(), loc="outside lower center", ncols=fitting)
