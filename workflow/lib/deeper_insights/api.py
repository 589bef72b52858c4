"""The Python interface: the estimators, and a single round as a function."""

from typing import Any

import pandas as pd

from deeper_insights.core.storage import PathLike
from deeper_insights.core.threads import using_threads
from deeper_insights.predicting.arguments import (
    FOLDS,
    as_wishes,
    check_whole,
    refuse_beside_loaded_model,
)
from deeper_insights.predicting.estimator import GraphLike, PerNode, Table
from deeper_insights.predicting.estimators import (
    NodeClassifier,
    NodeRanker,
    NodeRegressor,
    NodeTagger,
)
from deeper_insights.predicting.predictor import Predictor
from deeper_insights.predicting.returned import answered, reported
from deeper_insights.predicting.saved.model import Model

__all__ = [
    "NodeClassifier",
    "NodeRanker",
    "NodeRegressor",
    "NodeTagger",
    "expand_labels",
    "predict",
    "suggest",
]


def predict(
    graph: GraphLike = None,
    labels: PerNode = None,
    features: PerNode = None,
    *,
    nodes: Table | None = None,
    method: str | None = None,
    seed: int = 0,
    folds: int = FOLDS,
    threads: int | None = None,
    precision: float | None = None,
    coverage: float | None = None,
    share: float | None = None,
    corrections: PerNode = None,
    check_labels: PerNode = None,
    previous: Table | None = None,
    save_model: PathLike | None = None,
    load_model: PathLike | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Predict a class, a number or tags for every node from a few labels, or search for more.

    Parameters
    ----------
    graph : PyG Data, networkx graph, adjacency matrix, data frame of edges, or path
        A `Data` object brings its own `x`, and its `y` within `train_mask`. A list of paths is
        joined. With `nodes` or `features` there need be no graph.
    labels, features : table, mapping, array or str, optional
        A table or a path, a mapping from node to value, an array in the graph's node order, or
        the name of a networkx attribute. In an array, None and NaN mean unlabelled, and so do
        negative numbers among classes. A list of tables as `labels` is joined.
    nodes : data frame or path, optional
        One table with an id, perhaps a label, and columns of any kind, which become features.
    method : str, optional
        Any method that needs no validation set; by default "auto".
    seed : int, default 0
    folds : int, default 5
        Of the estimate. 0 skips it.
    threads : int, optional
        One per core by default. It changes no result.
    precision : float, optional
        Adds the column `accepted`: true for the given labels, and for as many predictions as can
        be had with this share of them right.
    coverage : float, optional
        For numbers: the share of the true values that lie between `low` and `high`; by default 0.9.
    share : float, optional
        For a search: the share of the nodes that are hits, if you know it.
    corrections : like `labels`, optional
        Labels that override the others.
    check_labels : like `labels`, optional
        A random sample that is not learnt from, only scored on.
    previous : data frame or path, optional
        An earlier output, to be compared with.
    save_model : path, optional
        Also write the model to this file.
    load_model : path, optional
        Answer with this model, without labels or a refit. The inputs may hold new nodes. Of the
        `attrs` there are then only `summary` and `target`.
    **options
        The command line's reading options, such as `keep_columns=["title"]`. By default the labels
        show what is to be predicted; `target="class"`, `"number"` or `"tags"` says so, and
        `positive=CLASS` asks for a search.

    Returns
    -------
    DataFrame
        For classes the columns node, label, confidence, source and p_CLASS. For numbers node,
        value, low, high and source; for tags node, label, source and p_TAG; and for a search node,
        rank, score and source, the best first. Its `attrs` hold:

        - `summary`, the text of the summary file, and `target`, the kind that was predicted;
        - `estimates`, each measure's value and 95% interval by name, if the labels can tell;
        - `estimated_accuracy` and its `estimated_interval` in percent, or else NaN;
        - `suspects`, the nodes whose given label the rest contradict, and `suspect_table`, the
          columns of their ranked table;
        - with `previous`, `changed`: the columns node, before and now.

    Raises
    ------
    InputError
        For bad input.

    Examples
    --------
    >>> import networkx as nx
    >>> from deeper_insights import predict
    >>> table = predict(nx.karate_club_graph(), {0: "Mr. Hi", 33: "Officer"})
    >>> table.loc[[0, 4, 29], ["node", "label", "source"]]
        node    label     source
    0      0   Mr. Hi      given
    4      4   Mr. Hi  predicted
    29    29  Officer  predicted
    """
    wishes = as_wishes(precision=precision, coverage=coverage, share=share)
    check_whole("folds", folds, 0)
    with using_threads(threads):
        if load_model is not None:
            rounds = {"labels": labels, "corrections": corrections, "check_labels": check_labels}
            refuse_beside_loaded_model(
                **rounds, method=method, previous=previous, save_model=save_model
            )
            inputs = {"features": features, "nodes": nodes, **options}
            return answered(Model.load(load_model), graph, wishes=wishes, **inputs)
        predictor = Predictor(graph, features, nodes, method, seed, **options)
        data = predictor.read_last(labels, corrections, check_labels)
        if save_model is None:  # else the work may be for nodes to come
            predictor.check_leaves_work(data)
        result = predictor.fit(data, wishes, folds, previous)
        if save_model is not None:
            Model.of(result).save(save_model)
        return reported(result)


def expand_labels(
    graph: GraphLike = None,
    labels: PerNode = None,
    features: PerNode = None,
    *,
    nodes: Table | None = None,
    method: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    precision: float | None = None,
    corrections: PerNode = None,
    check_labels: PerNode = None,
    **options: Any,
) -> pd.DataFrame:
    """Add the surest predictions to the labels, for training a model of your own.

    Parameters
    ----------
    graph, labels, features, nodes, method, seed, threads, corrections, check_labels, **options
        As in `predict`.
    precision : float, optional
        Add just the predictions that `predict` accepts at this precision, in place of those
        that the method's expansion picks.

    Returns
    -------
    DataFrame
        The columns node, label, source and confidence, for the `given` and the `added` nodes.

    Examples
    --------
    >>> import networkx as nx
    >>> from deeper_insights import expand_labels
    >>> table = expand_labels(nx.karate_club_graph(), {0: "Mr. Hi", 33: "Officer"})
    >>> list(table), sorted(set(table["source"]))
    (['node', 'label', 'source', 'confidence'], ['added', 'given'])
    """
    as_wishes(precision=precision)
    model = NodeClassifier(graph, features, nodes, method, seed, threads=threads, **options)
    model.fit(labels, corrections=corrections, check_labels=check_labels)
    return model.expand(precision=precision)


def suggest(
    graph: GraphLike = None,
    labels: PerNode = None,
    features: PerNode = None,
    *,
    count: int,
    nodes: Table | None = None,
    seed: int = 0,
    threads: int | None = None,
    random: bool = False,
    skip: Any = None,
    corrections: PerNode = None,
    check_labels: PerNode = None,
    **options: Any,
) -> pd.DataFrame:
    """The nodes most worth labelling next, the best first. There need be no labels yet.

    Parameters
    ----------
    graph, labels, features, nodes, seed, threads, corrections, check_labels, **options
        As in `predict`.
    count : int
    random : bool, default False
        Draw a random sample instead, to be labelled and given as `check_labels`.
    skip : list of nodes, or tables as for `labels`, optional
        Nodes that are not to be offered, such as an earlier list with rows left blank.

    Returns
    -------
    DataFrame
        The columns node, label (empty, for you to fill in), guess, confidence and reason.

    Examples
    --------
    >>> import networkx as nx
    >>> from deeper_insights import suggest
    >>> club = nx.karate_club_graph()
    >>> sorted(club.nodes[node]["club"] for node in suggest(club, count=2)["node"])
    ['Mr. Hi', 'Officer']
    """
    check_whole("count", count, 1)
    with using_threads(threads):
        predictor = Predictor(graph, features, nodes, seed=seed, **options)
        data = predictor.read(labels, corrections, check_labels, unlabelled_ok=True)
        return predictor.suggest(data, count, random, skip).reset_index(drop=True)
