"""Kernel regression on a node's descriptors, each weighed by how much it tells.

For classes it does what trees would, as accurately. But where the least change to the graph grows
other trees, which answer otherwise for several nodes in a hundred, it hardly moves.
"""

from dataclasses import dataclass, replace

import numpy as np

from deeper_insights.graphs.graph import inverse
from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.problem import Examples, Problem, Scores
from deeper_insights.models.auto.tables import ROUNDING, Affine, Table, rows_of
from deeper_insights.models.auto.views.descriptors import descriptors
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
    known = problem.examples.nodes
    if len(known) < LEAST_LABELS or not problem.folds or not problem.examples.are_classes:
        return None
    table = descriptors(problem)
    rows = rows_of(table, known)
    deviations = rows.std(axis=0)
    factors = np.float32(inverse(BOUND * deviations * (deviations > ROUNDING)))
    bounded = Bounded(Affine(table, rows.mean(axis=0), factors))
    # The folds ask only about the examples and the sample, whose rows are so made once.
    nodes = np.union1d(known, problem.sample)
    made = Made(nodes, rows_of(bounded, nodes))

    def fit(examples: Examples) -> Table:
        scales = _scales(made[examples.nodes], examples.outputs)
        ridge = regress(Affine(made, 0, scales), examples)
        return (
            replace(ridge, space=Affine(bounded, 0, scales))
            if examples is problem.examples
            else ridge
        )

    return problem.cross_validate(fit)


@dataclass(frozen=True)
class Made:
    """The rows of some nodes, which are in ascending order."""

    nodes: np.ndarray
    rows: np.ndarray

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return self.rows[self.nodes.searchsorted(nodes)]  # type: ignore[arg-type]


def _scales(rows: np.ndarray, indicators: np.ndarray) -> np.ndarray:
    """A column's variance becomes the share of it that the classes explain beyond chance."""
    rows = rows - rows.mean(axis=0)
    squares = np.square(rows).sum(axis=0) + ROUNDING
    between = (np.square(indicators.T @ rows) / indicators.sum(axis=0)[:, None]).sum(axis=0)
    relevance = (between / squares - (indicators.shape[1] - 1) / len(rows)).clip(min=0)
    return np.sqrt(VARIANCE * relevance / (relevance.sum() + ROUNDING) * len(rows) / squares)
