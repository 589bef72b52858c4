"""Figures of the study of over-squashing."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deeper_insights.reporting import style
from deeper_insights.reporting.style import (
    COLOURS,
    Titles,
    curve,
    legend_below,
    look,
    panels,
)
from deeper_insights.studies.squashing.tables import far_pairs


def over_squashing(data: pd.DataFrame, titles: Titles) -> Figure:
    pairs = data[(data["kind"] == "pair") & (data["added_percent"] == 0)]
    figure, (distance, resistance, bound) = panels(3, size=(3.6, 3))
    for i, value in enumerate(("influence", "bound")):
        low, middle, high = (
            pairs.groupby("hops")[value].quantile([0.1, 0.5, 0.9]).unstack().T.values
        )
        hops = np.unique(pairs["hops"])
        distance.plot(hops, middle, label=f"{value}: median, middle 80%", **look(i))
        distance.fill_between(hops, low, high, color=COLOURS[i], alpha=0.13, linewidth=0)
    distance.set(title="Does influence fade with distance?", xlabel="Hops", yscale="log")
    distance.set_ylabel("Influence (norm of the Jacobian)")
    distance.legend()

    for panel, x in ((resistance, "resistance"), (bound, "bound")):
        dots = panel.scatter(pairs[x], pairs["influence"], 7, pairs["hops"], cmap="viridis")
        panel.set(ylabel="Influence", yscale="log")
    resistance.set(title="And with resistance?", xlabel="Effective resistance")
    ends = [pairs["bound"].min(), pairs["bound"].max()]
    bound.plot(ends, ends, color=style.GREY, label="equal")
    bound.set(title="Does the bound hold?", xlabel="Bound", xscale="log")
    bound.legend()
    figure.colorbar(dots, ax=bound, label="Hops")
    return figure


def rewiring(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, (influence, signal, accuracy) = panels(3)
    runs, far = data[data["kind"] == "run"], far_pairs(data)
    influence.plot(far.groupby("added_percent")["influence"].median(), **look(0))
    style.log_y(influence, far["influence"])
    influence.set(title="Do far nodes hear more?", ylabel="Median influence")
    curve(signal, runs, "added_percent", "signal_left", False, **look(0))
    signal.set(title="Is smoothing faster?", ylabel="Signal left unsmoothed (%)", ylim=(0, None))
    curve(accuracy, runs, "added_percent", "accuracy", **look(0))
    accuracy.set(title="Does a two-layer GCN gain?", ylabel="Test accuracy (%)")
    for panel in figure.axes:
        panel.set_xlabel("Random edges added (%)")
    return figure


def bottleneck(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, axes = panels(2, size=(3.8, 3))
    questions = {
        "tree": "Does a leaf's class reach the root?",
        "fully adjacent": "And with a fully adjacent last layer?",
    }
    for panel, (layer, question) in zip(axes, questions.items(), strict=True):
        for i, (width, runs) in enumerate(data[data["last_layer"] == layer].groupby("width")):
            curve(panel, runs, "radius", "accuracy", False, label=f"width {width}", **look(i))
        panel.axhline(25, color=style.GREY, linestyle=":", label="guessing")
        radii = np.unique(data["radius"])
        panel.set_xticks(radii, [f"{radius} ({2**radius})" for radius in radii])
        panel.set(title=question, xlabel="Radius (leaves)", ylabel="Accuracy (%)", ylim=(0, 102))
    legend_below(figure)
    return figure
