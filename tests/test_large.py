"""What only a large graph meets: compiled products, work in pieces, threads and batches."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import torch

from deeper_insights import InputError, predict
from deeper_insights.core import threads
from deeper_insights.core.project import ROOT
from deeper_insights.graphs import graph as graphs
from deeper_insights.graphs import products
from deeper_insights.learning.learner import Learner
from deeper_insights.models.auto import tables
from deeper_insights.models.auto.views import clusters
from deeper_insights.models.neural.sampled import neighbourhood
from deeper_insights.settings.config import Config
from graphs import communities, first_of_each, of, scattered


@pytest.fixture
def as_if_large(monkeypatch):
    def shrink():
        monkeypatch.setattr(threads, "ROWS_AT_ONCE", 128)
        monkeypatch.setattr(products, "COMPILED_ABOVE", 0)
        monkeypatch.setattr(tables, "MOST_SAMPLED", 500)
        monkeypatch.setattr(clusters, "VOTING_ABOVE", 0)
        monkeypatch.setattr(graphs, "DENSE_AT_ONCE", 0)

    return shrink


@pytest.mark.parametrize("width", [1, 10, 16, 17, 100])
def test_the_compiled_product_is_scipys(as_if_large, width):
    as_if_large()
    rng = np.random.default_rng(width)
    matrix = sp.random_array((300, 200), density=0.02, format="csr", dtype="f", rng=rng)
    dense = rng.standard_normal((200, width), dtype="f")
    with threads.using_threads(3):
        np.testing.assert_allclose(products.times(matrix, dense), matrix @ dense, atol=1e-5)


@pytest.mark.parametrize("large", [False, True])
def test_spreading_ends_at_the_dense_pagerank(as_if_large, large):
    if large:
        as_if_large()
    graph = scattered(0, nodes=300)  # more than one piece
    looped, x = graph.adjacency.toarray() + np.eye(300), graph.features.toarray()
    wanted = 0.2 * np.linalg.solve(np.eye(300) - 0.8 * looped / looped.sum(axis=1)[:, None], x)
    spread = products.Neighbours(graph.adjacency).spread(x, 0.2, 80)
    np.testing.assert_allclose(spread, wanted, atol=1e-5)


def test_work_is_cut_alike_for_any_number_of_threads(as_if_large):
    """Sums over pieces would round differently, which rounded probabilities seldom show."""
    as_if_large()
    for count in (1, 3):
        with threads.using_threads(count):
            starts = threads.by_rows(lambda rows: np.full(300, rows.start)[rows], 300)
        assert np.array_equal(starts, np.arange(300) // 128 * 128)


def test_a_dense_matrix_is_converted_in_pieces(as_if_large):
    as_if_large()
    x = np.asfortranarray(np.random.default_rng(0).integers(3, size=(300, 4)) * 1.5)
    converted = graphs.canonical(x)
    assert np.array_equal(converted.toarray(), x) and converted.nnz == np.count_nonzero(x)


@pytest.mark.parametrize("method", ["auto", "cluster_expand"])
@pytest.mark.parametrize("features", [True, False])
def test_pieces_keep_the_accuracy_and_threads_change_nothing(as_if_large, method, features):
    graph, truth = communities(size=400, inside=0.02, between=0.002)
    inputs = graph.adjacency, first_of_each(truth, 5), graph.features if features else None
    whole = predict(*inputs, method=method, folds=2)
    as_if_large()
    one, three = (predict(*inputs, method=method, folds=2, threads=count) for count in (1, 3))
    pd.testing.assert_frame_equal(one, three, check_exact=True)
    assert one.attrs == three.attrs
    assert (one["label"] == truth).mean() > max(0.85, (whole["label"] == truth).mean() - 0.01)


@pytest.mark.slow
def test_neighbours_correct_nodes_that_are_far_from_every_label(monkeypatch):
    rng, truth = np.random.default_rng(0), np.arange(21_000) % 10
    source, target = rng.integers(len(truth), size=(2, 5 * len(truth)))
    target = np.where(rng.random(len(source)) < 0.7, target - target % 10 + source % 10, target)
    edges = sp.coo_array((np.ones(len(source)), (source, target)))
    x = rng.normal(0, 0.17, (10, 32))[truth] + rng.normal(size=(len(truth), 32))

    def accuracy():
        return (predict(edges, first_of_each(truth, 20), x, folds=0)["label"] == truth).mean()

    voted = accuracy()
    monkeypatch.setattr(clusters, "VOTING_ABOVE", np.inf)
    assert voted > max(0.95, accuracy())


@pytest.mark.parametrize("count", [0, -1, 1.5, "2"])
def test_a_bad_number_of_threads_is_named(count):
    with pytest.raises(InputError, match="threads: "):
        predict(nx.path_graph(4), {0: "a", 3: "b"}, threads=count)


def test_a_sample_has_real_edges_and_no_more_than_asked_for():
    graph, rng = of(nx.barabasi_albert_graph(300, 4, seed=0)), np.random.default_rng(0)
    targets = np.array([250, 0, 7])
    nodes, edges = neighbourhood(graph.adjacency, targets, 2, 5, rng)
    assert list(nodes[:3]) == list(targets) and len(set(nodes)) == len(nodes)
    assert graph.adjacency[nodes[edges.row], nodes[edges.col]].all()
    taken, degree = np.bincount(edges.col), np.diff(graph.adjacency.indptr)
    assert np.array_equal(taken, degree[nodes[: len(taken)]].clip(max=5))


@pytest.mark.parametrize("checkpoint", ["last", "train_accuracy", "val_accuracy"])
def test_batches_that_leave_nothing_out_learn_like_the_whole_graph(monkeypatch, checkpoint):
    monkeypatch.syspath_prepend(ROOT / "data" / "example")
    whole = {"model": "my_model:Sage", "epochs": 20, "checkpoint": checkpoint}
    batched = whole | {"batch_size": 50, "fanout": 100}
    config, (graph, truth) = Config({"definitions": {"a": whole, "b": batched}}), communities()
    engines = [Learner(graph).engine(config.method(name)) for name in "ab"]
    given = first_of_each(truth, 8)
    validation = first_of_each(truth, 8, skip=8) if checkpoint == "val_accuracy" else None
    predicted = [engine.train(given, np.random.default_rng(0), validation) for engine in engines]
    # The training accuracy of batches is counted before their steps, and so one epoch late.
    np.testing.assert_allclose(*predicted, atol=0.2 if checkpoint == "train_accuracy" else 1e-3)
    model = engines[0].new_model(3)
    torch.testing.assert_close(*(engine.predicted(model) for engine in engines))


@pytest.mark.parametrize("definition", [{"batch_size": 8}, {"fanout": 3}])
def test_batch_settings_that_would_do_nothing_are_refused(definition):
    with pytest.raises(InputError, match=f"definitions.m.{next(iter(definition))} needs"):
        Config({"definitions": {"m": definition}}).method("m")
