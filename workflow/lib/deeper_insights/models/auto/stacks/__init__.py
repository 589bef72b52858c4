"""A stack joins the views' scores under a task's loss. The hidden labels decide its weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from deeper_insights.graphs.products import Nodes
from deeper_insights.models.auto.problem import Problem, Standardiser
from deeper_insights.models.auto.tables import Table

MOST_OUTPUTS = 400_000  # of hidden labels, to fit to; more would hardly move a dozen weights


@dataclass(frozen=True)
class Stack:
    """A node's outputs are the link of: the intercepts, plus the views' scores less their
    biases, each times its weight."""

    weights: dict[str, float]
    biases: dict[str, np.ndarray]
    intercepts: np.ndarray
    link: Callable[[np.ndarray], np.ndarray]
    out_of_fold: np.ndarray  # the examples' outputs, each from the folds that it is not in

    def outputs(self, tables: Mapping[str, Table], nodes: Nodes) -> np.ndarray:
        count = nodes.stop - nodes.start if isinstance(nodes, slice) else len(nodes)
        sums = np.tile(self.intercepts.astype(np.float32), (count, 1))
        for name, weight in self.weights.items():
            sums += weight * (tables[name][nodes] - self.biases[name])
        return self.link(sums)


class Loss(NamedTuple):
    standardiser: Standardiser
    stack: Callable[[Problem], Stack]
