"""Numbers, tags and searches: first each task on outputs whose truth is known, then end to end."""

import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import spearmanr
from sklearn import metrics
from sklearn.base import clone

from deeper_insights import (
    InputError,
    NodeClassifier,
    NodeRanker,
    NodeRegressor,
    NodeTagger,
    cli,
    predict,
    suggest,
)
from deeper_insights.tasks.number import Number
from deeper_insights.tasks.search import FIRST, Search
from deeper_insights.tasks.tags import Tags
from deeper_insights.tasks.task import NO_WISHES, Wishes
from deeper_insights.uncertainty.sample import Evidence, Sample
from graphs import communities

GRAPH, CLASSES = communities(size=60, classes=4, inside=0.15, between=0.004)
ORDER = np.random.default_rng(0).permutation(len(CLASSES))
NUMBERS = pd.Series(np.exp(CLASSES + np.random.default_rng(1).normal(0, 0.2, len(CLASSES))))
TAGS = pd.Series(np.array(["a", "a;b", "b;c", "c"])[CLASSES])
HITS = pd.Series(np.where(CLASSES == 2, "hit", "miss"))
CASES = {
    "class": (NodeClassifier, pd.Series(CLASSES), ["label", "confidence", "source"]),
    "number": (NodeRegressor, NUMBERS, ["value", "low", "high", "source"]),
    "tags": (NodeTagger, TAGS, ["label", "source", "p_a", "p_b", "p_c"]),
    "search": (NodeRanker, HITS, ["rank", "score", "source"]),
}


def fitted(kind, labels=None, **more):
    estimator, truth, _ = CASES[kind]
    options = {"positive": "hit"} if kind == "search" else {}
    model = estimator(GRAPH.adjacency, GRAPH.features, **options)
    return model.fit(truth[ORDER[:80]] if labels is None else labels, **more)


def judged(task, truth, outputs, labels, wishes=NO_WISHES, support=None):
    """The assessment from the first rows, and the answers for the others."""
    support = np.zeros((len(truth), 2)) if support is None else support
    sample = Sample.of(truth[:labels], outputs[:labels], support[:labels])
    evidence = Evidence(sample, sample, outputs[labels:])
    calibration = task.calibrate(evidence, wishes)
    assert all(np.asarray(array).dtype.kind in "bif" for array in calibration.values())
    answers = task.answers(outputs[labels:], calibration, support[labels:])
    return task.assess(evidence, calibration, wishes), answers


