"""The parts of `cluster_expand`, and graphs unlike those it was developed on."""

import networkx as nx
import numpy as np
import pytest
from scipy.special import softmax
from sklearn.datasets import make_moons
from sklearn.decomposition import PCA
from sklearn.neighbors import kneighbors_graph

from deeper_insights.expansion.centres import balanced
from deeper_insights.expansion.clusters import surest
from deeper_insights.expansion.result import Expansion
from deeper_insights.features.smoothed import embed, principal
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import held_out_folds, without
from deeper_insights.graphs.walks import Walks
from deeper_insights.learning.learner import Learner
from deeper_insights.settings.config import Config
from deeper_insights.studies.audit.ablated import VARIANTS
from deeper_insights.studies.audit.calibration import binned
from graphs import communities, first_of_each, of

CONFIG = Config()


def accuracy(graph, truth, count, method="cluster_expand"):
    fit, scores = Learner(graph).fit, []
    for run in range(3):
        given = first_of_each(truth, count, skip=run * count)
        probabilities = fit(CONFIG.method(method), given, (run,))
        assert np.isfinite(probabilities).all()
        scores.append(np.mean((probabilities.argmax(axis=1) == truth)[given < 0]))
    return np.mean(scores)


def test_components_match_scikit_learn():
    x = np.random.default_rng(0).normal(size=(50, 6)) * np.arange(1, 7)
    np.testing.assert_allclose(abs(principal(x.copy(), 3)), abs(PCA(3).fit_transform(x)))


def test_balancing_moves_class_sizes_towards_the_prior():
    logits = np.random.default_rng(0).normal([[1], [0]], size=(2, 500))
    plain, _ = balanced(logits, np.array([1, 3]), 0)
    np.testing.assert_allclose(plain, softmax(logits, axis=0), 1e-6)
    assert balanced(logits, np.array([1, 3]), 1)[0].mean(axis=1) == pytest.approx(
        [0.25, 0.75], abs=0.01
    )


def test_only_the_surer_nodes_with_evidence_are_claimed():
    first = np.array([1, 0, 0.9, 0.6, 0.8, 0.55, 0.7, 0.5, 0.2])
    given = np.array([0, 1, *[-1] * 7])
    claims = surest(np.column_stack([first, 1 - first]), given)
    assert list(Expansion(claims).labels(given)) == [0, 1, 0, -1, 0, -1, 0, -1, 1]


def test_no_fold_hides_a_whole_class():
    labels = np.array([0, 1, 1, 2, 2, 2, 2, 1, -1])
    folds = held_out_folds(labels, np.arange(8), 3)
    assert sorted(np.concatenate(folds)) == [1, 2, 3, 4, 5, 6, 7]
    assert all({0, 1, 2} <= set(without(labels, fold)) for fold in folds)


def test_one_label_per_class_beats_union():
    graph, truth = communities(size=150, words=300, inside=0.025, between=0.004)
    assert accuracy(graph, truth, 1) > max(0.9, accuracy(graph, truth, 1, "union"))


@pytest.mark.parametrize("features", ["none", "noise", "constant"])
def test_the_graph_takes_over_from_useless_features(features):
    graph, truth = communities(size=100, classes=4, inside=0.08, between=0.004)
    x = {"noise": np.random.default_rng(0).normal(size=(400, 50)), "constant": np.ones((400, 1))}
    assert accuracy(Graph.of(graph.adjacency, x.get(features)), truth, 5) > 0.88


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_ablation_changes_the_result_and_only_one_ignores_the_walk(variant):
    graph, truth = communities()
    given, embedding = first_of_each(truth, 3), embed(graph, np.random.default_rng(0))
    whole, ablated = (VARIANTS[name](graph, embedding) for name in ("whole method", variant))
    before = ablated.probabilities(given)
    assert np.array_equal(whole.probabilities(given), before) == (variant == "whole method")
    ablated.walks = Walks(graph, absorption=50)
    assert np.array_equal(ablated.probabilities(given), before) == (variant == "no walk")


def test_classes_that_are_not_round():
    x, truth = make_moons(600, noise=0.06, random_state=0)
    assert accuracy(Graph.of(kneighbors_graph(x, 8), x), truth, 10) > 0.97


def test_without_features_the_walk_reaches_far():
    truth = np.repeat([0, 1], 500)
    given = np.array([0, *[-1] * 998, 1])
    probabilities = Learner(of(nx.path_graph(1000))).fit(
        CONFIG.method("cluster_expand"), given, (0,)
    )
    assert np.array_equal(probabilities.argmax(axis=1), truth)


@pytest.mark.parametrize("elsewhere", [[0], [1], [0, 0, 0], [2]])
def test_labels_in_other_components_leave_this_one_alone(elsewhere):
    club = nx.karate_club_graph()
    given = np.array([0, *[-1] * 32, 1])
    method = CONFIG.method("cluster_expand", blend=1)
    alone = Learner(of(club)).fit(method, given, (0,)).argmax(axis=1)
    assert np.mean(alone == [club.nodes[n]["club"] == "Officer" for n in club]) > 0.9

    graph = of(nx.disjoint_union(club, nx.empty_graph(len(elsewhere))))
    beside = Learner(graph).fit(method, np.append(given, elsewhere), (0,)).argmax(axis=1)
    assert list(beside) == [*alone, *elsewhere]


def test_confidence_bins_by_hand():
    bins = binned(np.array([0.55, 0.59, 0.95, 1.0]), np.array([True, False, True, True]))
    np.testing.assert_allclose(bins, [[5, 2, 1.14, 1], [9, 2, 1.95, 2]])
