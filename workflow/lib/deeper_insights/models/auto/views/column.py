"""One column of the node table may settle the target by itself, where components would blur it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.ndimage import convolve1d

from deeper_insights.core.seeds import generator
from deeper_insights.features.relevance import FALSE_ALARMS
from deeper_insights.features.smoothed import TOPICS
from deeper_insights.graphs.graph import Graph, per_graph
from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.problem import Examples, Problem, Scores
from deeper_insights.models.auto.tables import subsample

RADII = (0, 1, 4, 16)  # a number is pooled with so many of the next values on either side
PRIOR_COUNT = 0.1  # examples with the mean outputs, which stand in where a value has no others
BY_LUCK = 0.25  # that a column of noise puts two examples right; no fit counts as better
MOST_COMPARED = 300  # examples, among which a column that settles the target would show


class Column(NamedTuple):
    """Its values are the features times `coding`: a number itself, or a code for a category."""

    features: slice
    coding: np.ndarray
    is_ordered: bool

    def values(self, rows: sp.csr_array) -> np.ndarray:
        return rows[:, self.features] @ self.coding


@dataclass(frozen=True)
class Lookup:
    features: sp.csr_array
    column: Column
    values: np.ndarray  # those that the examples have, ascending
    means: np.ndarray  # of their centred outputs

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        values = self.column.values(self.features[nodes])
        means = np.column_stack([np.interp(values, self.values, each) for each in self.means.T])
        is_known = self.column.is_ordered | np.isin(values, self.values)
        return (means * is_known[:, None]).astype(np.float32)


def best_column(problem: Problem) -> Scores | None:
    """Only if it predicts each example from the others better than any column would by chance."""
    graph, examples = problem.inputs.graph, problem.examples
    some = subsample(np.arange(len(examples.nodes)), MOST_COMPARED)
    rows, outputs = graph.features[examples.nodes[some]].tocsc(), examples.outputs[some]
    columns, least, best = per_graph(_columns, graph), 1.0, None
    for column in columns:
        values = column.values(rows)
        for radius in RADII if column.is_ordered else RADII[:1]:
            if (unexplained := _unexplained(values, outputs, radius, column.is_ordered)) < least:
                least, best = unexplained, (column, radius)
    # Where a few examples hold most of the variance, only those count.
    squares = np.square(outputs - outputs.mean(axis=0)).sum(axis=1, dtype=float)
    count = squares.sum() ** 2 / (np.square(squares).sum() or 1)
    if best is None or max(least, BY_LUCK) ** (count / 2 - 1) * len(columns) > FALSE_ALARMS:
        return None
    return problem.cross_validate(partial(_lookup, graph.features, *best))


def _columns(graph: Graph) -> list[Column]:
    return list(_each_column(graph))


def _each_column(graph: Graph) -> Iterator[Column]:
    for _, kind, start, stop in graph.blocks or [("", "matrix", 0, graph.features.shape[1])]:
        is_narrow = kind == "matrix" and 0 < stop - start <= TOPICS
        if kind == "category" or is_narrow:  # a matrix may hold the indicators of a category
            yield Column(slice(start, stop), generator("codes").random(stop - start), False)
        if kind in ("number", "boolean", "date") or is_narrow:
            yield from (Column(slice(i, i + 1), np.ones(1), True) for i in range(start, stop))


def _pooled(values: np.ndarray, outputs: np.ndarray, radius: int) -> tuple[np.ndarray, ...]:
    """The distinct values, each example's place among them, and each value's sums and count."""
    distinct, places = np.unique(values, return_inverse=True)
    sums = np.zeros((len(distinct), outputs.shape[1] + 1))
    np.add.at(sums, places, np.column_stack([outputs - outputs.mean(axis=0), np.ones(len(values))]))
    sums = convolve1d(sums, np.ones(2 * radius + 1), axis=0, mode="constant")
    return distinct, places, sums[:, :-1], sums[:, -1:] + PRIOR_COUNT


def _unexplained(values: np.ndarray, outputs: np.ndarray, radius: int, is_ordered: bool) -> float:
    """The share of the variance that is left if each example is predicted from the others."""
    distinct, places, sums, counts = _pooled(values, outputs, radius)
    centred = outputs - outputs.mean(axis=0)
    predicted = (sums[places] - centred) / (counts[places] - 1)
    if is_ordered and len(distinct) > 2:
        alone = counts[places, 0] < 2
        predicted[alone] = _interpolated(distinct, sums / counts)[places[alone]]
    total = np.square(centred).sum()
    return float(np.square(centred - predicted).sum() / total) if total else 1


def _interpolated(values: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Each value's means from those of the values on either side."""
    along = ((values[1:-1] - values[:-2]) / (values[2:] - values[:-2]))[:, None]
    return np.vstack([means[1], (1 - along) * means[:-2] + along * means[2:], means[-2]])


def _lookup(features: sp.csr_array, column: Column, radius: int, examples: Examples) -> Lookup:
    values = column.values(features[examples.nodes])
    distinct, _, sums, counts = _pooled(values, examples.outputs, radius)
    return Lookup(features, column, distinct, sums / counts)
