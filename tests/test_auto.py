"""The default method, on made-up graphs whose class shows in one place each."""

import json
import pickle
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

from deeper_insights import predict
from deeper_insights.features.relevance import related_features
from deeper_insights.features.spaces import embed
from deeper_insights.features.spectral import REGULARISATION, communities
from deeper_insights.graphs.classification import Classification
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import keep_only, labelled, one_hot
from deeper_insights.graphs.products import Neighbours
from deeper_insights.graphs.target import Target, assign_folds
from deeper_insights.models.auto.model import fit
from deeper_insights.models.auto.problem import Examples
from deeper_insights.models.auto.stacks.counts import chance_of_chosen
from deeper_insights.models.auto.views import VIEWS, View
from deeper_insights.models.auto.views.kernel import regress
from deeper_insights.models.auto.views.linear import LinearRidge, Part
from deeper_insights.tasks.number import Number
from deeper_insights.tasks.search import Search
from deeper_insights.tasks.tags import Tags
from graphs import first_of_each

NODES = 600


def blocks(degrees, signal=None, seed=0):
    """`degrees[k][l]`: the edges of a node of class k to class l. `signal`: in its features."""
    rng, degrees = np.random.default_rng(seed), np.array(degrees)
    truth = np.arange(NODES) % len(degrees)
    links = np.triu(rng.random((NODES, NODES)) < degrees[truth][:, truth] * len(degrees) / NODES, 1)
    x = None if signal is None else rng.normal(size=(NODES, 12)) + signal * np.eye(12)[truth]
    return links.astype(float), truth, x


def right(links, truth, x, per_class, **more):
    table = predict(links, first_of_each(truth, per_class), x, folds=0, **more)
    return np.mean(table["label"].fillna(-1) == truth), table


LIKE, UNLIKE, RANDOM = 0.5 + 9 * np.eye(3), 8 * (1 - np.eye(3)), np.full((3, 3), 3)


@pytest.mark.parametrize(
    ("degrees", "signal", "per_class", "words"),
    [
        (LIKE, 0, 1, "edges join like nodes.*nearby labels"),
        (LIKE, None, 1, "edges join like nodes"),
        (LIKE, 1, 150, "edges join like nodes"),
        (RANDOM, 4, 2, "own features"),
        (RANDOM, 4, 10, "as chance would.*own features"),
        (UNLIKE, None, 10, "edges join unlike nodes.*shared neighbours"),
        (UNLIKE, 1.5, 10, "edges join unlike nodes"),
        ([[1, 3], [3, 12]], None, 10, "number of edges"),
    ],
)
def test_it_finds_where_the_class_shows(degrees, signal, per_class, words):
    accuracy, table = right(*blocks(degrees, signal), per_class)
    assert accuracy > 0.88
    assert re.search(words, table.attrs["summary"])


def test_it_is_unsure_where_nothing_shows():
    tables = [right(*blocks(RANDOM, 0, seed), 20)[1] for seed in range(5)]
    assert pd.concat(tables).query("source != 'given'")["confidence"].mean() < 0.45
    assert sum("Little in the graph" in table.attrs["summary"] for table in tables) > 2


def test_weights_count_and_their_unit_does_not():
    links, truth, _ = blocks(np.full((3, 3), 6))
    weighted = links * np.where(truth[:, None] == truth, 20, 1)
    accuracy, table = right(weighted, truth, None, 3)
    assert accuracy > 0.9
    assert right(weighted * 1e9, truth, None, 3)[1]["label"].equals(table["label"])


def test_wild_weights_do_not_hide_the_number_of_edges():
    links, truth, _ = blocks([[2, 4], [4, 16]])
    weights = np.random.default_rng(0).lognormal(sigma=4, size=links.shape)
    plain, wild = (right(edges, truth, None, 50)[0] for edges in (links, links * weights))
    assert wild > plain - 0.02 > 0.9


