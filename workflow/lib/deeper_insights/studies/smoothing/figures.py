"""Figures of the studies of smoothing."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deeper_insights.reporting import style
from deeper_insights.reporting.style import (
    COLOURS,
    Titles,
    curve,
    legend_below,
    literal,
    look,
    panels,
)
from deeper_insights.settings import budgets
from deeper_insights.studies.smoothing.spectral import convolution_response, pagerank_response


def smoothing_limit(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, axes = panels(3)
    for panel, (name, runs) in zip(axes, data.groupby("dataset", sort=False), strict=True):
        for colour, (gamma, group) in zip(COLOURS, runs.groupby("gamma"), strict=False):
            walk, symmetric = (
                group[group["form"] == form] for form in ("random_walk", "symmetric")
            )
            lines = {
                "symmetric": (symmetric["distance"], "-"),
                "random walk": (walk["distance"], "x"),
                "spectral bound": (walk["bound"], ":"),
            }
            for form, (values, line) in lines.items():
                panel.plot(walk["step"], values, line, color=colour, label=f"γ = {gamma:g}, {form}")
        floor = max(1e-12, runs["distance"].min() / 2)
        panel.set(
            title=literal(titles["dataset"].get(name, name)),
            xlabel="Steps",
            yscale="log",
            ylim=(floor, 1.5),
        )
        panel.set_xlim(0, runs["step"][runs["bound"] > floor / 100].max() or 1)
    axes[0].set_ylabel("Distance to the limit, relative")
    legend_below(figure, columns=3)
    return figure


def spectrum(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, (counts, response) = panels(2, size=(4.2, 2.8))
    for colour, (name, group) in zip(COLOURS, data.groupby("self_loops"), strict=False):
        values = group["eigenvalue"].clip(0, 2)
        label = f"{name} self-loops: up to {values.max():.3f}"
        counts.hist(values, 61, range=(0, 2), color=colour, alpha=0.6, label=label)
    counts.set(xlabel="Eigenvalue λ", ylabel="Count")
    counts.margins(y=0.3)
    counts.legend(loc="upper left")

    frequency = np.linspace(0, 2, 200)
    for i, steps in enumerate((1, 2, 4, 8)):
        line = look(i, markevery=25, label=f"(1 − λ)ᵏ, k = {steps}")
        response.plot(frequency, convolution_response(frequency, steps), **line)
    response.plot(frequency, pagerank_response(frequency), "k--", label="PageRank, 0.1")
    largest = data["eigenvalue"][data["self_loops"] == "with"].max()
    response.axvspan(largest, 2, color=style.GREY, alpha=0.15, label="cut by self-loops")
    response.set(xlabel="Eigenvalue λ", ylabel="Response")
    response.legend(loc="lower left")
    return figure


def low_pass(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, (axes,) = panels(1, size=(5.2, 3))
    for i, (noise, runs) in enumerate(data.groupby("noise")):
        label = f"noise {noise} × the features" if noise else "no noise"
        curve(axes, runs, "kept_percent", "accuracy", label=label, **look(i))
    style.log_ticks(axes, data["kept_percent"])
    axes.set(xlabel="Lowest frequencies kept (%)", ylabel="Perceptron's accuracy (%)")
    legend_below(figure)
    return figure


def receptive_field(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, (single, labels, accuracy) = panels(3)
    for i, (budget, runs) in enumerate(data.groupby("budget", sort=False)):
        panel, line = (labels, look(i - 1)) if i else (single, look(0, color=style.GREY))
        curve(panel, runs, "hops", "reached", label=budgets.title(budget), **line)
        curve(panel, runs, "hops", "estimate", False, color=line["color"], linestyle=":")
        if i:
            curve(accuracy, runs, "hops", "accuracy", False, **line)
    single.plot([], "k:", label="η's estimate")
    single.set(
        title="Around one node", xlabel="Hops", ylabel="Nodes within reach (%)", yscale="log"
    )
    labels.set(title="Around any label", xlabel="Hops", ylabel="Nodes within reach (%)")
    accuracy.set(title="A two-layer GCN", xlabel="Hops to the nearest label", ylabel="Accuracy (%)")
    legend_below(figure)
    return figure
