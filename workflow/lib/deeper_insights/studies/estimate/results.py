"""The product's own result on a graph of a study, so that what is measured is what users get."""

import numpy as np
import pandas as pd

from deeper_insights.core.seeds import Seed
from deeper_insights.graphs.target import Target
from deeper_insights.learning.learner import Run
from deeper_insights.predicting.result import Result
from deeper_insights.reading.dataset import Dataset
from deeper_insights.studies.case import Case
from deeper_insights.tasks.task import NO_WISHES, Wishes


def dataset_of(case: Case, target: Target) -> Dataset:
    graph = case.graph
    described = np.diff(graph.features.indptr) > 0
    return Dataset(
        graph, pd.RangeIndex(graph.nodes), target, target.without(target.rows), described
    )


def result_of(
    case: Case, target: Target, seed: Seed, folds: int = 0, wishes: Wishes = NO_WISHES
) -> Result:
    method = case.config.method("auto")
    fit = case.learner.outcome(method, Run(target, seed))
    return Result(dataset_of(case, target), fit, case.learner, method, case.config, wishes, folds)