def test_a_class_with_few_labels_is_not_drowned():
    links, truth, x = blocks(LIKE, 1)
    given = np.where(truth == 0, first_of_each(truth, 60), first_of_each(truth, 2))
    predicted = predict(links, given, x, folds=0)["label"]
    assert min(np.mean(predicted[truth == k] == k) for k in range(3)) > 0.75


@pytest.mark.parametrize("method", ["auto", pytest.param("cluster_expand", marks=pytest.mark.slow)])
def test_a_label_in_another_component_spoils_nothing(method):
    club = nx.Graph(nx.karate_club_graph().edges)
    factions = ["ab"[f != "Mr. Hi"] for _, f in nx.karate_club_graph().nodes(data="club")]
    club.add_node(99)
    table = predict(club, {0: "a", 33: "b", 99: "a"}, method=method, folds=0).set_index("node")
    assert np.mean(table["label"][range(34)] == factions) > 0.9


def examples(given):
    return Examples(labelled(given), one_hot(given[labelled(given)]).astype("f"), are_classes=True)


def test_the_regression_is_kernel_ridge():
    """A huge constant in the kernel stands for the intercept, which has no penalty."""
    space, truth = np.random.default_rng(0).normal(size=(60, 3)), np.arange(60) % 3
    kernel = 1e5 + np.exp(-((space[:, None] - space) ** 2).sum(axis=2) / 2)
    wanted = KernelRidge(0.3, kernel="precomputed").fit(kernel[:15, :15], one_hot(truth[:15]))
    scores = regress(space, examples(first_of_each(truth, 5)))[np.arange(60)]
    assert np.ptp(scores - wanted.predict(kernel[:, :15]), axis=0).max() < 1e-3


def fitted(graph, given):
    return fit(graph, Classification.target(given), embed(graph))


def test_more_labels_of_some_classes_cost_nothing():
    links, truth, x = blocks(1 + 4 * np.eye(5), 1)
    graph, few = Graph.of(links, x), first_of_each(truth, 2)
    lopsided = np.where(truth < 2, first_of_each(truth, 20), few)
    before, after = (
        np.mean((fitted(graph, given).outputs.argmax(axis=1) == truth)[lopsided < 0])
        for given in (few, lopsided)
    )
    assert after > before - 0.03


def test_a_random_sample_tells_the_sizes_of_the_classes():
    links, _, x = blocks(RANDOM, 0)
    truth = (np.arange(NODES) % 10 == 0).astype(int)
    result = fitted(Graph.of(links, x), keep_only(truth, np.arange(40)))
    assert np.mean(result.outputs.argmax(axis=1) == truth) > 0.85


def test_chosen_counts_show_in_the_predictions_or_in_their_repeats():
    def chance(counts, sizes, skill):
        labels, others = (np.repeat(np.arange(len(counts)), each) for each in (counts, sizes))
        rows = skill * np.eye(len(counts)) + (1 - skill) / len(counts)
        return chance_of_chosen(labels, rows[:, labels], rows[:, others])

    assert chance([80, 20], [800, 200], 0.8) < 0.2 < 0.95 < chance([80, 20], [500, 500], 0.8)
    assert (
        chance([31, 22, 9, 5, 2], [200] * 5, 0)
        < 0.1
        < 0.95
        < chance([30, 30, 3, 3, 3], [200] * 5, 0)
    )


def test_noise_columns_are_found_and_cost_nothing():
    club, rng = nx.Graph(nx.karate_club_graph().edges), np.random.default_rng(0)
    columns = {"id": range(34), "age": rng.integers(18, 70, 34), "sex": rng.choice(["f", "m"], 34)}
    plain = predict(club, {0: "a", 33: "b"}, folds=0)
    noisy = predict(club, {0: "a", 33: "b"}, nodes=pd.DataFrame(columns), folds=0)
    assert noisy["label"].equals(plain["label"])
    links, _, x = blocks(LIKE, 2)  # the first three columns tell the class
    assert list(np.flatnonzero(related_features(Graph.of(links, x)))) == [0, 1, 2]


