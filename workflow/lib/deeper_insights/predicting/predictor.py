"""The way from a user's inputs to a result. Every caller takes it: Python, commands, workflow."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from deeper_insights.core.errors import InputError
from deeper_insights.learning.learner import Learner, Run
from deeper_insights.predicting.arguments import as_options, usable_method
from deeper_insights.predicting.previous import read_previous
from deeper_insights.predicting.result import Result, space_of
from deeper_insights.predicting.sampling import is_free, is_of_labelled_kind, sources_of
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
        options = as_options({"device": self.config["device"]} | reading_options)
        self.reader = GraphReader(graph, features, options, nodes)
        self._learner: Learner | None = None

    def read(
        self,
        labels: Any = None,
        corrections: Any = None,
        check_labels: Any = None,
        *,
        unlabelled_ok: bool = False,
    ) -> Dataset:
        data = self.reader.dataset(labels, corrections, check_labels, unlabelled_ok=unlabelled_ok)
        warn(data.warnings)
        if corrections is not None and not len(data.reviewed):
            warn(["The corrections change, confirm and add no label."])
        return data

    def read_last(self, labels: Any, corrections: Any, check_labels: Any) -> Dataset:
        """`read`, which then frees the tables that were kept for a further round."""
        data = self.read(labels, corrections, check_labels)
        del self.reader
        return data

    def learner(self, data: Dataset) -> Learner:
        if self._learner is None or self._learner.graph is not data.graph:
            self._learner = Learner(data.graph, self.config["seed"])
        return self._learner

    def fit(
        self, data: Dataset, wishes: Wishes = NO_WISHES, folds: int = 0, previous: Any = None
    ) -> Result:
        """Without `folds` the result has no estimate. `previous` is an earlier output."""
        (task := task_of(data.target)).check(wishes)
        if not task.can_learn(data.target.values):
            raise InputError("labels: they are all the same, so there is nothing to learn from.")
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
        free[self.reader.nodes_in(skip, data)] = False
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
