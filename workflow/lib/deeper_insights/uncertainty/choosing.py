"""Which nodes are most worth labelling next? docs/suggest.md explains the choice."""

from typing import NamedTuple

import numpy as np

from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.products import Rows

SAMPLE = 2000  # nodes that stand for the graph, and as many candidates
AT_ONCE = 500  # choices from one sample; with more, each would stand for too few of its nodes
MOST_KNOWN = 10_000  # labelled nodes that are compared with; they then cover every sample
# A hub's label reaches further, so a first choice counts by its degree to this power.
HUB_PULL, HUB_PULL_WITHOUT_FEATURES = 0.1, 0.3
LEAST_UNCERTAINTY = 0.15  # a class that has no label yet is often mistaken with confidence


class Choice(NamedTuple):
    nodes: np.ndarray  # the most useful first
    stands_for: np.ndarray  # about so many nodes are more like it than like any other label


def choose(
    graph: Graph,
    space: Rows,
    labelled: np.ndarray,
    candidates: np.ndarray,
    count: int,
    doubt: np.ndarray | None,
    rng: np.random.Generator,
) -> Choice:
    """Greedy facility location: each choice most raises how like a label the unsure nodes are.

    `doubt` is from 0 to 1 for each node, and None as long as there are no predictions.
    """
    uncertainty, pull = np.ones(graph.nodes, dtype=np.float32), np.ones(graph.nodes)
    if doubt is not None:
        uncertainty[:] = LEAST_UNCERTAINTY + doubt
    else:
        pull += np.diff(graph.adjacency.indptr)
        pull **= HUB_PULL if graph.has_features else HUB_PULL_WITHOUT_FEATURES
    known = rng.permutation(labelled)[:MOST_KNOWN]
    chosen, stands_for = np.empty(0, dtype=int), np.empty(0)
    while wanted := min(count, len(candidates), len(chosen) + AT_ONCE) - len(chosen):
        sample = rng.permutation(graph.nodes)[:SAMPLE]
        offered = rng.permutation(np.setdiff1d(candidates, chosen))[:SAMPLE]
        alike = _alike(space, offered, sample)
        before = np.zeros(len(sample), dtype=alike.dtype)
        for part in _in_parts(np.append(known, chosen[-MOST_KNOWN:])):
            before = np.maximum(before, _alike(space, part, sample).max(axis=0, initial=0))
        rows = _most_covering(alike, before, uncertainty[sample], pull[offered], wanted)
        nearest = np.vstack([before, alike[rows]]).argmax(axis=0)
        shares = np.bincount(nearest, minlength=wanted + 1)[1:] / len(sample)
        chosen = np.append(chosen, offered[rows])
        stands_for = np.append(stands_for, shares * graph.nodes)
    return Choice(chosen, stands_for)


def _alike(space: Rows, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Squared, so that a few near nodes count for more than many distant ones."""
    alike = space(rows) @ space(columns).T
    return np.square(alike.clip(min=0, out=alike), out=alike)


def _in_parts(rows: np.ndarray) -> list[np.ndarray]:
    """So that a second table of all pairs does not raise the peak memory."""
    return np.array_split(rows, 1 + len(rows) // AT_ONCE)


def _most_covering(
    alike: np.ndarray, covered: np.ndarray, uncertainty: np.ndarray, pull: np.ndarray, count: int
) -> list[int]:
    """A gain can only fall, so only the row that leads needs computing anew."""
    gains = np.hstack([(part - covered).clip(min=0) @ uncertainty for part in _in_parts(alike)])
    gains, rows = gains * pull, list[int]()
    while len(rows) < count:
        row = int(gains.argmax())
        gains[row] = (alike[row] - covered).clip(min=0) @ uncertainty * pull[row]
        if gains[row] == gains.max():
            rows.append(row)
            gains[row], covered = -1, np.maximum(covered, alike[row])
    return rows