def test_a_column_that_alone_tells_the_class_is_used():
    links, truth, x = blocks(np.full((2, 2), 3), 0)
    x[:, 5] += 5 * truth
    assert not related_features(Graph.of(links, x)).any()
    assert right(links, truth, x, 10)[0] > 0.95


@pytest.mark.parametrize("told_by", ["direction", "type"])
def test_directions_and_types_are_used(told_by):
    rng, truth = np.random.default_rng(0), np.arange(NODES) % 2
    ends = rng.integers(NODES, size=(4 * NODES, 2))
    edges = pd.DataFrame(ends, columns=["source", "target"])
    if told_by == "type":
        edges["type"] = np.array(["x", "y", "z"])[truth[ends].sum(axis=1)]
    else:
        edges[:] = np.where(truth[ends[:, :1]], ends, ends[:, ::-1])
    given = dict(enumerate(truth[:30]))
    table = predict(edges, given, directed=told_by == "direction", folds=0)
    assert np.mean(table["label"] == truth[table["node"]]) > 0.85


def test_the_linear_view_is_ridge_regression():
    links, truth, x = blocks(LIKE, 1)
    graph, given = Graph.of(links, x), first_of_each(truth, 20)
    mean, known = Neighbours(graph.adjacency).mean, labelled(given)
    dense = np.hstack([part / part[known].var(axis=0).sum() ** 0.5 for part in (x, mean @ x)])
    wanted = Ridge(2 * 0.5).fit(dense[known], one_hot(given[known])).predict(dense)
    ridge = LinearRidge([Part(graph.features)], mean, examples(given), 0.5)
    for nodes in (np.arange(NODES), np.arange(0, NODES, 50)):
        np.testing.assert_allclose(ridge.fit(examples(given))[nodes], wanted[nodes], atol=0.05)


def test_out_of_fold_probabilities_do_not_know_their_labels_and_the_fit_pickles():
    links, truth, x = blocks(LIKE, 1)
    given, right_by_luck = first_of_each(truth, 40), []
    given[-1] = 3  # alone in its class
    for seed in range(5):
        given[:120] = np.random.default_rng(seed).permutation(truth[:120])
        result = fitted(Graph.of(links, x), given)
        right_by_luck.append(result.out_of_fold.argmax(axis=1) == given[labelled(given)])
    assert np.mean(right_by_luck) < 0.45
    assert result.out_of_fold[-1, 3] < 1e-9
    np.testing.assert_allclose(result.out_of_fold.sum(axis=1), 1, atol=1e-5)
    nodes = np.arange(5)
    for title, copy in pickle.loads(pickle.dumps(result)).contributions.items():
        wanted = result.contributions[title].outputs(nodes)
        assert copy.weight > 0 and np.array_equal(copy.outputs(nodes), wanted)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edges", [False, True])
@pytest.mark.parametrize("columns", [0, 3])
@pytest.mark.parametrize(
    "given",
    [[0, 1], [0, 1, -1], [0, 0, 1, -1], [0, 0, 1, 1], [*range(120), *range(5), -1]],
    ids=lambda given: f"{max(given) + 1} classes of {len(given)} nodes",
)
def test_odd_graphs_and_labels_give_probabilities(given, columns, edges):
    given = np.array(given)
    x = np.random.default_rng(0).normal(size=(len(given), columns))
    result = fitted(Graph.of(edges * np.eye(len(given), k=1), x), given)
    for probabilities in (result.outputs, result.out_of_fold):
        np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-4)


@pytest.mark.parametrize("name", ["category_alone", "number_alone"])
def test_the_stored_cases_of_one_telling_column(name):
    folder = Path(__file__).parent / "inputs" / "one_column" / name
    wanted = pd.Series(json.loads((folder / "case.json").read_text())["expect"])
    table = predict(folder / "edges.csv", nodes=folder / "nodes.csv", folds=0).set_index("node")
    assert table["label"][wanted.index].tolist() == wanted.tolist()


