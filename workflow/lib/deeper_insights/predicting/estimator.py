"""What the estimator objects share: a graph that is kept from round to round, and a model."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias, cast

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

from deeper_insights.core.errors import InputError
from deeper_insights.core.storage import PathLike
from deeper_insights.core.threads import using_threads
from deeper_insights.predicting.arguments import (
    FOLDS,
    as_wishes,
    check_whole,
    refuse_beside_loaded_model,
)
from deeper_insights.predicting.predictor import Predictor, warn
from deeper_insights.predicting.previous import read_previous
from deeper_insights.predicting.result import Result
from deeper_insights.predicting.returned import answered, reported
from deeper_insights.predicting.saved.model import Model
from deeper_insights.reading.dataset import Dataset
from deeper_insights.tasks.task import NO_WISHES, Task, Wishes, task_of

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
    # A loaded estimator has only the model, and a fitted one makes that when it is first needed.
    _predictor: Predictor | None = None
    _data: Dataset | None = None
    _result: Result | None = None
    _model: Model | None = None
    _threads: int | None = None
    _params: Mapping[str, Any] = MappingProxyType({})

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
        inputs: dict[str, Any] = {"graph": graph, "features": features, "nodes": nodes}
        inputs |= {"method": method, "seed": seed, "config": config, **reading_options}
        reading_options["target"] = self.target
        with using_threads(threads):
            self._predictor = Predictor(**inputs | reading_options)
        self._params, self._threads = inputs | {"threads": threads}, threads

    def __repr__(self) -> str:
        if self._predictor is None:
            return f"{type(self).__name__}.load(…)"
        method, seed = self._predictor.method.id, self._params["seed"]
        return f"{type(self).__name__}(method={method!r}, seed={seed})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as `sklearn.base.clone` needs them."""
        return dict(self._params)

    def set_params(self, **params: Any) -> Self:
        """Change some of the constructor's arguments. The model then needs a new `fit`."""
        self.__dict__ = vars(type(self)(**{**self._params, **params}))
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
        predictor = self._with_graph()
        with using_threads(self._threads):
            data = predictor.read(labels, corrections, check_labels, unlabelled_ok=True)
            if not data.target:
                predictor.read(labels, corrections, check_labels)  # its refusal says why
            enough = task_of(data.target).can_learn(data.target.values)
            # A method for classes alone needs no calibration, which would cost it further fits.
            folds = FOLDS if predictor.method.takes_target else 0
            result = predictor.fit(data, folds=folds) if enough else None
        self._data, self._result, self._model = data, result, None
        return self

    def predict(self, graph: GraphLike = None, **inputs: Any) -> pd.Series:
        """The answer for each node: its given label, or the prediction.

        Parameters
        ----------
        graph, features, nodes, **reading_options : optional
            As for the constructor, to answer for these nodes without a refit: the grown graph,
            or only the new nodes. Known nodes keep their answers.

        Returns
        -------
        Series
            By node. It has a gap for a node with neither features nor a path to a label.
        """
        return self._table(graph, inputs)[cast(Task, self._task).answer]

    def predict_node(
        self,
        node: Hashable,
        columns: Mapping[str, Any] | None = None,
        edges: Iterable[tuple] = (),
        features: ArrayLike | None = None,
    ) -> dict[str, Any]:
        """One new node's row of the output, in milliseconds: from its cells and its edges."""
        row, notes = self._as_model().predict_node(node, columns, edges, features)
        warn(notes)
        return row

    def save(self, path: PathLike, **wishes: float | None) -> None:
        """Write the model to a file, which holds data and no code.

        A `precision`, `coverage` or `share` becomes the saved model's default.
        """
        if not wishes:
            return self._as_model().save(path)
        with using_threads(self._threads):
            Model.of(self._judged(FOLDS, as_wishes(**wishes))).save(path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """A saved model. It predicts for known and new nodes, but cannot be fitted again."""
        estimator = cls.__new__(cls)
        estimator._model = model = Model.load(path)
        if model.task.name != cls.target:
            raise InputError(f"{path} is a model for {model.task.title}, not a {cls.__name__}.")
        return estimator

    def score(self, labels: PerNode) -> float:
        """How good the predictions are for these further labels, by the task's usual measure.

        That is the accuracy for classes, R² for numbers, micro-F1 for tags, and the average
        precision for a search. Nodes whose labels were given to `fit` are left out.
        """
        result = self._ready()
        truth = self._with_graph().reader.truth(labels, result.data).without(result.target.rows)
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
            data = self._data or self._with_graph().read(unlabelled_ok=True)
            table = self._with_graph().suggest(data, count, random, skip, self._result)
        return table.reset_index(drop=True)

    def report(
        self,
        graph: GraphLike = None,
        *,
        folds: int = FOLDS,
        previous: Table | None = None,
        **more: Any,
    ) -> pd.DataFrame:
        """The predictions with their estimate, as the function `predict` returns them.

        `folds`, `previous`, `precision`, `coverage` and `share` are that function's. Any other
        arguments name new nodes, as for the method `predict`.
        """
        wishes = as_wishes(**{name: more.pop(name, None) for name in Wishes._fields})
        with using_threads(self._threads):
            if not self._asks_model(graph, more):
                return reported(self._judged(folds, wishes, previous))
            refuse_beside_loaded_model(previous=previous)
            return answered(self._as_model(), graph, wishes=wishes, **more)

    def suspects(self, *, folds: int = FOLDS) -> pd.DataFrame:
        """The given labels that the rest contradict, the most doubtful first.

        Returns
        -------
        DataFrame
            The columns node, given and likelier, and how sure the rest are of the latter.
        """
        with using_threads(self._threads):
            return self._judged(folds, NO_WISHES).suspects.reset_index(drop=True)

    @property
    def _task(self) -> Task | None:
        if self._data:
            return task_of(self._data.target)
        return self._model.task if self._model else None

    def _with_graph(self) -> Predictor:
        if self._predictor is None:
            raise InputError("A loaded model only predicts. For this, fit one on the graph.")
        return self._predictor

    def _ready(self) -> Result:
        self._with_graph()
        if self._result is not None:
            return self._result
        if self._data is None:
            raise InputError("The model has no labels yet. Call fit first.")
        only = task_of(self._data.target).labels(self._data.target.values[:1])[0]
        raise InputError(f"labels: only one {self.target}, '{only}'. At least two are needed.")

    def _judged(self, folds: int, wishes: Wishes, previous: Any = None) -> Result:
        check_whole("folds", folds, 0)
        result = self._ready()
        result.task.check(wishes)
        previous = read_previous(previous, result.data)
        return replace(result, wishes=wishes, folds=folds, previous=previous)

    def _as_model(self) -> Model:
        if self._model is None:
            with using_threads(self._threads):
                self._model = Model.of(self._judged(FOLDS, NO_WISHES))
        return self._model

    def _asks_model(self, graph: Any, inputs: dict[str, Any]) -> bool:
        return graph is not None or bool(inputs) or self._predictor is None

    def _table(
        self, graph: Any, inputs: dict[str, Any], wishes: Wishes = NO_WISHES
    ) -> pd.DataFrame:
        with using_threads(self._threads):
            if self._asks_model(graph, inputs):
                return answered(self._as_model(), graph, wishes=wishes, **inputs).set_index("node")
            result = self._ready() if wishes == NO_WISHES else self._judged(FOLDS, wishes)
            return result.table.set_index("node")
