"""The runs in a job's files. Files number the classes as the data set does, and a method only
those that have a given label."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from deeper_insights.core.seeds import Seed
from deeper_insights.data.splits import renumbered, seen_first
from deeper_insights.graphs.labels import UNKNOWN, class_count, load_labels
from deeper_insights.learning.learner import Run
from deeper_insights.settings.budgets import runs_in


class DrawnRun(NamedTuple):
    name: str
    row: int  # in every file of its batch
    run: Run  # in the method's numbers
    order: np.ndarray  # the data set's number for each of the method's, and then the others

    def method_labels(self, labels: np.ndarray) -> np.ndarray:
        return renumbered(labels, self.order)

    def dataset_labels(self, labels: np.ndarray) -> np.ndarray:
        return renumbered(labels, self.order.argsort())

    def method_columns(self, columns: np.ndarray) -> np.ndarray:
        return columns.take(self.order[: class_count(self.run.given)], axis=1)

    def dataset_columns(self, columns: np.ndarray) -> np.ndarray:
        whole = np.zeros((len(columns), len(self.order)), dtype=columns.dtype)
        whole[:, self.order[: columns.shape[1]]] = columns
        return whole


def drawn_runs(files: Mapping[str, Any], budgets: Sequence[str], seed: Seed) -> list[DrawnRun]:
    """From the file `given`, and from `validation` if there is one."""
    given = load_labels(files["given"])
    validation = load_labels(path) if (path := files.get("validation")) else None
    classes = max(class_count(labels) for labels in (given, validation) if labels is not None)
    runs = []
    for row, (budget, number) in enumerate(runs_in(budgets, len(given))):
        order = seen_first(given[row], classes)
        labels, held_out = renumbered(given[row], order), None
        if validation is not None:
            held_out = renumbered(validation[row], order)
            held_out[held_out >= class_count(labels)] = UNKNOWN  # no method could get these right
        run = Run(labels, (*seed, budget, number), held_out)
        runs.append(DrawnRun(f"{budget}/{number}", row, run, order))
    return runs
