"""The estimate, acceptance and suspects, against draws whose truth is known."""

from dataclasses import replace
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import binomtest
from sklearn.metrics import balanced_accuracy_score, precision_score, recall_score

from deeper_insights import InputError, NodeClassifier, expand_labels, predict
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.classification import class_numbers
from deeper_insights.graphs.graph import Graph, unit_rows
from deeper_insights.graphs.labels import keep_only, one_hot
from deeper_insights.settings.config import Config
from deeper_insights.studies.case import Case
from deeper_insights.studies.estimate import coverage, tables
from deeper_insights.tasks.classes import Classes
from deeper_insights.tasks.task import NO_WISHES, Wishes
from deeper_insights.uncertainty.estimate import share, wilson
from deeper_insights.uncertainty.hiding import refit_by_folds, with_absent_classes
from deeper_insights.uncertainty.kinds import of_labelled_kind
from deeper_insights.uncertainty.random_order import labelled_top, random_order
from deeper_insights.uncertainty.sample import Evidence, Sample, support
from deeper_insights.uncertainty.selection import in_graph
from graphs import communities, first_of_each, of

GRAPH, TRUTH = communities(size=150, inside=0.03, between=0.004)
ORDER = np.random.default_rng(1).permutation(len(TRUTH))
UNIFORM = keep_only(TRUTH, ORDER[:100])


@pytest.fixture(scope="module")
def model():
    return NodeClassifier(GRAPH.adjacency, GRAPH.features)


def mixture(rng, nodes=600, classes=5, distance=2.0):
    """Gaussian classes of unequal sizes: the truth, the points and Bayes's probabilities."""
    sizes = np.arange(1, classes + 1) / np.arange(1, classes + 1).sum()
    truth = rng.choice(classes, nodes, p=sizes)
    points = distance * one_hot(truth) + rng.normal(size=(nodes, classes))
    return truth, points, softmax(distance * points + np.log(sizes), axis=1)


def assessed(pick, seed, **shape):
    """The estimated accuracy from the labels that `pick` chooses, or None; and the true one."""
    rng = np.random.default_rng(seed)
    truth, points, probabilities = mixture(rng, **shape)
    target = Classes.target(keep_only(truth, pick(truth, probabilities)), np.unique(truth))
    rows, others = target.rows, np.flatnonzero(~target.is_given)
    near = support(of(nx.cycle_graph(rng.permutation(len(truth)))).adjacency, target.is_given)
    hidden = replace(Sample.of(target.values, probabilities[rows]), design_effect=2)
    compared = partial(in_graph, rows, others, near, unit_rows(points).__getitem__, rng)
    evidence = target.task.evidence(target.values, hidden, probabilities[others], compared)
    found = target.task.assess(evidence, {}, NO_WISHES).estimates.get("accuracy")
    return found, np.mean(probabilities.argmax(axis=1)[others] == truth[others])


def accepted_of(truth, probabilities, labels=1000):
    """Whether each node after the labelled ones is accepted at 90%, is right, and its class."""
    task, sample = Classes(np.unique(truth)), Sample.of(truth[:labels], probabilities[:labels])
    others = probabilities[labels:]
    calibration = task.calibrate(Evidence(sample, sample, others), Wishes(precision=0.9))
    table = task.answers(others, calibration, None)
    return table.assign(right=table["label"] == truth[labels:])


def anywhere(count):
    return lambda truth, _: np.random.default_rng(truth).permutation(len(truth))[:count]


def per_class(*counts):
    def pick(truth, _):
        order = anywhere(len(truth))(truth, _)
        return np.concatenate([order[truth[order] == k][:n] for k, n in enumerate(counts)])

    return pick


def test_the_interval_is_wilsons():
    sample = replace(Sample.of(np.zeros(30), np.ones((30, 1))), design_effect=1.5)
    wanted = binomtest(16, 20).proportion_ci(method="wilson")
    assert share(sample, np.arange(30) < 24) == pytest.approx((0.8, *wanted))


def test_the_figures_per_class_are_scikit_learns():
    truth, _, probabilities = mixture(np.random.default_rng(0))
    sample, pair = Sample.of(truth, probabilities), (truth, probabilities.argmax(1))
    found = Classes(np.arange(5)).assess(Evidence(sample, sample, probabilities), {}, NO_WISHES)
    for ours, theirs in (("recall", recall_score), ("precision", precision_score)):
        assert list(found.by_class[ours]) == pytest.approx(theirs(*pair, average=None))
    balanced = found.estimates["balanced_accuracy"].value
    assert balanced == pytest.approx(balanced_accuracy_score(*pair))
    assert found.estimates["baseline"].value == np.bincount(truth).max() / len(truth)


