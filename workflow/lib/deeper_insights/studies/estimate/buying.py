"""Accuracy against the labels bought, for `suggest`'s choice and for simpler ways to pick them."""

from functools import partial

import numpy as np
import pandas as pd

from deeper_insights.core.seeds import generator
from deeper_insights.evaluation.scoring import accuracy
from deeper_insights.graphs.labels import UNKNOWN, keep_only, labelled
from deeper_insights.learning.learner import Run
from deeper_insights.predicting.result import space_of
from deeper_insights.studies.case import Case
from deeper_insights.tasks.classes import narrow_lead
from deeper_insights.uncertainty.choosing import choose
from deeper_insights.uncertainty.hiding import with_absent_classes

STRATEGIES = ("suggest", "uniform", "highest degree", "least confidence")
PER_CLASS = (2, 5, 10, 20)  # times the number of classes: the labels held after each round


def measure(case: Case, runs: int) -> pd.DataFrame:
    """The test nodes cannot be bought, and are at most half of all."""
    truth, classes, rows = case.truth.labels, len(case.truth.classes), []
    for number in range(runs):
        seed = case.config["seed"], case.dataset, "buying", number
        order = generator(*seed).permutation(labelled(truth))
        test, pool = np.split(order, [min(case.config["splits"]["test"], len(order) // 2)])
        classify = partial(case.learner.fit, case.config.method("auto"), seed=seed)
        for strategy in STRATEGIES:
            run, probabilities = Run(np.full_like(truth, UNKNOWN), seed), np.empty((len(truth), 0))
            for per_class in PER_CLASS:
                count = per_class * classes - len(labelled(run.given))
                new = buy(
                    case, strategy, run, pool[run.given[pool] == UNKNOWN], count, probabilities
                )
                run.given[new] = truth[new]
                probabilities = with_absent_classes(classify, run.given, classes)
                score = accuracy(probabilities.argmax(axis=1), keep_only(truth, test))
                rows.append((case.dataset, strategy, per_class, number, score))
    return pd.DataFrame(rows, columns=["dataset", "strategy", "per_class", "run", "accuracy"])


def buy(
    case: Case, strategy: str, run: Run, pool: np.ndarray, count: int, probabilities: np.ndarray
) -> np.ndarray:
    """`pool` is in random order, which breaks ties."""
    graph = case.graph
    if strategy == "suggest":
        has_guesses = np.count_nonzero(probabilities.any(axis=0)) > 1
        doubt = narrow_lead(probabilities) if has_guesses else None
        space, rng = space_of(case.learner), generator(*run.seed, count)
        return choose(graph, space, labelled(run.given), pool, count, doubt, rng).nodes
    lowest_first = {
        "uniform": np.zeros(graph.nodes),
        "highest degree": -graph.adjacency.sum(axis=1),
        "least confidence": probabilities.max(axis=1, initial=0),
    }
    return pool[np.argsort(lowest_first[strategy][pool], kind="stable")[:count]]
