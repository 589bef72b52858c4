"""Figures of the studies of depth."""

from itertools import product
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from deeper_insights.reporting import style
from deeper_insights.reporting.style import (
    Titles,
    curve,
    legend_below,
    look,
    method_look,
    panels,
)

TRAINING, TEST = "Training accuracy (%)", "Test accuracy (%)"
GAP = "Training minus test accuracy (points)"
# Each panel of `depth`: its question, its axis and its methods. The last also takes any others.
DEPTH_PANELS = [
    ("Does a deep GCN train?", TRAINING, ["gcn_last", "gcn_deep"]),
    ("Does it over-fit?", GAP, ["gcn_deep", "gcn_residual", "sgc"]),
    ("What does smoothing alone cost?", TEST, ["gcn_last", "gcn_deep", "sgc"]),
    ("Do other filters train?", TRAINING, ["self_weight", "self_weight_deep", "gin", "gin_deep"]),
    (
        "Do changes to the layers help?",
        TEST,
        ["gcn_deep", "gcn_residual", "gcn_pairnorm", "gcn_dropedge"],
    ),
    ("Do other architectures help?", TEST, ["gcn_deep", "gcnii", "appnp", "ppnp", "jk_concat"]),
]
# The paper's recipe is dashed, and a model keeps its colour under both recipes.
DEPTH_LOOKS = {
    "gcn_last": look(0, linestyle="--", fillstyle="none"),
    "gcn_deep": look(0),
    "self_weight": look(2, linestyle="--", fillstyle="none"),
    "self_weight_deep": look(2),
    "gin": look(3, linestyle="--", fillstyle="none"),
    "gin_deep": look(3),
    "sgc": look(6),
    "gcn_residual": look(1),
    "gcn_pairnorm": look(4),
    "gcn_dropedge": look(5),
    "gcnii": look(3),
    "appnp": look(2),
    "ppnp": look(7, marker="", linestyle=":"),
    "jk_concat": look(4),
}


def depth(data: pd.DataFrame, titles: Titles) -> Figure:
    data = data[data["stage"] == "logits"]
    train, test = data["train_accuracy"], data["accuracy"]
    data = data.assign(**{TRAINING: train, TEST: test, GAP: train - test})
    measured, placed = set(data["method"]), {m for *_, methods in DEPTH_PANELS for m in methods}
    *first, (question, value, last) = DEPTH_PANELS
    asked = [*first, (question, value, last + sorted(measured - placed))]
    asked = [panel for panel in asked if measured & set(panel[2])]
    figure, axes = panels(len(asked), size=(3.7, 3.5))
    for panel, (question, value, methods) in zip(axes, asked, strict=True):
        for method in (method for method in methods if method in measured):
            runs = data[data["method"] == method]
            curve(panel, runs, "layers", value, False, **_depth_look(titles, method))
        style.log_ticks(panel, data["layers"])
        panel.set(title=question, xlabel="Layers", ylabel=value)
        panel.set_ylim(min(0, data[value].min()), None if value == GAP else 102)
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=2)
    return figure


def _depth_look(titles: Titles, method: str) -> dict[str, Any]:
    return method_look(titles, method, **({"fillstyle": "full"} | DEPTH_LOOKS.get(method, {})))


def depth_layers(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, axes = panels(4, columns=2, size=(4.2, 2.7))
    rows = {
        "dirichlet_energy": ("How smooth is a layer", "Energy (lower is smoother)"),
        "size": ("How large is its output", "Root mean square"),
    }
    stages = {"untrained": "before", "trained": "after"}
    for panel, (value, stage) in zip(axes, product(rows, stages), strict=True):
        for method, runs in data[data["stage"] == stage].groupby("method", sort=False):
            medians = runs.groupby("layer")[value].median()
            line = _depth_look(titles, method)
            panel.plot(medians.where(medians > 0), markevery=0.15, **line)
            if (dead := runs.groupby("layer")["size"].median() == 0).any():
                note = f"{line['label']}: all zeros from layer {dead.idxmax():.0f}"
                panel.plot([], linestyle="", label=note)
        question, unit = rows[value]
        style.log_y(panel, data[value])
        panel.set(title=f"{question} {stages[stage]} training?", xlabel="Layer", ylabel=unit)
    axes[1].sharey(axes[0])
    legend_below(figure, columns=3)
    return figure


def self_weight(data: pd.DataFrame, titles: Titles) -> Figure:
    figure, axes = panels(2, size=(3.8, 3))
    axes[1].sharey(axes[0])
    recipes = {"self_weight": "The paper's recipe", "self_weight_deep": "The deep recipe"}
    for panel, (method, recipe) in zip(axes, recipes.items(), strict=True):
        for i, (layers, runs) in enumerate(data[data["method"] == method].groupby("layers")):
            label = "1 layer" if layers == 1 else f"{layers} layers"
            curve(panel, runs, "p", "accuracy", label=label, **look(i))
        panel.set(
            title=recipe, xlabel="p, the weight of the neighbours", ylabel=TEST, ylim=(0, 100)
        )
    legend_below(figure)
    return figure
