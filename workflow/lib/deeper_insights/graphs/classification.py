"""Classes, as far as training needs them.

They are apart from `tasks.classes`, so that the paper's jobs neither import nor depend on all that
`predict` says about a result.
"""

from dataclasses import dataclass

import numpy as np

from deeper_insights.graphs.labels import UNKNOWN, class_count, labelled
from deeper_insights.graphs.target import Target, Task


@dataclass(frozen=True, eq=False)
class Classification(Task):
    """A value is a position in `names`, and the outputs are the classes' probabilities."""

    names: np.ndarray

    name = "class"
    loss = "softmax"

    @classmethod
    def target(cls, given: np.ndarray, names: np.ndarray | None = None) -> Target:
        """From a class number for each node, and `UNKNOWN` where there is none."""
        names, rows = np.arange(class_count(given)) if names is None else names, labelled(given)
        return Target(cls(names), len(given), rows, given[rows])

    def encode(self, values: np.ndarray) -> np.ndarray:
        return values[:, None] == np.arange(len(self.names))

    def strata(self, values: np.ndarray) -> np.ndarray:
        return values


def class_numbers(target: Target) -> np.ndarray:
    """The inverse of `Classification.target`: the form in which the paper's methods take labels."""
    given = np.full(target.nodes, UNKNOWN, dtype=target.values.dtype)
    given[target.rows] = target.values
    return given
