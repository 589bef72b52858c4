"""The paper's figures, and ours against the paper."""

import pandas as pd
from matplotlib.figure import Figure

from deeper_insights.evaluation.intervals import summarise
from deeper_insights.evaluation.published import KEY, beside_published, with_noise
from deeper_insights.reporting import style
from deeper_insights.reporting.style import (
    Titles,
    curve,
    legend_below,
    literal,
    look,
    method_look,
    panels,
)
from deeper_insights.settings import budgets


def _with_amounts(scores: pd.DataFrame) -> pd.DataFrame:
    amounts = {budget: float(budgets.amount(budget)) for budget in scores["budget"].unique()}
    return scores.assign(amount=scores["budget"].map(amounts))


def figure1(scores: pd.DataFrame, published: pd.DataFrame, titles: Titles) -> Figure:
    figure, (ours, theirs) = panels(2)
    theirs.sharey(ours)
    quoted = published.merge(scores[KEY].drop_duplicates())
    for axes, data, name in ((ours, scores, "this workflow"), (theirs, quoted, "published")):
        data = _with_amounts(data)
        for method, runs in data.groupby("method", sort=False):
            curve(axes, runs, "amount", "accuracy", **method_look(titles, method))
        axes.set(title=f"Cora, {name}", xlabel="Label rate (%)", xticks=data["amount"].unique())
        axes.xaxis.set_major_formatter("{x:g}")
    ours.set_ylabel("Accuracy (%)")
    legend_below(figure, columns=4)
    return figure


def figure2(points: pd.DataFrame, separation: pd.DataFrame, titles: Titles) -> Figure:
    figure, axes = panels(points["layers"].nunique() + 2, columns=4, size=(2.7, 2.4))
    for panel, (layers, members) in zip(axes, points.groupby("layers"), strict=False):
        for i, (faction, group) in enumerate(members.groupby("faction")):
            panel.plot(group["x"], group["y"], label=faction, **look(i, linestyle=""))
        panel.set_title(f"{layers} layer{'s' * (layers > 1)}")
        panel.locator_params(nbins=3)
    axes[0].legend()
    measures = {
        "Silhouette": {"silhouette": "of points", "angle_silhouette": "of angles"},
        "Placed rightly (%)": {"nearest_neighbour": "by a neighbour", "straight_line": "by a line"},
    }
    for panel, (unit, labels) in zip(axes[-2:], measures.items(), strict=True):
        for i, (measure, label) in enumerate(labels.items(), start=2):
            curve(panel, separation, "layers", measure, False, label=label, **look(i))
            ends = separation.groupby("layers")[measure].quantile([0.1, 0.9]).unstack()
            panel.fill_between(ends.index, *ends.T.values, color=look(i)["color"], alpha=0.13, lw=0)
        style.log_ticks(panel, [1, 2, 4, 8, 16, 32, 64])
        panel.set(title=f"{separation['run'].nunique()} draws", xlabel="Layers", ylabel=unit)
        panel.legend()
    return figure


def label_rates(scores: pd.DataFrame, titles: Titles) -> Figure:
    """Against the rate, or against the count per class where a graph has more of those."""
    figure, axes = panels(scores["dataset"].nunique(), size=(3.4, 3.5))
    for panel, (dataset, data) in zip(axes, scores.groupby("dataset", sort=False), strict=True):
        is_rate = data["budget"].str.contains("pct")
        is_count = data["budget"].str.endswith("perclass")
        by_rate = data["budget"][is_rate].nunique() >= data["budget"][is_count].nunique()
        data = _with_amounts(data[is_rate if by_rate else is_count])
        for method, runs in data.groupby("method", sort=False):
            curve(panel, runs, "amount", "accuracy", **method_look(titles, method))
        style.log_ticks(panel, data["amount"])
        unit = "Label rate (%)" if by_rate else "Labels per class"
        panel.set(title=literal(titles["dataset"][dataset]), xlabel=unit, ylabel="Accuracy (%)")
    legend_below(figure)
    return figure


def comparison(scores: pd.DataFrame, published: pd.DataFrame, titles: Titles) -> Figure:
    cells = with_noise(beside_published(summarise(scores, KEY), published))
    cells = cells.dropna(subset="published")
    figure, axes = panels(cells["dataset"].nunique(), size=(3.3, 3.3))
    for panel, (dataset, data) in zip(axes, cells.groupby("dataset", sort=False), strict=True):
        for method, group in data.groupby("method", sort=False):
            dots = method_look(titles, method, linestyle="", elinewidth=0.6)
            reach = group["high"] - group["published"]
            panel.errorbar(group["published"], group["accuracy"], reach, **dots)
        outside = data[data["outside"].fillna(False)]
        panel.plot(outside["published"], outside["accuracy"], "ko", ms=9, mew=0.5, fillstyle="none")
        middle = data["published"].mean()
        panel.axline((middle, middle), slope=1, color=style.GREY, linewidth=0.8, zorder=0)
        gap, noise = data["difference"].abs().mean(), data["noise_distance"].mean()
        title = f"{titles['dataset'][dataset]}: mean gap {gap:.1f}"
        title += "" if pd.isna(noise) else f", noise alone {noise:.1f}"
        panel.set(title=title, xlabel="Published accuracy (%)", ylabel="Our accuracy (%)")
    legend_below(figure, columns=4)
    return figure
