"""The estimator objects, one for each kind of target. All keep a graph from round to round."""

import os
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

from deeper_insights.core.errors import InputError
from deeper_insights.core.threads import using_threads
from deeper_insights.predicting.arguments import as_wishes, check_whole
from deeper_insights.predicting.predictor import Predictor
from deeper_insights.predicting.previous import read_previous
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.returned import expanded, reported
from deeper_insights.reading.dataset import Dataset
from deeper_insights.tasks.task import task_of

if TYPE_CHECKING:
    import networkx as nx
    from torch_geometric.data import Data

Table: TypeAlias = pd.DataFrame | str | os.PathLike[str]
GraphLike: TypeAlias = "Data | nx.Graph | sp.sparray | sp.spmatrix | np.ndarray | Table | None"
PerNode: TypeAlias = "Table | pd.Series | Mapping[Hashable, Any] | ArrayLike | sp.sparray | None"


class NodeEstimator:
    """What the estimators share: predict a graph's nodes from a few labels, round after round.

    The graph is read once, and the first `fit` does all work that needs no labels.
    A model can be pickled, before or after `fit`.

    Parameters
    ----------
    graph : PyG Data, networkx graph, adjacency matrix, data frame of edges, or path
        A `Data` object brings its own `x`, and its `y` within `train_mask`.
    features : table, mapping, array or str, optional
        Numbers for each node: a table or a path, a mapping from node to vector, an array in the
        graph's node order, or the name of a networkx attribute.
    nodes : data frame or path, optional
        One table with an id, perhaps a label, and columns of any kind, which become features:
        numbers, booleans, categories, dates, text and lists of numbers.
    method : str, default "auto"
        Any method that needs no validation set, such as "union" or "lp".
    seed : int, default 0
    threads : int, optional
        One per core by default. It changes no result.
    config : mapping, optional
        Settings as in the workflow's config file, such as the `definitions` of your own methods.
    **reading_options
        The command line's, such as `unlabelled="NA"` or `keep_columns=["title"]`.

    Raises
    ------
    InputError
        For bad input, here and in every method. A failed `fit` leaves the model as it was.
    """

    target: ClassVar[str]

    def __init__(
        self,
        graph: GraphLike = None,
        features: PerNode = None,
        nodes: Table | None = None,
        method: str | None = "auto",
        seed: int = 0,
        *,
        threads: int | None = None,
        config: Mapping[str, Any] | None = None,
        **reading_options: Any,
    ) -> None:
        if reading_options.get("target", self.target) != self.target:
            raise InputError(f"target: {type(self).__name__} has the target {self.target}.")
        inputs = {"graph": graph, "features": features, "nodes": nodes, "method": method}
        inputs |= {"seed": seed, "config": config, **reading_options}
        with using_threads(threads):
            self._predictor = Predictor(**inputs | {"target": self.target})
        self._params, self._threads = inputs | {"threads": threads}, threads
        self._data: Dataset | None = None
        self._result: Result | None = None

    def __repr__(self) -> str:
        method, seed = self._predictor.method.id, self._params["seed"]
        return f"{type(self).__name__}(method={method!r}, seed={seed})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as `sklearn.base.clone` needs them."""
        return dict(self._params)

    def set_params(self, **params: Any) -> Self:
        """Change some of the constructor's arguments. The model then needs a new `fit`."""
        vars(self).update(vars(type(self)(**self._params | params)))
        return self

    def fit(
        self, labels: PerNode = None, *, corrections: PerNode = None, check_labels: PerNode = None
    ) -> Self:
        """Learn from these labels, in place of those of any earlier `fit`.

        Parameters
        ----------
        labels : table, mapping, array, str, or a list of tables, optional
            In the forms of `features`; by default the graph's or the node table's own. In an
            array, None and NaN mean unlabelled, and so do negative numbers among classes.
            One class is enough for `suggest`.
        corrections : like `labels`, optional
            Labels that override the others. Of a list, the later table wins.
        check_labels : like `labels`, optional
            A random sample that is not learnt from, only scored on.

        Returns
        -------
        NodeEstimator
            The model itself.
        """
        with using_threads(self._threads):
            data = self._predictor.read(labels, corrections, check_labels, unlabelled_ok=True)
            if not data.target:
                self._predictor.read(labels, corrections, check_labels)  # its refusal says why
            enough = task_of(data.target).can_learn(data.target.values)
            result = self._predictor.fit(data) if enough else None
        self._data, self._result = data, result
        return self

    def predict(self) -> pd.Series:
        """The answer for each node: its given label, or the prediction.

        Returns
        -------
        Series
            By node. It has a gap for a node with neither features nor a path to a label.
        """
        return self._answers()[self._ready().task.answer]

    def score(self, labels: PerNode) -> float:
        """How good the predictions are for these further labels, by the task's usual measure.

        That is the accuracy for classes, R² for numbers, micro-F1 for tags, and the average
        precision for a search. Nodes whose labels were given to `fit` are left out.
        """
        result = self._ready()
        truth = self._predictor.reader.truth(labels, result.data).without(result.target.rows)
        if not truth:
            raise InputError("labels: all of these were given to fit, so none can score it.")
        return result.task.score(result.answers.loc[truth.rows], truth.values)

    def suggest(self, count: int = 20, *, random: bool = False, skip: Any = None) -> pd.DataFrame:
        """The nodes most worth labelling next, the best first. It works before any `fit`, too.

        Parameters
        ----------
        count : int, default 20
        random : bool, default False
            Draw a random sample instead, to be labelled and given as `check_labels`.
        skip : list of nodes, or tables as for `labels`, optional
            Nodes that are not to be offered, such as an earlier list with rows left blank.

        Returns
        -------
        DataFrame
            The columns node, label (empty, for you to fill in), guess, confidence and reason.
        """
        check_whole("count", count, 1)
        with using_threads(self._threads):
            data = self._data or self._predictor.read(unlabelled_ok=True)
            table = self._predictor.suggest(data, count, random, skip, self._result)
        return table.reset_index(drop=True)

    def report(
        self, *, folds: int = 5, previous: Table | None = None, **wishes: float | None
    ) -> pd.DataFrame:
        """The predictions with their estimate, as the function `predict` returns them.

        Parameters
        ----------
        folds, previous, precision, coverage, share
            As in `deeper_insights.predict`.
        """
        with using_threads(self._threads):
            return reported(self._judged(folds, previous, **wishes))

    def suspects(self, *, folds: int = 5) -> pd.DataFrame:
        """The given labels that the rest contradict, the most doubtful first.

        Returns
        -------
        DataFrame
            The columns node, given and likelier, and how sure the rest are of the latter.
        """
        with using_threads(self._threads):
            return self._judged(folds).suspects.reset_index(drop=True)

    def _ready(self) -> Result:
        if self._result is not None:
            return self._result
        if self._data is None:
            raise InputError("The model has no labels yet. Call fit first.")
        only = task_of(self._data.target).labels(self._data.target.values[:1])[0]
        raise InputError(f"labels: only one {self.target}, '{only}'. At least two are needed.")

    def _judged(self, folds: int, previous: Any = None, **wishes: float | None) -> Result:
        check_whole("folds", folds, 0)
        result, asked = self._ready(), as_wishes(**wishes)
        result.task.check(asked)
        previous = read_previous(previous, result.data)
        return replace(result, wishes=asked, folds=folds, previous=previous)

    def _answers(self, result: Result | None = None) -> pd.DataFrame:
        with using_threads(self._threads):
            return (result or self._ready()).answers.set_index("node")


