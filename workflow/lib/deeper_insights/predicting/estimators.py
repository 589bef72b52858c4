"""The estimator objects, one for each kind of target."""

from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.threads import using_threads
from deeper_insights.predicting.arguments import as_wishes
from deeper_insights.predicting.estimator import GraphLike, NodeEstimator
from deeper_insights.predicting.returned import expanded


class _WithProbabilities(NodeEstimator):
    @property
    def classes_(self) -> np.ndarray:
        """The classes or tags of the last `fit`, in the order of `predict_proba`'s columns."""
        if self._task is None:
            raise AttributeError("classes_ is set by fit.")
        return self._task.names

    def predict_proba(self, graph: GraphLike = None, **inputs: Any) -> pd.DataFrame:
        """The probability of each class or tag for each node; the inputs are `predict`'s.

        Returns
        -------
        DataFrame
            Nodes × `classes_`. A given label has probability 1.
        """
        table = self._table(graph, inputs)
        return table[[f"p_{name}" for name in self.classes_]].set_axis(self.classes_, axis=1)


class NodeClassifier(_WithProbabilities):
    """Give each node one class. The parameters are those of `NodeEstimator`.

    Examples
    --------
    >>> import networkx as nx
    >>> from deeper_insights import NodeClassifier
    >>> club = nx.karate_club_graph()
    >>> labels = {0: "Mr. Hi", 33: "Officer"}
    >>> model = NodeClassifier(club).fit(labels)
    >>> model.predict()[[4, 29]].tolist()
    ['Mr. Hi', 'Officer']
    >>> for node in model.suggest(count=3)["node"]:
    ...     labels[node] = club.nodes[node]["club"]
    >>> model.fit(labels).predict_proba().shape
    (34, 2)
    """

    target = "class"

    def expand(self, *, precision: float | None = None) -> pd.DataFrame:
        """The given labels and the surest predictions, as `expand_labels` returns them."""
        folds = self._ready().config["predict"]["folds"] if precision else 0
        with using_threads(self._threads):
            return expanded(self._judged(folds, as_wishes(precision=precision)))


class NodeTagger(_WithProbabilities):
    """Give each node a set of tags. The parameters are those of `NodeEstimator`.

    `predict` joins a node's tags by ";".
    """

    target = "tags"


class NodeRegressor(NodeEstimator):
    """Give each node a number. The parameters are those of `NodeEstimator`."""

    target = "number"

    def predict_interval(
        self, graph: GraphLike = None, *, coverage: float | None = None, **inputs: Any
    ) -> pd.DataFrame:
        """The columns low and high by node, which hold 90% of the true values or `coverage`."""
        return self._table(graph, inputs, as_wishes(coverage=coverage))[["low", "high"]]


class NodeRanker(NodeEstimator):
    """Search for more nodes like some examples. The parameters are those of `NodeEstimator`.

    Where the labels name several classes, `positive=` says which is sought. `predict` gives each
    node's rank.
    """

    target = "search"

    def decision_function(self, graph: GraphLike = None, **inputs: Any) -> pd.Series:
        """Each node's score, which is higher the likelier the node is a hit."""
        return self._table(graph, inputs)["score"]
