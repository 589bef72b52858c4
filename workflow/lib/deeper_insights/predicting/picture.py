"""A user's graph with its predictions, as a figure."""

import numpy as np
import scipy.sparse as sp
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from deeper_insights.core.seeds import generator
from deeper_insights.predicting.colours import NO_COLOUR
from deeper_insights.predicting.displays import Display, display_of
from deeper_insights.predicting.layout import Layout, spread
from deeper_insights.predicting.result import Result
from deeper_insights.reporting.style import literal

MAX_NODES = 5000  # more dots only hide each other
MAX_GROUPS, LEGEND_ROWS = 60, 31  # smaller groups share one entry
NAME_CHARACTERS = 40
MAP_INCHES, TITLE_INCHES, CHARACTER_INCHES = 5.6, 0.6, 0.075
NAMED_ABOVE = 7  # groups; more colours are hard to tell apart, so names stand on the map too
OTHER_GROUPS = "#555555"


def picture(result: Result, layout: Layout) -> Figure:
    display, graph = display_of(result), result.data.graph
    groups = display.groups
    others = [OTHER_GROUPS] * (len(groups.names) - MAX_GROUPS)
    colours = np.array([*groups.colours[:MAX_GROUPS], *others, NO_COLOUR])
    nodes = _drawn(colours[groups.codes] == NO_COLOUR)
    points, codes = layout.place(nodes), groups.codes[nodes]
    names = list(map(_shortened, groups.names[:MAX_GROUPS]))

    entries = _legend_entries(display, names)
    heading, columns = f"{display.noun.capitalize()} (nodes)", -(-len(entries) // LEGEND_ROWS)
    characters = max(len(heading), *(len(text) for text, _ in entries))
    width = MAP_INCHES + columns * (0.6 + CHARACTER_INCHES * characters)
    height = MAP_INCHES + TITLE_INCHES
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, MAP_INCHES / width, MAP_INCHES / height))
    axes.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05))
    axes.axis("off")

    title = "Each dot is a node, and similar nodes lie near each other."
    if layout.with_edges:
        points, title = spread(points)[0], "Each dot is a node, and each line an edge."
        ends = np.column_stack(sp.triu(graph.adjacency[nodes][:, nodes]).nonzero())
        axes.add_collection(LineCollection(list(points[ends]), colors="#0002", linewidths=0.6))
    area, fills = np.clip(6000 / len(nodes), 7, 45), to_rgba_array(colours)[codes]
    is_given = result.given[nodes]
    for part, outline in ((~is_given, 0), (is_given, area**0.5 / 6)):
        x, y = points[part].T
        axes.scatter(x, y, area, fills[part], linewidths=outline, ec="black", zorder=3)
    if len(names) > NAMED_ABOVE:
        _name_places(axes, points, codes, names)

    sample = f"Shown: {len(nodes):,} of {graph.nodes:,} nodes." if len(nodes) < graph.nodes else ""
    lines = title, f"{display.caption} Outlined dots have a label.", sample
    figure.text(0.02, 0.985, "\n".join(lines), va="top")
    figure.legend(
        [Line2D([], [], color=colour, marker="o", markersize=7, ls="") for _, colour in entries],
        [literal(text) for text, _ in entries],
        title=heading,
        loc="upper left",
        bbox_to_anchor=(MAP_INCHES / width, 1),
        ncols=columns,
        alignment="left",
        labelspacing=0.4,
        handletextpad=0.1,
        columnspacing=0.8,
    )
    return figure


def _drawn(is_grey: np.ndarray) -> np.ndarray:
    """A sample in which few coloured nodes are neither missed nor covered by many grey ones."""
    nodes = generator("picture").permutation(len(is_grey))
    grey, coloured = nodes[is_grey[nodes]], nodes[~is_grey[nodes]]
    room = max(MAX_NODES - len(coloured), min(MAX_NODES // 2, is_grey[nodes[:MAX_NODES]].sum()))
    return np.append(grey[:room], coloured)[:MAX_NODES]


def _legend_entries(display: Display, names: list[str]) -> list[tuple[str, str]]:
    groups = display.groups
    entries = list(zip(names, groups.sizes, groups.colours, strict=False))
    smaller = f"{len(groups.names) - MAX_GROUPS:,} smaller {display.plural}"
    entries.append((smaller, np.count_nonzero(groups.codes >= MAX_GROUPS), OTHER_GROUPS))
    entries.append((f"no {display.noun}", np.count_nonzero(groups.codes < 0), NO_COLOUR))
    return [(f"{name} ({size:,})", colour) for name, size, colour in entries if size]


def _name_places(axes: Axes, points: np.ndarray, codes: np.ndarray, names: list[str]) -> None:
    """Name each group where it is densest, if it prevails there and no other name is in the way."""
    cells = np.unique((points * 12).round() @ [100, 1], return_inverse=True)[1]
    taken: list[tuple[np.ndarray, float]] = []
    for k, name in enumerate(names):
        here = cells == np.bincount(cells[codes == k], minlength=1).argmax()
        if np.bincount(codes[here] + 1).argmax() != k + 1:
            continue
        middle = points[here & (codes == k)].mean(axis=0)
        reach = (len(name) + 2) * CHARACTER_INCHES / MAP_INCHES / 2
        middle[0] = np.clip(middle[0], reach - 0.04, 1.04 - reach)
        if all((abs(middle - place) > (reach + other, 0.04)).any() for place, other in taken):
            box = {"boxstyle": "round,pad=0.2", "fc": "white", "alpha": 0.85, "lw": 0}
            x, y = middle
            axes.text(x, y, literal(name), size=8, ha="center", va="center", bbox=box, zorder=4)
            taken.append((middle, reach))


def _shortened(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= NAME_CHARACTERS else f"{name[: NAME_CHARACTERS - 1]}…"