@pytest.mark.parametrize("shape", [nx.cycle_graph, nx.star_graph, nx.path_graph])
@pytest.mark.parametrize("kind", ["category", "number", "band"])
def test_one_column_settles_the_class_among_noise(kind, shape):
    rng, graph = np.random.default_rng(1), shape(90)
    values = rng.integers(9, size=len(graph))
    column, truth = {
        "category": (np.array(list("abcdefghi"))[values], values % 3),
        "number": (values // 3 + rng.uniform(0, 0.5, len(graph)), values // 3),
        "band": (values // 3 + rng.uniform(0, 0.5, len(graph)), values // 3 % 2),
    }[kind]
    noise = {"age": rng.normal(size=len(graph)), "town": rng.choice(list("xyz"), len(graph))}
    nodes = pd.DataFrame({"id": list(graph), "telling": column, **noise})
    table = predict(graph, dict(enumerate(truth[:27])), nodes=nodes, folds=0)
    seen = np.isin(values, values[:27]) & (table["source"] != "given")
    assert np.mean(table["label"][seen] == truth[seen]) >= 0.98


def test_one_label_per_class_finds_who_sends_and_who_receives():
    rng, truth = np.random.default_rng(0), np.arange(240) % 3
    sending, receiving = np.array([[1, 0.1, 1], [0.1, 1, 1]])[:, truth]
    weights = rng.poisson(0.3 * np.outer(sending, receiving)) * rng.integers(1, 9, (240, 240))
    table = predict(weights, first_of_each(truth, 1), directed=True, folds=0)
    assert np.mean(table["label"] == truth) > 0.9


@pytest.mark.parametrize("signal", [0.7, None])
def test_neither_the_ids_nor_a_lone_node_change_the_answers(signal):
    links, truth, x = blocks(2 + 3 * np.eye(3), signal)
    x, given = np.empty((NODES, 0)) if x is None else x, first_of_each(truth, 25)
    answers = fitted(Graph.of(links, x), given).outputs.argmax(axis=1)
    assert 0.5 < np.mean(answers == truth) < 0.95  # so that many nodes are in doubt

    order = np.random.default_rng(0).permutation(NODES)
    renamed = fitted(Graph.of(links[order][:, order], x[order]), given[order])
    assert np.mean(renamed.outputs.argmax(axis=1) != answers[order]) <= 0.005
    grown = Graph.of(np.pad(links, (1, 0)), np.pad(x, [(1, 0), (0, 0)]))
    outputs = fitted(grown, np.append(-1, given)).outputs[1:]
    assert np.mean(outputs.argmax(axis=1) != answers) <= 0.005


def test_a_new_view_is_one_function_and_one_line(monkeypatch):
    def parity(problem):
        return problem.cross_validate(lambda _: np.eye(3, dtype="f")[np.arange(NODES) % 3])

    links, truth, x = blocks(RANDOM, 0)
    monkeypatch.setitem(VIEWS, "parity", View("the node's number", parity))
    result = fitted(Graph.of(links, x), first_of_each(truth, 20))
    assert next(iter(result.contributions)) == "the node's number"
    assert np.mean(result.outputs.argmax(axis=1) == truth) > 0.99


def test_communities_span_the_leading_eigenvectors():
    graph = Graph.of(blocks(0.3 + 12 * np.eye(4))[0])
    scale = (graph.adjacency.sum(axis=1) + REGULARISATION) ** -0.5
    leading = np.linalg.eigh(scale[:, None] * graph.adjacency.toarray() * scale)[1][:, -4:-1]
    start = np.random.default_rng(0).normal(size=(NODES, 16)).astype("f")
    found = np.linalg.qr(communities(graph.adjacency, start)[:, :3])[0]
    np.testing.assert_allclose(np.linalg.svd(leading.T @ found)[1], 1, atol=1e-3)


def test_folds_hide_each_label_once_and_share_out_each_stratum():
    strata = np.repeat([2, 0, 1], [10, 5, 1])
    folds = assign_folds(strata, 5)
    assert sorted(np.concatenate(folds)) == list(range(16))
    assert all(np.bincount(strata[fold])[[0, 2]].tolist() == [1, 2] for fold in folds)


def other_outputs(task, values, rows, links, x):
    graph = Graph.of(links, x)
    return fit(graph, Target(task, graph.nodes, rows, values[rows]), embed(graph))


def test_a_number_that_follows_a_column_and_a_community_is_found():
    links, truth, x = blocks(LIKE, 0)
    values, rows = np.exp(x[:, 0] + truth), np.arange(100)
    task = Number.of(values[rows])
    predicted = task.decode(other_outputs(task, values, rows, links, x).outputs)
    assert np.median(abs(np.log(predicted.clip(min=1e-9) / values))[100:]) < 0.25


def test_tags_get_probabilities_whether_they_follow_edges_or_columns():
    links, truth, x = blocks(LIKE, 0)
    values = np.column_stack([truth == 0, x[:, 0] > 0.5, np.zeros(NODES, dtype=bool)])
    outputs = other_outputs(Tags(np.arange(3)), values, np.arange(150), links, x).outputs[150:]
    assert ((outputs > 0.5) == values[150:]).mean(axis=0).min() > 0.9
    np.testing.assert_allclose(outputs.mean(axis=0), values[150:].mean(axis=0), atol=0.05)


def test_a_search_ranks_the_examples_community_first():
    links, truth, x = blocks(0.3 + 9 * np.eye(10), 1)
    rows = np.flatnonzero(truth == 0)[:10]
    outputs = other_outputs(Search("a"), truth == 0, rows, links, x).outputs
    assert np.mean(truth[np.argsort(-outputs[:, 0])[:60]] == 0) > 0.85


def test_hidden_numbers_do_not_know_their_own_values():
    links, _, x = blocks(LIKE, 1)
    values, rows = np.random.default_rng(1).normal(size=NODES), np.arange(200)
    result = other_outputs(Number.of(values[rows]), values, rows, links, x)
    assert np.corrcoef(result.out_of_fold[:, 0], values[rows])[0, 1] < 0.15


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edges", [False, True])
@pytest.mark.parametrize("columns", [0, 3])
@pytest.mark.parametrize("labels", [1, 2, 12])
def test_odd_graphs_give_finite_outputs_for_every_task(labels, columns, edges):
    x, rows = np.random.default_rng(0).normal(size=(13, columns)), np.arange(labels)
    for task, values in [
        (Number.of(np.full(labels, 7.0)), np.full(13, 7.0)),
        (Tags(np.arange(2)), np.tile([True, False], (13, 1))),
        (Search("a"), np.ones(13, dtype=bool)),
    ]:
        result = other_outputs(task, values, rows, edges * np.eye(13, k=1), x)
        assert np.isfinite(result.outputs).all() and np.isfinite(result.out_of_fold).all()


@pytest.mark.parametrize("as_number", [False, True])
def test_a_hidden_label_does_not_show_through_its_clique(as_number):
    """Its neighbours' labels are the clique's less its own, from which a model could subtract."""
    links, rows = np.kron(np.eye(6), np.ones((40, 40))), np.arange(0, 240, 2)
    values = np.random.default_rng(0).integers(2, size=240)
    task = Number.of(values[rows].astype(float)) if as_number else Classification(np.arange(2))
    result = other_outputs(task, values, rows, links, None)
    assert np.corrcoef(result.out_of_fold[:, -1], values[rows])[0, 1] < 0.2


def test_a_column_that_splits_a_few_labels_by_luck_does_not_take_over():
    links, truth, _ = blocks(0.3 + 9 * np.eye(2))
    x = np.random.default_rng(0).integers(2, size=(NODES, 16))
    x[:6, 0] = truth[:6]
    assert right(links, truth, x, 3)[0] > 0.95
