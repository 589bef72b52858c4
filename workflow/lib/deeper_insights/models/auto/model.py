"""The model `auto`: the views' scores, each by the weight that it has earned."""

from dataclasses import dataclass, replace

import numpy as np

from deeper_insights.core.threads import by_rows
from deeper_insights.graphs.graph import Graph, per_graph
from deeper_insights.graphs.target import Target
from deeper_insights.models.auto.inputs import Inputs
from deeper_insights.models.auto.problem import Problem
from deeper_insights.models.auto.reasons import reason
from deeper_insights.models.auto.stacks import Stack
from deeper_insights.models.auto.stacks.regression import LOGISTIC, SQUARED
from deeper_insights.models.auto.stacks.softmax import SOFTMAX
from deeper_insights.models.auto.tables import Table
from deeper_insights.models.auto.views import VIEWS, View
from deeper_insights.models.result import Contribution, Fit
from deeper_insights.tasks.classes import class_target

LOSSES = {"softmax": SOFTMAX, "logistic": LOGISTIC, "squared": SQUARED}
LEAST_SHARE = 0.005  # of all weights; a lighter view is not worth asking about every node


@dataclass(frozen=True)
class Stacked:
    """The fitted views and their stack, which give the outputs of any nodes."""

    tables: dict[str, Table]
    stack: Stack

    def __call__(self, nodes: np.ndarray) -> np.ndarray:
        return by_rows(lambda part: self.stack.outputs(self.tables, nodes[part]), len(nodes))

    def with_weights(self, weights: dict[str, float]) -> "Stacked":
        tables = {name: self.tables[name] for name in weights}
        return Stacked(tables, replace(self.stack, weights=weights))


def fit(graph: Graph, target: Target, spaces: np.ndarray) -> Fit:
    if isinstance(target, np.ndarray):  # until the learner hands over a Target
        target = class_target(target)
    problem = score_views(per_graph(Inputs, graph, spaces), target, VIEWS)
    model = stack_views(problem, target)
    total = sum(model.stack.weights.values())
    ranked = sorted(model.stack.weights.items(), key=lambda item: -item[1])
    model = model.with_weights({name: w for name, w in ranked if w > LEAST_SHARE * total})
    outputs = by_rows(lambda nodes: model.stack.outputs(model.tables, nodes), graph.nodes)
    outputs[target.rows] = target.outputs

    total = sum(model.stack.weights.values())
    contributions = {
        VIEWS[name].title: Contribution(weight / total, model.with_weights({name: total}))
        for name, weight in model.stack.weights.items()
    }
    shares = {title: contribution.weight for title, contribution in contributions.items()}
    why = reason(problem, outputs, shares)
    return Fit(outputs, contributions, why, model.stack.out_of_fold[problem.given])


def score_views(inputs: Inputs, target: Target, views: dict[str, View]) -> Problem:
    loss = LOSSES[target.task.loss]
    problem = Problem(inputs, target, loss.standardiser, loss.noise)
    for name, view in views.items():
        if (scores := view.score(problem)) is not None:
            problem.scores[name] = scores
    return problem


def stack_views(problem: Problem, target: Target) -> Stacked:
    tables = {name: scores.table for name, scores in problem.scores.items()}
    return Stacked(tables, LOSSES[target.task.loss].stack(problem))
