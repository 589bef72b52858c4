"""Figures of the survey."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deeper_insights.evaluation import ranks
from deeper_insights.evaluation.intervals import summarise
from deeper_insights.reporting import style
from deeper_insights.reporting.style import (
    Titles,
    legend_below,
    literal,
    look,
    method_look,
    panels,
)
from deeper_insights.settings import budgets

DARKEST_SHORTFALL = 30  # points; beyond it a method has simply failed


def critical_differences(scores: pd.DataFrame, titles: Titles) -> Figure:
    height = 1.3 + 0.1 * scores["method"].nunique()
    figure, axes = panels(scores["budget"].nunique(), columns=2, size=(6.2, height))
    for panel, (budget, runs) in zip(axes, scores.groupby("budget", sort=False), strict=True):
        means = ranks.shared_means(runs).dropna(axis=1)
        difference = ranks.critical_difference(*means.shape)
        _rank_diagram(panel, ranks.mean_ranks(means).sort_values(), difference, titles)
        panel.set_title(f"{budgets.title(budget)}: critical difference {difference:.1f}", pad=10)
    return figure


def _rank_diagram(panel: Axes, mean: pd.Series, difference: float, titles: Titles) -> None:
    """The better half is named on the left and the other on the right, below the bars."""
    count, spans = len(mean), ranks.cliques(mean, difference)
    half, first = math.ceil(count / 2), 1.2 + 0.4 * len(spans)
    for i, span in enumerate(spans):
        panel.plot(span, [0.7 + 0.4 * i] * 2, color=style.BLACK, linewidth=2.2, zorder=3)
    for i, (method, rank) in enumerate(mean.items()):
        own, left = method_look(titles, str(method), linestyle="-", linewidth=0.8), i < half
        row, end = (first + i, 0.6) if left else (first + count - 1 - i, count + 0.4)
        panel.plot([rank, rank, end], [0, row, row], markevery=[2], clip_on=False, **own)
        panel.annotate(
            f"{own['label']} {rank:.1f}" if left else f"{rank:.1f} {own['label']}",
            (end, row),
            (-6 if left else 6, 0),
            textcoords="offset points",
            ha="right" if left else "left",
            va="center",
            fontsize="small",
        )
    panel.set(xlim=(0.6, count + 0.4), ylim=(first + half - 0.5, 0), yticks=[])
    panel.set_xticks(range(1, count + 1, 1 + count // 12))
    panel.xaxis.tick_top()
    panel.grid(False)
    for side, spine in panel.spines.items():
        spine.set_visible(side == "top")


def shortfalls(scores: pd.DataFrame, titles: Titles) -> Figure:
    data = ranks.shortfalls(scores)
    methods = data.groupby("method")["shortfall"].mean().sort_values().index
    graphs = data["dataset"].unique()
    size = 2 + 0.28 * len(graphs), 1.3 + 0.19 * len(methods)
    figure, axes = panels(data["budget"].nunique(), columns=2, size=size)
    for panel, (budget, cells) in zip(axes, data.groupby("budget", sort=False), strict=True):
        grid = cells.pivot(index="method", columns="dataset", values="shortfall")
        values = grid.reindex(index=methods, columns=graphs).to_numpy()
        image = panel.imshow(values, cmap="Oranges", vmin=0, vmax=DARKEST_SHORTFALL, aspect="auto")
        for (row, column), value in np.ndenumerate(values):
            colour = "white" if value > 0.7 * DARKEST_SHORTFALL else "black"
            text = "–" if np.isnan(value) else f"{value:.0f}"
            panel.text(
                column, row, text, ha="center", va="center", fontsize="x-small", color=colour
            )
        names = [literal(titles["dataset"][name]) for name in graphs]
        panel.set_xticks(range(len(graphs)), names, rotation=45, ha="right", rotation_mode="anchor")
        panel.set_yticks(range(len(methods)), [literal(titles["method"][m]) for m in methods])
        panel.set_title(budgets.title(budget))
        panel.grid(False)
    figure.colorbar(image, ax=axes, label="Points behind the best method", shrink=0.5, extend="max")
    return figure


def gains(
    scores: pd.DataFrame, facts: pd.DataFrame, titles: Titles, baselines: dict[str, str]
) -> Figure:
    runs = ranks.gains(scores, baselines).merge(facts[["dataset", "like_edges"]])
    figure, axes = panels(runs["method"].nunique(), columns=4, size=(3.1, 2.9))
    for panel, (pair, own) in zip(axes, runs.groupby(["method", "other"], sort=False), strict=True):
        for i, (budget, cells) in enumerate(own.groupby("budget", sort=False)):
            means = summarise(cells, ["dataset", "like_edges"], "gain")
            dots = look(i, linestyle="", elinewidth=0.5, markersize=3, label=budgets.title(budget))
            panel.errorbar(means["like_edges"], means["gain"], means["ci95"], **dots)
        panel.axhline(0, color=style.BLACK, linewidth=0.7)
        if panel is not axes[0]:
            panel.sharey(axes[0])
        title = "\nover ".join(literal(titles["method"][name]) for name in pair)
        panel.set(title=title, xlabel="Share of like edges", ylabel="Gain (points)", xlim=(0, 1))
    axes[0].autoscale(axis="y")
    legend_below(figure)
    return figure


def seconds(scores: pd.DataFrame, titles: Titles) -> Figure:
    """On the graphs that every method has, so that the means can be compared."""
    methods = scores.groupby("dataset")["method"].transform("nunique")
    runs = scores[(methods == methods.max()) & scores["seconds"].notna()]
    figure, (axes,) = panels(1, size=(8, 5))
    for method, own in runs.groupby("method", sort=False):
        dot = method_look(titles, method, linestyle="", markersize=8)
        axes.plot(own["seconds"].mean(), own["accuracy"].mean(), **dot)
    axes.set(
        title=f"Means over the budgets and {runs['dataset'].nunique()} graphs",
        xscale="log",
        xlabel="CPU seconds for one run",
        ylabel="Accuracy (%)",
    )
    figure.legend(loc="outside right upper")
    return figure
