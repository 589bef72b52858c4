"""From a list of edges to matrices whose weights every method can compute with."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.graphs.graph import canonical
from deeper_insights.reading.ids import quoted
from deeper_insights.reading.parts import Edges

MERGES = {
    "max": (np.maximum, "of unequal weights the largest is kept"),
    "min": (np.minimum, "of unequal weights the smallest is kept"),
    "sum": (np.add, "their weights are added, unequal ones too"),
    "mean": (np.add, "unequal weights are averaged"),
}
# The walks add 1e-6 to each degree, which rounding would lose beside weights of 1e10.
WIDEST_RATIO = 1e4
LARGEST = 1e290  # leaves room for sums
MOST_RELATIONS = 32  # each costs memory and time for every node, so rarer types share the last


class Matrices(NamedTuple):
    adjacency: sp.csr_array
    relations: dict[str, sp.csr_array]  # by the names of their types
    units: dict[str, float]  # what each kind's weights were divided by in the largest component
    summary: list[str]


def matrices(inputs: list[tuple[Edges, np.ndarray]], count: int, rule: str) -> Matrices:
    """Each input comes with the row of each of its nodes."""
    edges, units = _together(inputs)
    source, target = edges.ends
    loop = source == target
    kept = ~loop if edges.weight is None else ~loop & (edges.weight > 0)
    source, target = source[kept], target[kept]
    weight = None if edges.weight is None else np.minimum(edges.weight[kept], LARGEST)
    upper, unequal = _merged(
        np.minimum(source, target), np.maximum(source, target), weight, count, rule
    )
    summary = [
        f"Undirected edges: {upper.nnz:,}, from {len(loop):,} rows",
        f"Merged duplicates: {kept.sum() - upper.nnz:,} ({MERGES[rule][1]}: "
        f"{unequal:,} edges had such)",
        f"Self-loops dropped: {loop.sum():,}",
    ]
    if zeros := (~loop & ~kept).sum():
        summary.append(f"Edges of weight 0 dropped: {zeros:,}")

    relations = []
    one_way = np.broadcast_to(edges.directed, kept.shape)[kept]
    types, names = _types(edges.types, kept)
    for code in range(len(names)) if len(names) > 1 or one_way.any() else ():
        forth, back = types == code, (types == code) & ~one_way
        rows, columns = np.r_[source[forth], target[back]], np.r_[target[forth], source[back]]
        values = None if weight is None else np.r_[weight[forth], weight[back]]
        relations.append(_merged(rows, columns, values, count, rule)[0])
    if one_way.any():
        summary.append(f"Directed edges, for the method auto: {one_way.sum():,}")
    if len(names) > 1:
        summary.append(f"Types of edge, for the method auto: {len(names)} ({quoted(names)})")
    del source, target

    if any((matrix.data != 1).any() for matrix in (upper, *relations)):
        unit = _rescale(upper, relations, summary)
        units = {kind: unit * median for kind, median in units.items()}
    by_name = dict(zip(map(str, names), map(canonical, relations), strict=False))
    return Matrices(canonical(upper + upper.T, np.float64), by_name, units, summary)


def _together(inputs: list[tuple[Edges, np.ndarray]]) -> tuple[Edges, dict[str, float]]:
    """Inputs of different kinds become types of edge. Each kind's weights get the median 1."""
    graphs = [replace(edges, ends=rows.astype(np.int32)[edges.ends]) for edges, rows in inputs]
    units = {edges.kind: 1.0 for edges in graphs}
    if len(graphs) == 1:
        return graphs[0], units
    tables = [
        pd.DataFrame(
            {
                "weight": np.ones(edges.ends.shape[1]) if edges.weight is None else edges.weight,
                "directed": edges.directed,
                "kind": edges.kind,
                "type": edges.kind if edges.types is None else edges.types.astype(str),
            }
        )
        for edges in graphs
    ]
    rows = pd.concat(tables).astype({"kind": "str", "type": "category"})
    if len(units) > 1:
        units |= rows[rows["weight"] > 0].groupby("kind")["weight"].median().to_dict()
    return replace(
        graphs[0],
        ends=np.hstack([edges.ends for edges in graphs]),
        weight=rows["weight"].to_numpy() / rows["kind"].map(units).to_numpy(float),
        directed=rows["directed"].to_numpy(bool),
        types=pd.Categorical(rows["type"]),
    ), units


