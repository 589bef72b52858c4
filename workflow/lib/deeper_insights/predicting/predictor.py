"""The way from a user's inputs to a result. Every caller takes it: Python, commands, workflow."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.graphs.target import Target
from deeper_insights.learning.learner import Learner, Run
from deeper_insights.predicting.arguments import as_options, usable_method
from deeper_insights.predicting.previous import read_previous
from deeper_insights.predicting.result import Result, sources_of, space_of
from deeper_insights.predicting.sampling import is_free, is_of_labelled_kind
from deeper_insights.predicting.suggesting import random_sample, suggestions
from deeper_insights.reading.dataset import Dataset
from deeper_insights.reading.options import hint
from deeper_insights.reading.sources import GraphReader
from deeper_insights.settings.config import Config, merged
from deeper_insights.tasks.task import NO_WISHES, Wishes, task_of


class Predictor:
    """Reads a graph once, and keeps all work that needs no labels from round to round."""

    def __init__(
        self,
        graph: Any,
        features: Any = None,
        nodes: Any = None,
        method: str | None = None,
        seed: int = 0,
        config: Mapping[str, Any] | None = None,
        **reading_options: Any,
    ) -> None:
        self.config = Config(merged(dict(config or {}), {"seed": seed})).for_prediction()
        self.method = usable_method(self.config, method)
        reading_options.pop("target", None)  # until `reading` lands
        self.reader = GraphReader(graph, features, as_options(reading_options), nodes)
        self._learner: Learner | None = None

    def read(
        self,
        labels: Any = None,
        corrections: Any = None,
        check_labels: Any = None,
        *,
        unlabelled_ok: bool = False,
    ) -> Dataset:
        data = _interim(self.reader, labels, corrections, check_labels, unlabelled_ok)
        warn(data.warnings)
        return data

    def read_last(self, labels: Any, corrections: Any, check_labels: Any) -> Dataset:
        """`read`, which then frees the tables that were kept for a further round."""
        data = self.read(labels, corrections, check_labels)
        del self.reader
        return data

    def read_truth(self, labels: Any, data: Dataset) -> Target:
        """Further labels, in the terms of those that `data` has."""
        from deeper_insights.predicting.corrections import read_each

        found = read_each(self.reader, data, labels, "labels").dropna().sort_index()
        truth = data.classes.append(pd.Index(found)).unique().get_indexer(found)
        return Target(data.target.task, len(data.nodes), found.index.to_numpy(int), truth)

    def learner(self, data: Dataset) -> Learner:
        if self._learner is None or self._learner.graph is not data.graph:
            self._learner = Learner(data.graph, self.config["seed"])
        return self._learner

    def fit(
        self, data: Dataset, wishes: Wishes = NO_WISHES, folds: int = 0, previous: Any = None
    ) -> Result:
        """Without `folds` the result has no estimate. `previous` is an earlier output."""
        task_of(data.target).check(wishes)
        learner, previous = self.learner(data), read_previous(previous, data)
        fit = learner.outcome(self.method, Run(data.target, (self.config["seed"], "predict")))
        return Result(data, fit, learner, self.method, self.config, wishes, folds, previous)

    def check_leaves_work(self, data: Dataset) -> None:
        """Refuse labels that leave nothing to predict."""
        sources = sources_of(data, self.method)
        if np.isin(sources, ["given", "unreachable"]).all():
            why = (
                "every node has a label. If one of the labels means that there is none, name it "
                f"with {hint('unlabelled', 'MARK')}"
                if (sources == "given").all()
                else "no node without a label has features, or a path to a node with one"
            )
            raise InputError(f"There is nothing to predict: {why}.")

    def suggest(
        self, data: Dataset, count: int, random: bool, skip: Any, result: Result | None = None
    ) -> pd.DataFrame:
        """By node number. `result` saves a fit."""
        free = is_free(data)
        free[_interim_nodes(self.reader, skip, data)] = False
        offered = free & is_of_labelled_kind(data)
        if others := np.count_nonzero(free & ~offered):
            warn([f"{others:,} nodes of a kind that has no label so far are not offered."])
        if offered.sum() < count:
            warn([f"Only {offered.sum():,} nodes are left to label."])
        if random:
            return random_sample(data, offered, count, self.config["seed"])
        if result is None and task_of(data.target).can_learn(data.target.values):
            result = self.fit(data)
        space = result.space if result else space_of(self.learner(data))
        return suggestions(data, offered, count, self.config["seed"], space, result)


def warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=4)


def _interim(reader, labels, corrections, check_labels, unlabelled_ok):  # until `reading` lands
    from deeper_insights.predicting.corrections import corrected, read_each
    from deeper_insights.tasks.classes import Classes

    first = reader.dataset(labels, unlabelled_ok=unlabelled_ok or corrections is not None)
    overriding = read_each(reader, first, corrections, "corrections").dropna()
    check = read_each(reader, first, check_labels, "check labels").dropna().sort_index()
    if check_labels is not None and check.empty:
        raise InputError("check_labels: no label is filled in.")
    data = corrected(first, overriding, check)
    if len(data.classes) < 2 and not unlabelled_ok:
        reader.dataset(labels)
        raise InputError("Fewer than two classes are left to learn from. Give more labels.")
    data.target = Classes.target(data.labels, data.classes.to_numpy())
    truth = data.classes.append(pd.Index(check)).unique().get_indexer(check)
    data.check = Target(data.target.task, len(data.nodes), check.index.to_numpy(int), truth)
    data.reviewed = overriding.index.to_numpy(int)
    data.added = data.reviewed[first.labels[data.reviewed] < 0]
    data.headline = f"Read {len(data.nodes):,} nodes and {len(data.target):,} labels."
    return data


def _interim_nodes(reader, skip, data):
    import os

    from deeper_insights.predicting.corrections import read_each

    lists = isinstance(skip, list | tuple | set | range | np.ndarray | pd.Index | pd.Series)
    if lists and not any(
        isinstance(item, pd.DataFrame | os.PathLike | Mapping)
        or (isinstance(item, str) and os.path.lexists(item))
        for item in skip
    ):
        skip = pd.DataFrame({"node": pd.Series(list(skip)), "label": None})
    return read_each(reader, data, skip, "skip").index.to_numpy(int)
