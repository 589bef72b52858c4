"""A search for more nodes like some examples."""

from dataclasses import dataclass

import numpy as np

from deeper_insights.graphs.target import Task

# Random nodes stand in for counter-examples up to this number. Few of them are what is sought.
COUNTER_EXAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Search(Task):
    """A value is true for an example and false for a counter-example.

    The one output ranks the nodes. It lies between 0 and 1, but is not by itself a probability.
    """

    positive: object  # the name of the class that is sought

    name = "search"
    loss = "logistic"

    def encode(self, values: np.ndarray) -> np.ndarray:
        return values[:, None]

    def strata(self, values: np.ndarray) -> np.ndarray:
        return values.astype(int)

    def background(self, values: np.ndarray) -> int:
        return max(COUNTER_EXAMPLES - np.count_nonzero(~values), 0)
