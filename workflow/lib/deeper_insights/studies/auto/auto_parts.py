"""What is each of Auto's views worth?"""

from collections.abc import Iterator
from copy import copy

import numpy as np
import pandas as pd

from deeper_insights.evaluation.scoring import accuracy
from deeper_insights.graphs.graph import per_graph
from deeper_insights.graphs.labels import labelled
from deeper_insights.graphs.target import Target
from deeper_insights.models.auto.inputs import Inputs
from deeper_insights.models.auto.model import score_views, stack_views
from deeper_insights.models.auto.tables import rows_of
from deeper_insights.models.auto.views import VIEWS
from deeper_insights.settings.definitions import embedding_step
from deeper_insights.studies.case import Case


def measure(case: Case, budgets: list[str], runs: int) -> pd.DataFrame:
    rows = []
    for budget in budgets:
        for number, run, test in case.runs(budget, runs):
            nodes = labelled(test)
            for without, probabilities in _variants(case, run.target, nodes):
                confidence = 100 * float(probabilities.max(axis=1).mean())
                scores = accuracy(probabilities.argmax(axis=1), test[nodes]), confidence
                rows.append((case.dataset, budget, number, without, *scores))
    columns = ["dataset", "budget", "run", "without", "accuracy", "confidence"]
    return pd.DataFrame(rows, columns=columns)


def _variants(case: Case, target: Target, nodes: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """The probabilities of those nodes from all views, and then from each shorter list."""
    inputs = per_graph(Inputs, case.graph, case.learner.embedding(embedding_step("spaces")))
    whole = score_views(inputs, target, VIEWS)
    tables = {name: rows_of(scores.table, nodes) for name, scores in whole.scores.items()}
    for without in ("", *whole.scores):
        problem = copy(whole)
        problem.scores = {name: each for name, each in whole.scores.items() if name != without}
        outputs = stack_views(problem).stack.outputs(tables, slice(0, len(nodes)))
        yield VIEWS[without].title if without else "nothing", outputs