def noisy_numbers(seed, nodes, labels):
    """A heavy tail, whose errors are three times as large for the nodes with the fewest edges."""
    rng = np.random.default_rng(seed)
    degrees, signal = rng.geometric(0.1, nodes), rng.normal(size=nodes)
    truth = np.exp(signal + rng.normal(size=nodes) * (0.15 + 0.45 / np.sqrt(degrees)))
    task = Number.of(truth[:labels])
    return task, truth, task.encode(np.exp(signal)), np.c_[degrees, degrees // 10]


@pytest.mark.parametrize("coverage", [0.5, 0.9])
def test_intervals_hold_for_few_edges_as_for_hubs(coverage):
    task, truth, outputs, support = noisy_numbers(0, 21_000, 1000)
    _, table = judged(task, truth, outputs, 1000, Wishes(coverage=coverage), support)
    held, degrees = pd.Series(truth[1000:]).between(table["low"], table["high"]), support[1000:, 0]
    assert held.mean() == pytest.approx(coverage, abs=0.025)
    for group in (degrees <= 2, degrees >= 20):
        assert held[group].mean() == pytest.approx(coverage, abs=0.05)
    widths = np.log(table["high"] / table["low"])
    assert widths[degrees <= 2].mean() > 1.5 * widths[degrees >= 20].mean()


def test_the_figures_for_numbers_are_scikit_learns():
    signal, noise = np.random.default_rng(0).normal(size=(2, 600))
    task = Number.of((truth := signal + noise)[:500])
    outputs = task.encode(signal)
    found = judged(task, truth, outputs, 500)[0].estimates
    pair = truth[:500], task.decode(outputs[:500]).clip(task.lowest, task.highest)
    wanted = {
        "absolute_error": metrics.mean_absolute_error(*pair),
        "median_error": metrics.median_absolute_error(*pair),
        "r2": metrics.r2_score(*pair),
        "rank_correlation": spearmanr(*pair).statistic,
        "baseline": np.abs(pair[0] - np.median(pair[0])).mean(),
    }
    assert {name: found[name].value for name in wanted} == pytest.approx(wanted, rel=1e-3)


def test_a_mean_error_that_one_node_decides_is_withheld():
    task, truth, outputs, _ = noisy_numbers(1, 200, 100)
    truth[0] = 1e6
    found = judged(task, truth, outputs, 100)[0]
    assert "absolute_error" not in found.estimates and "Median absolute" in found.figure


@pytest.mark.parametrize(("values", "bounds"), [(range(1, 6), (1, 5)), (range(40), (0, np.inf))])
def test_ratings_and_counts_keep_their_bounds(values, bounds):
    rng = np.random.default_rng(0)
    truth = rng.choice(values, 300).astype(float)
    table = judged(Number.of(truth[:50]), truth, 3 * rng.normal(size=(300, 1)), 50)[1]
    assert table.stack().between(*bounds).all()


def test_intervals_among_many_zeros_stay_near_the_values():
    rng = np.random.default_rng(0)
    rate = np.exp(1.5 * rng.normal(size=3000) - 3)
    task = Number.of((truth := rng.poisson(rate).astype(float))[:100])
    table = judged(task, truth, task.encode(rate / 10), 100)[1]
    assert table["high"].max() <= 11 * truth[:100].max()
    assert pd.Series(truth[100:]).between(table["low"], table["high"]).mean() > 0.85


def test_too_few_numbers_give_no_interval():
    task, truth, outputs, _ = noisy_numbers(0, 50, 8)
    found, table = judged(task, truth, outputs, 8)
    assert table["low"].isna().all() and table["value"].notna().all()
    assert "needs 9 labels" in found.acceptance


def test_tags_are_chosen_about_as_well_as_with_hindsight():
    rng = np.random.default_rng(0)
    outputs = expit(2 * rng.normal(size=(4000, 8)) - 3)
    truth, task = rng.random(outputs.shape) < outputs, Tags(np.array(list("abcdefgh")))
    found, table = judged(task, truth, outputs, 500)
    chosen = table["label"].str.get_dummies(";")[task.names].to_numpy(bool)
    ours = metrics.f1_score(truth[500:], chosen, average="micro")
    cuts = np.arange(0.1, 0.6, 0.05)
    best = max(metrics.f1_score(truth[500:], outputs[500:] > c, average="micro") for c in cuts)
    assert task.score(table, truth[500:]) == pytest.approx(ours) and ours > best - 0.01
    assert found.estimates["micro_f1"].low < ours < found.estimates["micro_f1"].high
    assert (table["label"] == "").any()  # as many a labelled node has no tag


def scores(seed, separation, nodes=10_000, share=0.04):
    rng = np.random.default_rng(seed)
    truth = rng.random(nodes) < share
    return truth, expit(separation * truth + rng.normal(size=nodes))[:, None]


@pytest.mark.parametrize("separation", [0.5, 2.5])
def test_a_search_tells_the_hits_to_expect(separation):
    held = []
    for truth, outputs in (scores(seed, separation) for seed in range(6)):
        found, table = judged(Search("x"), truth, outputs, 1000)
        precision = metrics.average_precision_score(truth[1000:], outputs[1000:])
        assert Search("x").score(table, truth[1000:]) == pytest.approx(precision)
        hits = truth[1000:][table["rank"].argsort()].cumsum()
        true = {"average_precision": precision} | {f"hits_at_{n}": hits[n - 1] for n in FIRST}
        held += [found.estimates[k].low <= true[k] <= found.estimates[k].high for k in true]
        assert table["score"].mean() == pytest.approx(0.04, abs=0.02)
    assert np.mean(held) >= 0.85


@pytest.mark.parametrize("separation", [0, 1, 3])
def test_examples_with_others_tell_no_share_but_the_user_can(separation):
    truth, outputs = scores(0, separation)
    task, rows = Search("x"), np.r_[np.flatnonzero(truth)[:20], np.flatnonzero(~truth)[:80]]
    evidence = task.evidence(truth[rows], Sample.of(truth[rows], outputs[rows]), outputs, list)
    assert task.calibrate(evidence, NO_WISHES) == {}
    assert not task.assess(evidence, {}, NO_WISHES).estimates
    table = task.answers(outputs, task.calibrate(evidence, Wishes(share=0.04)), None)
    assert table["score"].mean() == pytest.approx(0.04, abs=0.003)


@pytest.mark.slow
@pytest.mark.parametrize("kind", CASES)
def test_each_task_through_the_command(kind, tmp_path, monkeypatch, capsys):
    def run(*more):
        arguments = ["--edges", "e.csv", "--labels", "l.csv", "--out", "p.csv", *more]
        search = ["--positive", "hit"] * (kind == "search")
        monkeypatch.setattr(sys, "argv", ["", "predict", *arguments, *search])
        cli.main()
        return pd.read_csv("p.csv", index_col="node")

    _, truth, columns = CASES[kind]
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(np.transpose(GRAPH.adjacency.nonzero()), columns=["source", "target"]).to_csv(
        "e.csv", index=False
    )
    for name, nodes in {"l.csv": ORDER[:40], "c.csv": ORDER[40:60], "k.csv": ORDER[60:160]}.items():
        truth[nodes].rename_axis("node").rename("label").to_csv(name)
    run("--folds", "0").to_csv("before.csv")
    capsys.readouterr()
    table = run("--corrections", "c.csv", "--check-labels", "k.csv", "--previous", "before.csv")
    console = capsys.readouterr().out
    assert list(table)[: len(columns)] == columns
    assert set(table.index[table["source"] == "given"]) == set(ORDER[:60])
    assert "on 100 check labels" in console and "The last round, of 20 labels" in console
    assert len(console.splitlines()) <= 10
    assert list(pd.read_csv("p.changed.csv")) == ["node", "before", "now"]


@pytest.mark.parametrize("kind", CASES)
def test_each_estimator(kind):
    model, truth = fitted(kind), CASES[kind][1]
    assert model.score(truth) > 0.7
    again = clone(model).fit(truth[ORDER[:80]])
    pd.testing.assert_series_equal(again.predict(), model.predict())
    assert again.set_params(seed=3).get_params()["seed"] == 3
    with pytest.raises(InputError, match="fit first"):
        again.predict()
    assert not set(model.suggest(9)["node"]) & set(ORDER[:80])
    assert model.report().attrs["target"] == kind


@pytest.mark.parametrize(("kind", "wrong"), [("number", 1e4), ("tags", "c"), ("search", "hit")])
def test_a_wrong_label_is_the_first_suspect(kind, wrong):
    labels = CASES[kind][1][ORDER[:160]].copy()
    node = labels.index[CLASSES[labels.index] == 0][0]
    labels[node] = wrong
    assert fitted(kind, labels).suspects()["node"][0] == node
    assert node not in set(fitted(kind, labels, corrections={node: wrong}).suspects()["node"])


def test_given_numbers_come_back_exactly():
    table = predict(GRAPH.adjacency, NUMBERS[ORDER[:40]]).loc[ORDER[:40]]
    for column in ("value", "low", "high"):
        assert list(table[column]) == list(NUMBERS[ORDER[:40]])


def test_examples_of_one_class_are_a_search_that_suggest_works_down():
    examples = HITS[HITS == "hit"][:6]
    table = predict(GRAPH.adjacency, examples)
    assert list(table["rank"]) == list(range(1, 241)) and table["score"].is_monotonic_decreasing
    assert set(table["node"][:6]) == set(examples.index)
    assert "no probabilities" in table.attrs["summary"] and not table.attrs["estimates"]
    assert list(suggest(GRAPH.adjacency, examples, count=20)["node"]) == list(table["node"][6:26])
    assert (HITS[table["node"][6:26]] == "hit").all()


@pytest.mark.parametrize(
    ("labels", "keywords", "message"),
    [
        (NUMBERS, {"precision": 0.9}, "--precision does not apply to numbers"),
        (TAGS, {"coverage": 0.9}, "--coverage does not apply to tags"),
        (HITS, {"share": 0.1}, "--share does not apply to classes"),
        (NUMBERS, {"coverage": 90}, "between 0 and 1"),
        (NUMBERS, {"method": "union"}, "auto"),
    ],
)
def test_what_does_not_fit_the_task_is_refused(labels, keywords, message):
    with pytest.raises(InputError, match=message):
        predict(GRAPH.adjacency, labels[ORDER[:40]], **keywords)
