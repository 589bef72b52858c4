"""Kernel regression on a node's descriptors, each weighed by how much it tells.

For classes it does what trees would, as accurately. But where the least change to the graph grows
other trees, which answer otherwise for several nodes in a hundred, it hardly moves.
"""

from dataclasses import dataclass

import numpy as np

from deeper_insights.graphs.graph import inverse
from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.problem import Examples, Problem, Scores
from deeper_insights.models.auto.tables import ROUNDING, Affine, Table, rows_of
from deeper_insights.models.auto.views.descriptors import Joined, from_labels, without_labels
from deeper_insights.models.auto.views.kernel import regress

LEAST_LABELS = 50  # fewer cannot tell which of so many descriptors matter
BOUND = 1.5  # deviations, beyond which a descriptor's outliers are drawn in
VARIANCE = 0.5  # of all descriptors together, against the kernel's width of 1


@dataclass(frozen=True)
class Bounded:
    source: Table

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return np.tanh(self.source[nodes])


def relevant_descriptors(problem: Problem) -> Scores | None:
    if len(problem.examples.nodes) < LEAST_LABELS or not problem.examples.are_classes:
        return None
    fixed = without_labels(problem)

    def fit(examples: Examples) -> Table:
        table = Joined([fixed, from_labels(problem, examples.nodes, examples.outputs)])
        rows = rows_of(table, examples.nodes)
        centre, deviations = rows.mean(axis=0), rows.std(axis=0)
        factors = inverse(BOUND * deviations * (deviations > ROUNDING)).astype(np.float32)
        scales = _scales(np.tanh((rows - centre) * factors), examples.outputs)
        return regress(Affine(Bounded(Affine(table, centre, factors)), 0, scales), examples)

    return problem.cross_validate(fit)


def _scales(rows: np.ndarray, indicators: np.ndarray) -> np.ndarray:
    """A column counts by the square of its share of variance that the classes explain."""
    rows = rows - rows.mean(axis=0)
    squares = np.square(rows).sum(axis=0) + ROUNDING
    between = (np.square(indicators.T @ rows) / indicators.sum(axis=0)[:, None]).sum(axis=0)
    relevance = (between / squares - (indicators.shape[1] - 1) / len(rows)).clip(min=0) ** 2
    return np.sqrt(VARIANCE * relevance / (relevance.sum() + ROUNDING**2) * len(rows) / squares)
