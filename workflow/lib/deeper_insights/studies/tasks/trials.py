"""Draw some of a graph's labels, predict as `predict` does, and score on all the others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, f1_score

from deeper_insights.core.errors import InputError
from deeper_insights.core.seeds import generator
from deeper_insights.graphs.target import Target
from deeper_insights.predicting.predictor import Predictor
from deeper_insights.predicting.result import Result
from deeper_insights.reading.dataset import Dataset
from deeper_insights.studies.tasks import problems, rivals
from deeper_insights.tasks.number import Number
from deeper_insights.tasks.search import Search
from deeper_insights.tasks.tags import Tags

EXAMPLES = 20  # with which a search starts
RARE = 0.01, 0.1  # the shares of the labelled nodes between which a class is worth a search

Rows = Iterator[dict[str, Any]]


def measure(
    inputs: dict[str, Any],
    config: dict[str, Any],
    task: str,
    name: str,
    budgets: list[int],
    runs: int,
) -> pd.DataFrame:
    """`inputs` are a named graph's `download`, or else a user's files and reading options."""
    if "download" in inputs:
        edges, nodes = getattr(problems, name)(Path(inputs["download"]))
        inputs = {"edges": edges, "nodes": nodes}
    options = inputs | {"target": "class" if task == "search" else task, "positive": None}
    edges, labels = options.pop("edges", None), options.pop("labels", None)
    predictor = Predictor(edges, method="auto", seed=config["seed"], config=config, **options)
    trial = Trial(name, predictor, predictor.read(labels))
    score = {"number": trial.numbers, "tags": trial.tags, "search": trial.search}[task]
    return pd.DataFrame(
        {"dataset": name, "run": run, **row}
        for budget in budgets
        for run in range(runs)
        for row in score(budget, run)
    )


@dataclass(frozen=True)
class Trial:
    name: str
    predictor: Predictor
    data: Dataset  # with every true label

    def numbers(self, count: int, run: int) -> Rows:
        given, test = _divided(self.data.target, self._sample(count, rng := self._rng(count, run)))
        given = replace(given, task=Number.of(given.values))  # its scale has seen the others
        table, median = self._auto(given).answers.iloc[test.rows], np.median(given.values)
        predicted = {"auto": table["value"].astype(float).fillna(median).to_numpy()}
        for method, model in rivals.regressors(int(rng.integers(2**31))).items():
            predicted[method] = rivals.regress(model, self._columns, given)[test.rows]
        for method, values in predicted.items():
            left = np.abs(values - test.values).mean() / np.abs(median - test.values).mean()
            yield {
                "labels": str(count),
                "method": method,
                "error_removed": 100 * (1 - left),
                "rank_correlation": 100 * spearmanr(values, test.values).statistic,
            }

        held = ((table["low"] <= test.values) & (test.values <= table["high"])).to_numpy()
        degrees = np.diff(self.data.graph.adjacency.indptr)[test.rows]
        few, many = np.quantile(degrees, [1 / 3, 2 / 3])
        groups = {"all": degrees >= 0, "few_edges": degrees <= few, "many_edges": degrees >= many}
        for group, members in groups.items():
            yield {"labels": str(count), "method": group, "coverage": 100 * held[members].mean()}

    def tags(self, count: int, run: int) -> Rows:
        given, test = _divided(self.data.target, self._sample(count, rng := self._rng(count, run)))
        answers = {
            "auto": self._auto_tags(given),
            "commonest": rivals.commonest_tags(given),
            "walk": rivals.walked_tags(self.data.graph, given, rng),
        }
        for method, (scores, chosen) in answers.items():
            ranks = np.argsort(np.argsort(-scores[test.rows], kind="stable"))
            sets = {"": chosen[test.rows], "told_": ranks < test.values.sum(axis=1, keepdims=True)}
            yield {"labels": str(count), "method": method} | {
                f"{told}{mean}_f1": 100 * f1_score(test.values, tags, average=mean, zero_division=0)
                for told, tags in sets.items()
                for mean in ("micro", "macro")
            }

    def search(self, others: int, run: int) -> Rows:
        """The runs take the rare classes in turn."""
        rare, rng = self._rare_classes, self._rng(others, run)
        is_sought = self.data.target.values == rare[run % len(rare)]
        truth = replace(self.data.target, task=Search("sought"), values=is_sought)
        drawn = [
            rng.permutation(truth.rows[members])[: min(count, members.sum() // 2)]
            for members, count in ((is_sought, EXAMPLES), (~is_sought, others))
        ]
        given, test = _divided(truth, np.concatenate(drawn))
        rankings = {
            "auto": self._auto(given).outputs[:, 0],
            "pagerank": rivals.pagerank(self.data.graph, given),
            "chance": np.zeros(truth.nodes),
        }
        labels = f"{EXAMPLES} examples" + (f", {others} others" if others else "")
        for method, scores in rankings.items():
            precision = average_precision_score(test.values, scores[test.rows])
            yield {"labels": labels, "method": method, "average_precision": 100 * precision}

    def _auto(self, given: Target) -> Result:
        return self.predictor.fit(replace(self.data, target=given))

    def _auto_tags(self, given: Target) -> tuple[np.ndarray, np.ndarray]:
        """Scores and chosen tags. As for a user, a tag that no given node has is unknown."""
        assert isinstance(given.task, Tags)
        seen = given.values.any(axis=0)
        known = replace(given, task=Tags(given.task.names[seen]), values=given.values[:, seen])
        result, scores = self._auto(known), np.zeros((given.nodes, seen.size))
        scores[:, seen] = result.outputs
        return scores, given.task.members(result.answers)

    def _rng(self, budget: int, run: int) -> np.random.Generator:
        return generator(self.predictor.config["seed"], self.name, budget, run)

    def _sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        rows = self.data.target.rows
        return rng.permutation(rows)[: min(count, len(rows) // 2)]

    @cached_property
    def _columns(self) -> np.ndarray:
        return rivals.columns(self.data.graph)

    @cached_property
    def _rare_classes(self) -> np.ndarray:
        sizes = np.bincount(self.data.target.values)
        shares = sizes / sizes.sum()
        rare = np.flatnonzero((RARE[0] <= shares) & (shares <= RARE[1]) & (sizes >= 2 * EXAMPLES))
        if not len(rare):
            raise InputError(
                f"tasks.search: {self.name} has no class of {RARE[0]:.0%} to {RARE[1]:.0%} of its "
                f"labels with {2 * EXAMPLES} nodes or more."
            )
        return rare


def _divided(truth: Target, given: np.ndarray) -> tuple[Target, Target]:
    """The labels of these nodes, and those of the others."""
    test = truth.without(given)
    return truth.without(test.rows), test
