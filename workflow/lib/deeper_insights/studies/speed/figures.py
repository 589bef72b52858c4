"""Figures of the benchmarks."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from deeper_insights.reporting.style import (
    Titles,
    legend_below,
    literal,
    log_ticks,
    look,
    method_look,
    panels,
)


def speed(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, (axes,) = panels(1, size=(7, 2.8))
    for i, (name, rows) in enumerate(data.groupby("implementation", sort=False)):
        pairs = zip(rows["dataset"], rows["labels"], strict=True)
        names = [
            f"{literal(titles['dataset'][dataset])}, {labels} labels" for dataset, labels in pairs
        ]
        axes.plot(rows["seconds"], names, label=name, **look(i, linestyle="", markersize=6))
    axes.set(xscale="log", xlabel="CPU seconds for one training, on one core")
    axes.invert_yaxis()
    legend_below(figure)
    return figure


def scale(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, axes = panels(3)
    for panel, value in zip(axes, ("seconds", "megabytes", "accuracy"), strict=True):
        for method, rows in data.groupby("method", sort=False):
            panel.semilogx(rows["nodes"], rows[value], **method_look(titles, method))
        panel.set(xlabel="Nodes", ylabel=value.capitalize())
    _plain_log(axes[0])
    _plain_log(axes[1])
    axes[2].set(ylabel="Accuracy (%)")
    legend_below(figure)
    return figure


def shapes(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, axes = panels(data["shape"].nunique(), size=(3, 2.3))
    for panel, (shape, timings) in zip(axes, data.groupby("shape", sort=False), strict=True):
        for method, rows in timings.groupby("method", sort=False):
            panel.loglog(rows["nodes"] / 1000, rows["seconds"], **method_look(titles, method))
        panel.set(title=shape.capitalize(), xlabel="Thousands of nodes", ylabel="Seconds")
        panel.sharey(axes[0])
        log_ticks(panel, timings["nodes"] / 1000)
    _plain_log(axes[0])
    legend_below(figure)
    return figure


def _plain_log(axes: Axes) -> None:
    """A logarithmic y axis that reads 1, 2, 5, 10."""
    axes.set_yscale("log")
    axes.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_locator=NullLocator())
    axes.yaxis.set_major_formatter("{x:g}")
    axes.autoscale(axis="y")
