"""Pairs of graphs in their final colours."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deeper_insights.reporting import style
from deeper_insights.reporting.style import Titles, look, panels
from deeper_insights.studies.expressiveness.isomorphism import refine, small_pairs


def weisfeiler_lehman(data: pd.DataFrame, titles: Titles) -> Figure:
    pairs, verdicts = small_pairs(), data.set_index("pair")
    figure, axes = panels(len(pairs), size=(3.3, 1.9))
    for panel, (name, pair) in zip(axes, pairs.items(), strict=True):
        both = nx.disjoint_union(*pair)
        points = np.vstack(
            [_layout(graph) + np.array([2.7 * side, 0]) for side, graph in enumerate(pair)]
        )
        colours = refine(nx.to_scipy_sparse_array(both))
        for edge in both.edges:
            panel.plot(*points[list(edge)].T, color=style.GREY, zorder=1)
        for colour in np.unique(colours):
            dots = look(colour, linestyle="", markersize=7)
            panel.plot(*points[colours == colour].T, **dots)
        able = [test.upper() for test, apart in verdicts.loc[name].items() if apart]
        panel.set(title=f"{name}\ntold apart by {', '.join(able) or 'none'}", aspect="equal")
        panel.set_ylim(-1.25, 1.25)
        panel.axis("off")
    return figure


def _layout(graph: nx.Graph) -> np.ndarray:
    return np.array(list(nx.circular_layout(graph).values()))
