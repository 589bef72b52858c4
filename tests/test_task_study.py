"""The study of numbers, tags and searches: its rivals, its scores, and that no label leaks."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from deeper_insights.core.errors import InputError
from deeper_insights.graphs.target import Target
from deeper_insights.pipeline.plan import Plan
from deeper_insights.settings.config import Config
from deeper_insights.studies.tasks import problems, rivals
from deeper_insights.studies.tasks.tables import by_graph
from deeper_insights.studies.tasks.trials import measure
from graphs import of

SIZES = [40, 180, 200]  # the first community is rare enough for a search
GROUP = np.repeat(range(3), SIZES)
NETWORK = nx.random_partition_graph(SIZES, 0.2, 0.003, seed=1)
NOISE = np.random.default_rng(0).normal(size=len(GROUP))


def scores(task, labels, budget, value):
    nodes = pd.DataFrame({"id": range(len(GROUP)), "label": labels})
    inputs = {"edges": nx.to_pandas_edgelist(NETWORK), "nodes": nodes}
    runs = measure(inputs, {"seed": 0}, task, "toy", [budget], 1)
    return runs.set_index("method")[value].dropna()


def test_pagerank_is_that_of_networkx():
    network = nx.karate_club_graph()
    given = Target(None, 34, np.array([0, 5, 33]), np.array([True, True, False]))
    wanted = nx.pagerank(network, personalization={0: 1, 5: 1})
    np.testing.assert_allclose(
        rivals.pagerank(of(network), given), list(wanted.values()), atol=1e-3
    )


def test_the_commonest_tags_are_those_with_the_best_f1():
    values = np.array([[1, 1, 0]] * 6 + [[1, 0, 0]] * 3 + [[1, 0, 1]], bool)
    _, chosen = rivals.commonest_tags(Target(None, 12, np.arange(10), values))
    assert chosen.tolist() == [[True, True, False]] * 12


def test_a_number_that_the_communities_fix_is_found():
    assert scores("number", 10 * GROUP + NOISE, 100, "error_removed")["auto"] > 70


def test_no_method_finds_a_number_that_is_noise():
    removed = scores("number", NOISE, 100, "error_removed")
    assert list(removed.index) == ["auto", "trees", "boosting"] and removed.max() < 5


def test_tags_that_the_communities_fix_are_found():
    tags = np.array(["a;b", "b;c", "d"], object)[GROUP]
    tags[:5] += [f";rare {number}" for number in range(5)]  # most of which no given node has
    f1 = scores("tags", tags, 100, "micro_f1")
    assert min(f1["auto"], f1["walk"]) > 90 and f1["commonest"] < 70


def test_a_search_is_scored_on_the_nodes_that_were_not_given():
    precision = scores("search", GROUP, 80, "average_precision")
    assert precision["chance"] == pytest.approx(100 * 20 / (420 - 100))
    assert min(precision["auto"], precision["pagerank"]) > 80


def test_a_basket_has_the_departments_of_its_products(monkeypatch):
    edges = pd.DataFrame({"source": ["b1", "b1", "b1", "b2"], "target": ["x", "y", "z", "y"]})
    nodes = pd.DataFrame({"id": ["x", "y", "z", "b1", "b2"], "label": [*"FBF", None, None]})
    monkeypatch.setattr(problems, "walmart_tables", lambda _: (edges, nodes))
    assert list(problems.walmart_baskets(None)[1]["label"].fillna("")) == ["", "", "", "B;F", "B"]


def test_the_table_ends_with_the_mean_over_the_graphs():
    runs = pd.DataFrame({"dataset": [*"aabb"], "run": [0, 1, 0, 1], "f1": [10.0, 20, 30, 60]})
    table = by_graph(runs.assign(labels="9", method="walk"), {"dataset": {}}, "f1", {"a": "A"})
    assert list(table.data["f1"]) == [15, 45, 30]
    assert list(table.grid["Data set"]) == ["A", "b", "Mean"]


def test_a_graph_of_the_wrong_task_is_refused():
    with pytest.raises(InputError, match=r"tasks\.tags: unknown graph 'twitch_views'"):
        Plan(Config({"tasks": {"tags": ["twitch_views"]}}))