def test_every_label_is_hidden_once_and_one_learnt_by_heart_gets_no_credit():
    given = np.array([0, 0, 0, 1, 2, 2, -1])

    def by_heart(labels):
        assert set(labels) == set(range(-1, labels.max() + 1))
        return np.where(labels[:, None] < 0, np.eye(labels.max() + 1)[-1], one_hot(labels))

    def fit(rest):
        return with_absent_classes(by_heart, class_numbers(rest), 3)

    target = Classes.target(given)
    hidden = refit_by_folds(fit, target, target.folds(5, np.random.default_rng(0)))
    np.testing.assert_array_equal(hidden, np.eye(3)[[2] * 6])


@pytest.mark.parametrize("pick", [anywhere(100), per_class(*[10] * 5)])
def test_fair_labels_get_a_figure_that_holds(pick):
    found, truth = zip(*(assessed(pick, seed) for seed in range(40)), strict=True)
    value, low, high = np.array(found).T
    assert abs(np.mean(value - truth)) < 0.04
    assert np.mean((low <= truth) & (truth <= high)) >= 0.9
    assert np.median(high - low) < 0.35


@pytest.mark.parametrize(
    "pick",
    [
        per_class(20, 20, 1, 1, 1),
        per_class(2, 3, 2, 60, 25),
        lambda _, probabilities: probabilities.max(axis=1).argsort()[:100],
        lambda _, probabilities: probabilities.max(axis=1).argsort()[-100:],
    ],
)
def test_lopsided_or_chosen_labels_get_no_wrong_figure(pick):
    for found, truth in (assessed(pick, seed) for seed in range(5)):
        assert found is None or found.low <= truth <= found.high


@pytest.mark.parametrize("counts", [(1, 20), (3, 60), (5, 20), (15, 150)])
def test_a_class_that_only_seems_rare_gets_no_figure(counts):
    assert assessed(per_class(*counts), 0, classes=2, distance=0.01)[0] is None


def test_a_class_that_the_graph_shows_to_be_rare_gets_one():
    rng = np.random.default_rng(0)
    truth = (rng.random(5000) < 0.03).astype(int)
    points = 1.5 * one_hot(truth) + rng.normal(size=(5000, 2))
    probabilities = softmax(1.5 * points + np.log([0.97, 0.03]), axis=1)
    hidden = Sample.of(truth[:800], probabilities[:800])
    assert Classes(np.arange(2)).evidence(truth[:800], hidden, probabilities[800:], list).sample


@pytest.mark.parametrize("seed", range(2))
def test_uniform_labels_among_many_classes_are_a_random_sample(seed):
    rng = np.random.default_rng(seed)
    truth = rng.integers(200, size=3000)
    probabilities = softmax(6 * one_hot(truth) + rng.normal(size=(3000, 200)), axis=1)
    hidden = Sample.of(truth[:1000], probabilities[:1000])
    assert Classes(np.arange(200)).evidence(truth[:1000], hidden, probabilities[1000:], list).sample


def test_the_top_of_the_random_order_is_recognised_among_other_labels():
    ids = pd.Index([f"n{i}" for i in range(2000)])
    order, is_given = random_order(ids, 0), np.arange(2000) < 100
    assert not len(labelled_top(order, is_given))
    asked = np.delete(order[:30], [4, 17])  # two were left blank
    is_given[asked] = True
    assert set(asked) <= set(labelled_top(order, is_given)) <= set(order[:32])
    grown = ids.insert(0, "new")[random_order(ids.insert(0, "new"), 0)]
    assert list(grown.drop("new")) == list(ids[order])


def test_the_summary_says_why_there_is_no_figure(model):
    lopsided = np.where(TRUTH == 0, first_of_each(TRUTH, 60), first_of_each(TRUTH, 12))
    table = model.fit(lopsided).report(precision=0.8)
    assert np.isnan(table.attrs["estimated_accuracy"])
    assert "no random sample" in table.attrs["summary"]
    assert "suggest --random" in table.attrs["summary"]
    assert list(table["accepted"]) == list(lopsided >= 0)


def test_nodes_of_a_kind_without_labels_are_told_apart():
    sides = of(nx.complete_bipartite_graph(40, 40))
    assert list(of_labelled_kind(sides, np.arange(30))) == [True] * 40 + [False] * 40
    assert of_labelled_kind(sides, np.arange(5)).all()  # so few may be on one side by chance
    papers = np.arange(120) < 60
    typed = Graph.of(nx.to_scipy_sparse_array(nx.complete_graph(120)), np.c_[papers, ~papers])
    assert list(of_labelled_kind(typed, np.arange(30))) == list(papers)


def test_check_labels_are_only_scored_on(model):
    given = first_of_each(TRUTH, 1)
    alone = model.fit(given).predict_proba()
    nodes = model.suggest(100, random=True)["node"]
    check = pd.Series(TRUTH[nodes], nodes)
    check.iloc[:10] = 9  # a class that the method has not seen
    table = model.fit(given, check_labels=check).report()
    pd.testing.assert_frame_equal(model.predict_proba(), alone)
    assert table.attrs["estimated_accuracy"] == pytest.approx(
        100 * np.mean(model.predict()[nodes] == check)
    )
    assert not set(nodes) & set(model.suggest(300)["node"])
    with pytest.warns(UserWarning, match="not learnt from"):
        model.fit(first_of_each(TRUTH, 2), check_labels={0: 0})
    assert model.predict_proba().loc[0].max() < 1


