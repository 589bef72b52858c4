"""A prediction with all that its labels tell about it. Each part is computed on first use."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from deeper_insights.core.seeds import generator
from deeper_insights.features.likeness import likeness
from deeper_insights.graphs.classification import class_numbers
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.products import Rows
from deeper_insights.graphs.target import Target
from deeper_insights.learning.learner import Learner
from deeper_insights.models.result import Contribution, Fit
from deeper_insights.predicting import sampling, summary
from deeper_insights.predicting.previous import Comparison, compare_with
from deeper_insights.predicting.suggesting import suggestions
from deeper_insights.predicting.tables import about_nodes, without_kept
from deeper_insights.reading.dataset import Dataset
from deeper_insights.settings.config import Config
from deeper_insights.settings.definitions import embedding_step
from deeper_insights.settings.methods import Method
from deeper_insights.tasks.by_class import printable
from deeper_insights.tasks.number import COVERAGE
from deeper_insights.tasks.task import Assessment, Calibration, Task, Wishes, task_of
from deeper_insights.uncertainty.hiding import refit_by_folds, with_absent_classes
from deeper_insights.uncertainty.sample import Evidence, Sample, support

ONE_FOLD_ABOVE = 200_000  # nodes; each fold costs as much as the prediction itself
QUIET_SECONDS = 2  # before a progress bar appears
SUGGESTED = 20  # nodes, for the page
FEATURES_ALONE = "logistic"


@dataclass(frozen=True, eq=False)
class Result:
    """Its tables are indexed by node number."""

    data: Dataset
    fit: Fit
    learner: Learner
    method: Method
    config: Config
    wishes: Wishes
    folds: int  # of the estimate; none if fewer than two
    previous: pd.DataFrame | None = None  # an earlier output, by node number

    def __getstate__(self) -> dict[str, Any]:
        """Functions do not pickle. Only the page needs the contributions."""
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return state | {"fit": self.fit._replace(contributions={})}

    @property
    def target(self) -> Target:
        return self.data.target

    @property
    def task(self) -> Task:
        return task_of(self.target)

    @property
    def seed(self) -> int:
        return self.config["seed"]

    @property
    def outputs(self) -> np.ndarray:
        return self.fit.outputs

    @property
    def contributions(self) -> Mapping[str, Contribution]:
        return self.fit.contributions

    @cached_property
    def space(self) -> Rows:
        return space_of(self.learner)

    def refit(self, graph: Graph, target: Target) -> np.ndarray:
        """The outputs of the same method on another graph."""
        return Learner(graph, self.seed).fit(self.method, target, (self.seed, "predict"))

    # The nodes

    @cached_property
    def sources(self) -> np.ndarray:
        return sampling.sources_of(self.data, self.method)

    @cached_property
    def given(self) -> np.ndarray:
        return self.target.is_given

    @cached_property
    def answered(self) -> np.ndarray:
        return self.sources != "unreachable"

    @cached_property
    def of_labelled_kind(self) -> np.ndarray:
        return sampling.is_of_labelled_kind(self.data)

    @cached_property
    def candidates(self) -> np.ndarray:
        """Whether each node could be the next to get a label."""
        return sampling.is_free(self.data) & self.of_labelled_kind

    @cached_property
    def support(self) -> np.ndarray:
        return support(self.data.graph.adjacency, self.given)

    # What the labels tell

    @cached_property
    def out_of_fold(self) -> np.ndarray:
        """A row for each given label: the method's own, or else from further fits."""
        own = self.fit.out_of_fold
        return self._refitted(self.method) if own is None else own

    def _refitted(self, method: Method) -> np.ndarray:
        target, seed = self.target, (self.seed, "predict")
        run = partial(self.learner.fit, method, seed=seed)

        def fit(rest: Target) -> np.ndarray:
            if method.takes_target:
                return run(rest)
            return with_absent_classes(run, class_numbers(rest), self.outputs.shape[1])

        each_alone = len(np.unique(target.strata)) == len(target)  # as with one label per class
        folds = [] if each_alone else target.folds(self.folds, generator(*seed, "folds"))
        folds = folds[:1] if target.nodes > ONE_FOLD_ABOVE else folds
        shown = tqdm(folds, "Estimating accuracy", delay=QUIET_SECONDS, leave=False, disable=None)
        return refit_by_folds(fit, target, shown)

    @cached_property
    def evidence(self) -> Evidence:
        target, outputs = self.target, self._answered_outputs()
        hidden = Sample.of(target.values, self.out_of_fold, self.support[target.rows], target.rows)
        if self.folds < 2 and not self.data.check:
            others = outputs[self.candidates & self.answered]
            return Evidence(hidden, None, others, note="The estimate was skipped (--folds).")
        # The space of a method other than Auto takes time, and is not always needed.
        known = hidden, self.of_labelled_kind, lambda nodes: self.space(nodes)
        return sampling.evidence_of(self.data, outputs, *known, self.seed)

    def _answered_outputs(self) -> np.ndarray:
        if self.answered.all():
            return self.outputs
        return np.where(self.answered[:, None], self.outputs, np.nan)

    @cached_property
    def calibration(self) -> Calibration:
        return self.task.calibrate(self.evidence, self.wishes)

    @cached_property
    def assessment(self) -> Assessment:
        return self.task.assess(self.evidence, self.calibration, self.wishes)

    @property
    def coverage(self) -> float:
        """Of the intervals, if the task has any."""
        return self.wishes.coverage or COVERAGE

    @property
    def is_probability(self) -> bool:
        """Whether a search's scores are probabilities."""
        return "probabilities" in self.calibration

    @cached_property
    def features_alone(self) -> float | None:
        """The accuracy without the edges, on the same hidden labels. Auto has tried that itself."""
        sample = self.evidence.sample
        needless = self.fit.out_of_fold is not None or not self.data.graph.has_features
        if needless or not sample or self.data.check:
            return None
        outputs = self._refitted(self.config.method(FEATURES_ALONE).variants[0])
        answers = self.task.answers(
            outputs[self.target.rows.searchsorted(sample.nodes)], {}, sample.support
        )
        return float(
            1 - np.average(self.task.losses(answers, sample.truth), weights=sample.weights)
        )

    # Tables

    @cached_property
    def table(self) -> pd.DataFrame:
        """The output, with a row for each node in order."""
        outputs, task = self._answered_outputs(), self.task
        answers = task.table(outputs, self.calibration, self.support, self.target)
        if "accepted" in answers:
            answers["accepted"] = self.given | (answers["accepted"] & self.of_labelled_kind)
        nodes = np.arange(len(answers))
        return about_nodes(self.data, nodes, task.with_sources(answers, self.sources))

    @property
    def ordered_table(self) -> pd.DataFrame:
        return self.task.in_order(self.table)

    @cached_property
    def answers(self) -> pd.DataFrame:
        """`table` without the user's own columns, whose names could be taken for a task's."""
        return without_kept(self.data, self.table)

    @property
    def accepted(self) -> np.ndarray | None:
        return self.answers["accepted"].to_numpy() if "accepted" in self.answers else None

    @cached_property
    def codes(self) -> np.ndarray:
        return self.task.codes(self.answers)

    @cached_property
    def suspects(self) -> pd.DataFrame:
        """A label that a correction confirms is not suspect."""
        found = self.task.suspects(self.evidence, self.calibration)
        found = found[~found.index.isin(self.data.reviewed) & (self.folds > 1)]
        return about_nodes(self.data, found.index.to_numpy(int), found)

    @cached_property
    def to_review(self) -> tuple[np.ndarray, str]:
        """The unlabelled nodes that need a look, the most urgent first, and why."""
        return self.task.to_review(self.outputs[self.candidates], self.answers[self.candidates])

    @cached_property
    def suggested(self) -> pd.DataFrame:
        return suggestions(self.data, self.candidates, SUGGESTED, self.seed, self.space, self)

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """A row for each class or tag, if the task has any."""
        measures, members = self.assessment.by_class, self.task.members(self.answers)
        given = members[self.given].sum(axis=0)
        counts = pd.DataFrame({"given": given, "predicted": members.sum(axis=0) - given})
        return counts.set_axis(measures.index).join(measures)

    @property
    def class_table(self) -> pd.DataFrame:
        return printable(self.by_class)

    @cached_property
    def corrections(self) -> pd.Series:
        """The decisions of all rounds by node id, as a file would hold them."""
        rows = np.isin(self.target.rows, self.data.reviewed)
        labels = self.task.as_written(self.target.values[rows])
        return labels.set_axis(self.data.nodes[self.target.rows[rows]])

    @cached_property
    def comparison(self) -> Comparison | None:
        if self.previous is None:
            return None
        return compare_with(self.previous, self.answers, self.data, self.evidence, self.calibration)

    @property
    def changed(self) -> pd.DataFrame | None:
        return self.comparison.changed if self.comparison else None

    # Words

    @property
    def summary(self) -> list[str]:
        return summary.in_full(self)

    @property
    def warnings(self) -> list[str]:
        """Beside those of reading."""
        return [*self.assessment.warnings, *summary.worse_than_features(self)]


def space_of(learner: Learner) -> Rows:
    """The space in which nodes are compared, whatever the method."""
    return likeness(learner.graph, learner.embedding(embedding_step("spaces")))
