"""Ranks, shortfalls, gains and the verdict, on tables that can be checked by hand."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from deeper_insights.evaluation import ranks
from deeper_insights.evaluation.facts import like_edges
from deeper_insights.reporting.style import method_look
from deeper_insights.reporting.table import Marked, Table
from deeper_insights.studies.survey import tables as survey
from deeper_insights.studies.survey.verdict import judge
from graphs import communities

TITLES = {"dataset": {"g": "G", "h": "H"}, "method": {name: name for name in "abc"}}
# c is slow, so it has one run, and h cannot have it.
RUNS = {"g": {"a": [50, 90], "b": [60, 60], "c": [55]}, "h": {"a": [70, 70], "b": [70, 70]}}
SCORES = pd.DataFrame(
    [
        (dataset, "3perclass", method, run, float(accuracy), 6 - (dataset == "h"))
        for dataset, methods in RUNS.items()
        for method, runs in methods.items()
        for run, accuracy in enumerate(runs)
    ],
    columns=["dataset", "budget", "method", "run", "accuracy", "given_labels"],
)


def test_ranks_use_the_shared_runs_and_no_absent_method():
    data = survey.mean_ranks(SCORES, TITLES).data.set_index(["graphs", "method"])["rank"]
    assert data.to_dict() == {(2, "a"): 1.75, (2, "b"): 1.25, (1, "a"): 3, (1, "b"): 1, (1, "c"): 2}


def test_shortfalls_are_paired():
    assert list(ranks.shortfalls(SCORES)["shortfall"]) == [5, 10, 5, 0, 0]


def test_leads_are_paired_and_averaged_run_by_run():
    data = survey.leads(SCORES, TITLES, "a").data.set_index(["other", "dataset"])
    assert data[["gain", "runs"]].apply(tuple, axis=1).to_dict() == {
        ("b", "g"): (10, 2),
        ("b", "h"): (0, 2),
        ("b", "Mean"): (5, 2),
        ("c", "g"): (-5, 1),
        ("c", "Mean"): (-5, 1),
    }


def test_the_critical_difference_matches_demsars_example():
    assert ranks.critical_difference(graphs=14, methods=4) == pytest.approx(1.25, abs=0.005)
    assert ranks.cliques(pd.Series([1, 1.5, 2.2, 2.4, 5]), 1) == [(1, 1.5), (1.5, 2.4)]


def test_a_table_says_where_a_class_was_too_small():
    facts = pd.DataFrame({"dataset": ["g", "h"], "classes": 2})
    table = survey.at_budget(SCORES, facts, TITLES, "3perclass")
    assert "H has 5 labels, not 6" in table.note and "G has" not in table.note
    assert table.grid.set_index("Method").loc["c", "H"] == "not available"


def test_the_verdict_tells_graphs_and_kinds_apart():
    means = {"up": 3, "also_up": 4, "level": 0.1, "down": -3}
    rows = [
        (d, "b", "m", "o", run, mean + (-1) ** run)
        for d, mean in means.items()
        for run in range(10)
    ]
    gains = pd.DataFrame(rows, columns=["dataset", "budget", "method", "other", "run", "gain"])
    facts = pd.DataFrame({"dataset": list(means), "like_above_chance": [0.8, 0.6, 0.7, 0.1]})
    assert dict(judge(gains, facts)[["dataset", "verdict"]].to_numpy()) == {
        "Most graphs with like edges (3)": "holds",
        "Most graphs with mixed or unlike edges (1)": "does not hold",
        "up": "holds",
        "also_up": "holds",
        "level": "inconclusive",
        "down": "does not hold",
    }


def test_like_edges_match_networkx():
    graph, truth = communities(between=0.04)
    network = nx.from_scipy_sparse_array(graph.adjacency)
    nx.set_node_attributes(network, dict(enumerate(truth)), "class")
    assert like_edges(graph, truth) == pytest.approx(
        {
            "like_edges": np.mean([truth[a] == truth[b] for a, b in network.edges]),
            "like_above_chance": nx.attribute_assortativity_coefficient(network, "class"),
        }
    )


def test_no_two_methods_look_alike():
    titles = {"method": dict.fromkeys(["lp", "union", "auto", *map(str, range(200))], "")}
    looks = [method_look(titles, name) for name in titles["method"]]
    assert len({(look["color"], look["marker"], look["fillstyle"]) for look in looks}) == 203


def test_latex_numbers_are_aligned():
    cells = [Marked("100.0 ± 0.5", "best"), "-9.5 ± 12.0"]
    latex = Table(SCORES, pd.DataFrame({"Method": ["a_1", "b"], "x": cells})).latex("", "a b")
    assert r"\label{tab:a-b}" in latex and "{tabular}{lr}" in latex
    assert r"\phantom{$+$}100.0 $\pm$ \phantom{0}0.5}" in latex
    assert r"\phantom{00}$-$9.5 $\pm$ 12.0" in latex
