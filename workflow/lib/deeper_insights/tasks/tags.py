"""Each node has a set of tags."""

from dataclasses import dataclass

import numpy as np

from deeper_insights.graphs.target import Task


@dataclass(frozen=True, eq=False)
class Tags(Task):
    """A value is a row of booleans, one for each of `names`. The outputs are their probabilities."""

    names: np.ndarray

    name = "tags"
    loss = "logistic"

    def encode(self, values: np.ndarray) -> np.ndarray:
        return values

    def strata(self, values: np.ndarray) -> np.ndarray:
        """Each node's rarest tag, which a fold could most easily take all of."""
        return np.where(values, values.sum(axis=0), np.inf).argmin(axis=1)