def test_labels_from_a_review_are_not_scored_on(model):
    unsure = model.fit(UNIFORM).predict_proba().max(axis=1).nsmallest(60).index
    table = model.fit(UNIFORM, corrections=pd.Series(TRUTH[unsure], unsure)).report()
    assert "from 100 hidden labels" in table.attrs["summary"]
    low, high = table.attrs["estimated_interval"]
    assert low < 100 * (table["label"] == TRUTH)[table["source"] != "given"].mean() <= high


def test_the_accepted_reach_the_precision_and_are_not_too_few():
    reached, enough = [], []
    for seed in range(20):
        truth, _, probabilities = mixture(np.random.default_rng(seed), 6000)
        probabilities = softmax(3 * np.log(probabilities), axis=1)  # far too sure
        table = accepted_of(truth, probabilities).sort_values("confidence", ascending=False)
        by_threshold = table["right"].expanding().mean()
        reached.append(table.query("accepted")["right"].mean() >= 0.885)
        enough.append(table["accepted"].sum() >= 0.8 * np.flatnonzero(by_threshold >= 0.9).max())
    assert np.mean(reached) >= 0.9 and np.mean(enough) >= 0.9


@pytest.mark.parametrize("count", [30, 150, 1000])
def test_a_class_that_is_sure_and_often_wrong_is_not_accepted_however_rare(count):
    truth, _, probabilities = mixture(np.random.default_rng(0), 6000, classes=4, distance=3)
    rare = np.linspace(0, 5999, count).astype(int)
    probabilities = np.c_[probabilities, np.zeros(6000)]
    probabilities[rare], truth[rare[::2]] = [0.001] * 4 + [0.996], 4
    assert set(accepted_of(truth, probabilities).query("accepted")["label"]) == {0, 1, 2, 3}


def test_too_few_labels_accept_nothing(model):
    table = model.fit(keep_only(TRUTH, ORDER[:15])).report(precision=0.9)
    assert list(table["accepted"]) == list(table["source"] == "given")
    assert "about 22 random labels" in table.attrs["summary"]  # 0.9 ** 22 < 0.1 < 0.9 ** 21


def test_the_expansion_adds_what_is_accepted():
    arguments = GRAPH.adjacency, UNIFORM, GRAPH.features
    table = predict(*arguments, precision=0.9).query("accepted")
    columns = ["node", "label", "confidence"]
    assert len(table) > 200
    assert expand_labels(*arguments, precision=0.9)[columns].equals(
        table[columns].reset_index(drop=True)
    )


@pytest.mark.parametrize("precision", [0, 1, 90, "0.9", True, np.nan])
def test_a_bad_precision_is_refused(precision):
    with pytest.raises(InputError, match="between 0 and 1"):
        predict("absent.csv", precision=precision)


def test_flipped_labels_lead_the_suspects_until_they_are_reviewed(model):
    noisy, wrong = UNIFORM.copy(), ORDER[:5]
    noisy[wrong] = (noisy[wrong] + 1) % 3
    suspects = model.fit(noisy).suspects()
    assert list(suspects) == ["node", "given", "likelier", "probability"]
    found = suspects[:5][suspects["node"][:5].isin(wrong)]
    assert len(found) >= 4
    assert list(found["likelier"]) == list(TRUTH[found["node"]])
    pd.testing.assert_frame_equal(pd.DataFrame(model.report().attrs["suspect_table"]), suspects)
    first = suspects.iloc[0]
    model.fit(noisy, corrections={int(first["node"]): int(first["given"])})
    assert list(model.suspects()["node"]) == list(suspects["node"][1:])


def test_the_surveys_measurement():
    splits = Config()["splits"] | {"test": 200, "validation": 0}
    case = Case("made", GRAPH, Truth.of(TRUTH, list("abc")), Config(), splits)
    runs = coverage.measure(case, ["60uniform", "1to20"], 1, 2, doubled="60uniform")
    plain, doubled, lopsided = runs.itertuples()
    assert plain.low < plain.accuracy < plain.high and plain.flipped == 6
    assert doubled.accuracy > 70 and np.isnan(lopsided.estimate) and lopsided.accepted == 0
    titles = Config().titles
    assert list(tables.coverage(runs, titles).grid["With a figure"][::2]) == ["100.0", "0.0"]
    assert len(tables.acceptance(runs, titles).grid) == 1


@pytest.mark.parametrize("trials", [7, 23.7, 80])
def test_an_interval_holds_a_share_of_all_or_nothing(trials):
    assert (wilson(0.0, trials)[0], wilson(1.0, trials)[1]) == (0, 1)
