"""The nodes that need a look, and what the page's script gets to know about each node."""

from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.core.seeds import generator
from deeper_insights.predicting import evidence
from deeper_insights.predicting.displays.base import Display
from deeper_insights.predicting.layout import Layout, spread
from deeper_insights.predicting.output import as_cells
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.web.packing import columns_by_row, pairs, whole

# Of a graph that does not fit, the page holds so many of each list with their neighbours.
FIRST_LISTED, MAX_LISTED = 100, 1000
MAX_GIVEN = 4000  # labelled nodes that are marked on the map, and searched for similar ones
NEIGHBOURS, ALIKE, TALLIED = 10, 3, 4
MAX_COLUMNS = 100
LEAST_WEIGHT = 0.005  # of a view; a smaller one would show as 0%
GRID = 4000  # positions on the map are whole numbers up to this


def lists_of(result: Result) -> dict[str, np.ndarray]:
    """The nodes of each list that applies, the most urgent first."""
    lists = {"unsure": result.to_review[0]}
    if result.changed is not None:
        lists["changed"] = result.changed.index.to_numpy(int)
    if result.folds > 1 and not np.isnan(result.out_of_fold).all():
        lists["suspect"] = result.suspects.index.to_numpy(int)
    return lists | {"suggested": result.suggested.index.to_numpy(int)}


def by_need(result: Result, lists: dict[str, np.ndarray]) -> np.ndarray:
    """All nodes, in the order in which they get a place on the page."""
    graph, rng = result.data.graph, generator("page")

    def with_neighbours(count: int) -> np.ndarray:
        ranks = pd.concat([pd.Series(nodes[:count]) for nodes in lists.values()])
        nodes = ranks.sort_index(kind="stable").to_numpy()  # the lists take turns
        near = evidence.shown_neighbours(
            graph, result.given, nodes, np.arange(graph.nodes), NEIGHBOURS
        )
        return np.insert(near.indices, near.indptr[:-1], nodes)

    given = rng.permutation(result.target.rows)[:MAX_GIVEN]
    parts = [with_neighbours(FIRST_LISTED), given[:MAX_LISTED], with_neighbours(MAX_LISTED), given]
    return pd.unique(np.concatenate([*parts, rng.permutation(graph.nodes)]))


def cells_of(columns: pd.DataFrame | None, nodes: np.ndarray) -> pd.DataFrame:
    """The rows of these nodes, as text."""
    if columns is None:
        return pd.DataFrame(index=nodes)
    return as_cells(columns.iloc[nodes, :MAX_COLUMNS]).astype("str").fillna("")


def node_data(
    display: Display, layout: Layout, lists: dict[str, np.ndarray], nodes: np.ndarray
) -> dict[str, Any]:
    """By column. A node refers to another by its position in `nodes`."""
    result, groups = display.result, display.groups
    is_whole, listed = len(nodes) == result.data.graph.nodes, {}
    for name, members in lists.items():
        rows = pd.Index(nodes).get_indexer(members if is_whole else members[:MAX_LISTED])
        listed[name] = rows[rows >= 0].tolist()
    # Asking the views about a whole sample would take a third of the page's time.
    predicted = np.flatnonzero(~result.given[nodes]).tolist()
    viewed = predicted if is_whole else listed["unsure"] + listed["suggested"]
    colour_first = groups.members[nodes] + evidence.indicators(
        groups.codes[nodes], len(groups.names)
    )
    return {
        "ids": list(map(str, result.data.nodes[nodes].tolist())),
        "sources": result.sources[nodes].tolist(),
        "answered": result.answered[nodes].tolist(),
        "accepted": None if result.accepted is None else result.accepted[nodes].tolist(),
        "columns": [
            (str(n), cells.tolist()) for n, cells in cells_of(result.data.kept, nodes).items()
        ],
        "memberships": columns_by_row(evidence.largest(colour_first, len(groups.names))),
        "lists": listed,
        "remarks": _remarks(result, nodes),
        "viewed": viewed,
        "views": _views(display, nodes[viewed]) if viewed else [],
        **display.node_data(nodes),
        **_places(result, layout, nodes),
        **_surroundings(display, nodes),
    }


def _remarks(result: Result, nodes: np.ndarray) -> dict[str, dict[str, list[Any]]]:
    """What only the nodes of a list have."""
    columns = {"likelier": result.suspects["likelier"], "reason": result.suggested["reason"]}
    if "probability" in result.suspects:
        columns["suspicion"] = (100 * result.suspects["probability"]).round().astype(int)
    if result.changed is not None:
        columns["before"] = result.changed["before"]
    shown = {name: cells[cells.index.isin(nodes)] for name, cells in columns.items()}
    return {
        name: {
            "rows": nodes.searchsorted(cells.index).tolist(),
            "remarks": [None if pd.isna(cell) else str(cell) for cell in cells],
        }
        for name, cells in shown.items()
    }


def _views(display: Display, nodes: np.ndarray) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "weight": round(100 * float(weight)),
            "answers": display.describe(outputs_of(nodes)),
        }
        for name, (weight, outputs_of) in display.result.contributions.items()
        if weight > LEAST_WEIGHT
    ]


def _places(result: Result, layout: Layout, nodes: np.ndarray) -> dict[str, Any]:
    """Where each node lies on the map, and the labelled nodes that are most like it."""
    given = generator("page").permutation(np.flatnonzero(result.given[nodes]))[:MAX_GIVEN]
    points, marked = layout.place(nodes), np.arange(len(nodes)) if layout.with_edges else given
    points[marked], gap = spread(points[marked])
    drawn = nodes if layout.with_edges else nodes[:0]
    edges = sp.triu(result.data.graph.adjacency[drawn][:, drawn]).nonzero()
    alike = given[layout.most_alike(nodes, nodes[given], ALIKE + 1)]
    return {
        "x": whole(GRID * points[:, 0]),
        "y": whole(GRID * (1 - points[:, 1])),  # a canvas counts downwards
        "gap": GRID * gap,
        "edges": np.column_stack(edges).tolist(),
        "alike": alike.tolist(),  # with one to spare, as a labelled node finds itself
    }


def _surroundings(display: Display, nodes: np.ndarray) -> dict[str, Any]:
    graph, given, members = display.result.data.graph, display.result.given, display.groups.members
    steps, paths = evidence.nearest_labels(graph, given, members, nodes)
    around = evidence.neighbours_by_group(graph, members, nodes)
    neighbours = evidence.shown_neighbours(graph, given, nodes, nodes, NEIGHBOURS)
    return {
        "hasLinks": graph.edges > 0,
        "degrees": np.diff(graph.adjacency.indptr)[nodes].tolist(),
        "neighbours": columns_by_row(neighbours),
        "around": pairs(evidence.largest(around, TALLIED)),
        "steps": steps.tolist(),
        "maxSteps": evidence.MAX_STEPS,
        "nearest": pairs(evidence.largest(paths, TALLIED)),
        "nearestGroups": np.diff(paths.indptr).tolist(),
    }
