"""The model `auto`: the views' scores, each by the weight that it has earned."""

from dataclasses import dataclass, replace

import numpy as np

from deeper_insights.core.threads import by_rows
from deeper_insights.graphs.graph import Graph, per_graph
from deeper_insights.graphs.products import Nodes
from deeper_insights.graphs.target import Target
from deeper_insights.models.auto.inputs import Inputs
from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.reasons import reason
from deeper_insights.models.auto.stacks import Stack
from deeper_insights.models.auto.stacks.regression import LOGISTIC, SQUARED
from deeper_insights.models.auto.stacks.softmax import SOFTMAX
from deeper_insights.models.auto.tables import Table, rows_of
from deeper_insights.models.auto.views import VIEWS, View
from deeper_insights.models.result import Contribution, Fit

LOSSES = {"softmax": SOFTMAX, "logistic": LOGISTIC, "squared": SQUARED}
LEAST_SHARE = 0.005  # of all weights; a lighter view is not worth asking about every node


@dataclass(frozen=True)
class Stacked:
    """The fitted views and their stack, which give the outputs of any nodes."""

    tables: dict[str, Table]
    stack: Stack
    columns: np.ndarray  # the outputs that had an example; the others are zero

    def __getitem__(self, nodes: Nodes) -> np.ndarray:
        return self.widened(self.stack.outputs(self.tables, nodes))

    def __call__(self, nodes: np.ndarray) -> np.ndarray:
        return rows_of(self, nodes)

    def widened(self, outputs: np.ndarray) -> np.ndarray:
        whole = np.zeros((len(outputs), len(self.columns)), dtype=np.float32)
        whole[:, self.columns] = outputs
        return whole

    def with_weights(self, weights: dict[str, float]) -> "Stacked":
        tables = {name: self.tables[name] for name in weights}
        return Stacked(tables, replace(self.stack, weights=weights), self.columns)


def fit(graph: Graph, target: Target, spaces: np.ndarray) -> Fit:
    problem = score_views(per_graph(Inputs, graph, spaces), target, VIEWS)
    model = stack_views(problem)
    total = sum(model.stack.weights.values())
    ranked = sorted(model.stack.weights.items(), key=lambda item: -item[1])
    model = model.with_weights({name: w for name, w in ranked if w > LEAST_SHARE * total})
    outputs = by_rows(model.__getitem__, graph.nodes)
    outputs[target.rows] = target.outputs

    total = sum(model.stack.weights.values())
    contributions = {
        VIEWS[name].title: Contribution(weight / total, model.with_weights({name: total}))
        for name, weight in model.stack.weights.items()
    }
    shares = {title: contribution.weight for title, contribution in contributions.items()}
    why = reason(problem, outputs, shares)
    return Fit(outputs, contributions, why, model.widened(model.stack.out_of_fold[problem.given]))


def score_views(inputs: Inputs, target: Target, views: dict[str, View]) -> Problem:
    problem = Problem(inputs, target, LOSSES[target.task.loss].standardiser)
    for name, view in views.items():
        if (scores := view.score(problem)) is not None:
            problem.scores[name] = scores
    return problem


def stack_views(problem: Problem) -> Stacked:
    tables = {name: scores.table for name, scores in problem.scores.items()}
    return Stacked(tables, LOSSES[problem.task.loss].stack(problem), problem.columns)