class _WithProbabilities(NodeEstimator):
    @property
    def classes_(self) -> np.ndarray:
        """The classes or tags of the last `fit`, in the order of `predict_proba`'s columns."""
        if self._data is None:
            raise AttributeError("classes_ is set by fit.")
        return task_of(self._data.target).names

    def predict_proba(self) -> pd.DataFrame:
        """The probability of each class or tag for each node.

        Returns
        -------
        DataFrame
            Nodes × `classes_`. A given label has probability 1.
        """
        answers = self._answers()
        return answers.iloc[:, -len(self.classes_) :].set_axis(self.classes_, axis=1)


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
        folds = self._predictor.config["predict"]["folds"] if precision else 0
        with using_threads(self._threads):
            return expanded(self._judged(folds, precision=precision))


class NodeTagger(_WithProbabilities):
    """Give each node a set of tags. The parameters are those of `NodeEstimator`.

    `predict` joins a node's tags by ";".
    """

    target = "tags"


class NodeRegressor(NodeEstimator):
    """Give each node a number. The parameters are those of `NodeEstimator`."""

    target = "number"

    def predict_interval(self, coverage: float = 0.9) -> pd.DataFrame:
        """The columns low and high by node, which hold this share of the true values."""
        return self._answers(self._judged(5, coverage=coverage))[["low", "high"]]


class NodeRanker(NodeEstimator):
    """Search for more nodes like some examples. The parameters are those of `NodeEstimator`.

    Where the labels name several classes, `positive=` says which is sought. `predict` gives each
    node's rank.
    """

    target = "search"

    def decision_function(self) -> pd.Series:
        """Each node's score, which is higher the likelier the node is a hit."""
        return self._answers()["score"]