def _types(types: pd.Categorical | None, kept: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The number of each kept edge's type, the commonest first, and their names."""
    if types is None:
        return np.broadcast_to(0, kept.sum()), [""]
    counts = types[kept].value_counts().sort_values(ascending=False, kind="stable")
    names = list(counts.index[counts > 0])
    codes = pd.Index(names).get_indexer(types.categories)[types.codes[kept]]
    if len(names) > MOST_RELATIONS:
        names[MOST_RELATIONS - 1 :] = ["the rarer ones"]
    return np.minimum(codes, MOST_RELATIONS - 1), names


def _merged(
    rows: np.ndarray, columns: np.ndarray, weight: np.ndarray | None, count: int, rule: str
) -> tuple[sp.csr_array, int]:
    """A matrix with one entry for each pair, and how many pairs had unequal weights."""
    pairs, unequal = rows.astype(np.int64) * count + columns, 0
    del rows, columns
    if weight is None:
        pairs.sort()
    else:
        order = np.lexsort((weight, pairs)) if rule in ("sum", "mean") else pairs.argsort()
        pairs, weight = pairs[order], weight[order]
    starts = np.flatnonzero(np.append(len(pairs) > 0, pairs[1:] != pairs[:-1]))
    if weight is None:
        merged = np.diff(starts, append=len(pairs)) if rule == "sum" else np.ones(len(starts))
    else:
        merged = MERGES[rule][0].reduceat(weight, starts)
        if rule == "mean":
            merged /= np.diff(starts, append=len(pairs))
        unequal = (np.minimum.reduceat(weight, starts) < np.maximum.reduceat(weight, starts)).sum()
    pairs = pairs[starts]
    indptr = np.searchsorted(pairs, np.arange(count + 1) * count)
    return canonical(sp.csr_array((merged, pairs % count, indptr), (count, count)), float), unequal


def _rescale(upper: sp.csr_array, relations: list[sp.csr_array], summary: list[str]) -> float:
    """Â adds self-loops of weight 1, so weights in other units would drown them or vanish.

    Returns the unit of the largest component.
    """
    from scipy.sparse.csgraph import connected_components

    component = connected_components(upper, directed=False)[1]
    medians = pd.Series(upper.data).groupby(component[upper.indices]).median()
    units = medians.reindex(range(component.max() + 1)).to_numpy()[component]
    far, *_ = (_divide(matrix.data, units[matrix.indices]) for matrix in (upper, *relations))
    if medians.nunique() > 1:
        summary.append("Weights divided by their median in each component")
    elif medians.iloc[0] != 1:
        summary.append(f"Weights divided by their median, {medians.iloc[0]:g}")
    if far:
        summary.append(
            f"Weights drawn in, as over {WIDEST_RATIO:,.0f} times off the median: {far:,}"
        )
    return float(medians[np.bincount(component).argmax()])


def _divide(weights: np.ndarray, units: np.ndarray) -> int:
    """In place. Returns how many were too far off to be simply divided."""
    decades = np.log10(weights) - np.log10(units)
    far = abs(decades) > np.log10(WIDEST_RATIO)
    weights[~far] /= units[~far]
    # Further out a weight grows with its logarithm, which keeps the order of all weights.
    beyond = abs(decades[far]) - np.log10(WIDEST_RATIO)
    weights[far] = (WIDEST_RATIO * (1 + beyond)) ** np.sign(decades[far])
    return int(far.sum())
