"""The labelling loop."""

import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from deeper_insights import InputError, NodeClassifier, cli, predict, suggest
from deeper_insights.core.project import ROOT
from deeper_insights.uncertainty import choosing
from graphs import communities, first_of_each

GRAPH, TRUTH = communities(size=60, classes=4, inside=0.15, between=0.004)


@pytest.mark.parametrize("features", [None, GRAPH.features])
def test_without_labels_each_class_is_asked_for(features):
    table = suggest(GRAPH.adjacency, features=features, count=4)
    assert list(table) == ["node", "label", "guess", "confidence", "reason"]
    assert sorted(TRUTH[table["node"]]) == [0, 1, 2, 3]
    assert table[["label", "guess"]].isna().all(axis=None)
    assert table.equals(suggest(GRAPH.adjacency, features=features, count=4))


@pytest.mark.parametrize("seen", [1, 3])
def test_classes_without_a_label_come_first(seen):
    given = np.where(seen > TRUTH, first_of_each(TRUTH, 4), -1)
    table = suggest(GRAPH.adjacency, given, GRAPH.features, count=4 - seen, target="class")
    assert sorted(TRUTH[table["node"]]) == list(range(seen, 4))


def test_the_guess_is_the_prediction():
    given = first_of_each(TRUTH, 2)
    table = suggest(GRAPH.adjacency, given, GRAPH.features, count=20).dropna(subset="guess")
    said = predict(GRAPH.adjacency, given, GRAPH.features, folds=0).loc[table["node"]]
    assert list(table["guess"]) == list(said["label"])
    assert "given" not in set(said["source"])


def test_many_nodes_come_once_each_and_no_more_than_there_are(monkeypatch):
    monkeypatch.setattr(choosing, "AT_ONCE", 7)
    with pytest.warns(UserWarning, match="Only 32 nodes"):
        table = suggest(nx.karate_club_graph(), {0: "a", 33: "b"}, count=50)
    assert sorted(table["node"]) == list(range(1, 33))


def test_the_lazy_choice_is_the_plain_greedy_one():
    rng = np.random.default_rng(0)
    alike, uncertainty, pull = rng.random((30, 50)) ** 4, rng.random(50), 1 + rng.random(30)
    covered, wanted = np.zeros(50), []
    for _ in range(8):
        wanted.append(int(((alike - covered).clip(min=0) @ uncertainty * pull).argmax()))
        covered = np.maximum(covered, alike[wanted[-1]])
    assert choosing._most_covering(alike, np.zeros(50), uncertainty, pull, 8) == wanted


@pytest.mark.parametrize("count", [0, -1, 2.5, "3", True])
def test_a_bad_count_is_refused(count):
    with pytest.raises(InputError, match="count"):
        suggest(GRAPH.adjacency, count=count)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_the_loop_on_the_command_line(tmp_path, monkeypatch, kind):
    def run(command, *arguments):
        edges = str(ROOT / "data/example/edges.csv")
        monkeypatch.setattr(sys, "argv", ["", command, "--edges", edges, *arguments])
        cli.main()

    monkeypatch.chdir(tmp_path)
    form, files = kind.replace("xlsx", "excel"), []
    for name in (f"first.{kind}", f"second.{kind}"):
        for _ in range(2):  # a file that is not filled in may be replaced
            run("suggest", *files, "--count", "3", "--out", name)
        table = getattr(pd, f"read_{form}")(name).assign(label=["x", "y", None])
        getattr(table, f"to_{form}")(name, index=False)
        with pytest.raises(SystemExit, match="holds labels"):
            run("suggest", *files, "--count", "3", "--out", name)
        files += ["--labels", name]
    run("predict", *files, "--out", "p.csv")
    given = pd.read_csv("p.csv").query("source == 'given'")
    assert sorted(given["label"]) == list("xxyy")


def test_what_was_left_blank_is_not_offered_again():
    model = NodeClassifier(GRAPH.adjacency, GRAPH.features).fit(first_of_each(TRUTH, 2))
    first = model.suggest(5)
    for skip in (first, first["node"], list(first["node"])):
        assert not set(first["node"]) & set(model.suggest(5, skip=skip)["node"])


def test_a_random_sample_is_uniform_and_shows_no_guess():
    star, labels = nx.star_graph(9), {1: "a", 2: "b"}
    tables = [suggest(star, labels, count=4, random=True, seed=seed) for seed in range(12)]
    assert all(table["guess"].isna().all() for table in tables)
    counts = pd.concat(tables)["node"].value_counts()
    assert sorted(counts.index) == [0, *range(3, 10)]
    assert chisquare(counts).pvalue > 0.01


def test_rounds_end_with_an_estimate_that_holds():
    graph, truth = communities(size=150, inside=0.03, between=0.008)
    model, labels = NodeClassifier(graph.adjacency, graph.features), {}
    for _ in range(4):
        table = model.suggest(25)
        labels |= {node: truth[node] for node in table["node"]}
        model.fit(labels)
    assert list(table["guess"].isna()) == list(table["reason"] == "Drawn at random")
    report = model.report()
    low, high = report.attrs["estimated_interval"]
    assert "labels that suggest drew at random" in report.attrs["summary"]
    assert low < 100 * (report["label"] == truth)[report["source"] != "given"].mean() <= high


def test_a_nodes_text_is_shown_unasked():
    nodes = ROOT / "data/example/nodes.csv"
    table = suggest(ROOT / "data/example/edges.csv", nodes=nodes, count=3)
    assert list(table)[5:] == ["summary"]
    assert list(table["summary"]) == list(pd.read_csv(nodes, index_col=0)["summary"][table["node"]])
