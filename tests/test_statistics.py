"""Scores, intervals, paired tests and verdicts."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from deeper_insights.evaluation.intervals import summarise
from deeper_insights.evaluation.paired import all_pairs, holm, signed_rank, standings
from deeper_insights.evaluation.scoring import accuracy, class_means, score_runs
from deeper_insights.evaluation.verdicts import above_zero, all_above_zero, at_least
from deeper_insights.learning.predictions import Predictions
from deeper_insights.reporting.accuracy import by_cell
from deeper_insights.studies.paper import karate


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("seed", range(5))
def test_scores_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    said, true = rng.integers(1, 6, 40), rng.integers(-1, 4, 40)
    pair = true[true >= 0], said[true >= 0]
    assert accuracy(said, true) == pytest.approx(100 * metrics.accuracy_score(*pair))
    assert class_means(said, true) == pytest.approx(
        {
            "macro_f1": 100 * metrics.f1_score(*pair, average="macro"),
            "balanced_accuracy": 100 * metrics.balanced_accuracy_score(*pair),
        }
    )


def test_added_labels_are_counted_and_unlabelled_nodes_are_not_scored():
    said, test, given, trained_on = np.array(
        [[[0, 1, 1, 0, 0]], [[-1, -1, 1, 1, -1]], [[0, -1, -1, -1, -1]], [[0, 1, 0, 1, 1]]]
    )
    predictions = Predictions(said, np.ones((1, 5)), trained_on)
    (row,) = score_runs(predictions, ["1pct"], given, test, truth=np.array([0, 1, 1, 1, -1]))
    assert (row["accuracy"], row["added_labels"]) == (50, 4)
    assert row["added_precision"] == pytest.approx(200 / 3)


def test_intervals_match_scipy():
    values = np.random.default_rng(0).normal(size=12)
    row = summarise(pd.DataFrame({"method": "a", "accuracy": values}), ["method"]).iloc[0]
    wanted = stats.ttest_1samp(values, 0).confidence_interval()
    assert (row.accuracy - row.ci95, row.accuracy + row.ci95) == pytest.approx(tuple(wanted))


def test_holm_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_pairing_finds_a_small_steady_lead():
    rng = np.random.default_rng(0)
    luck, noise = rng.normal(70, 10, 30), rng.normal(size=30)
    runs = {
        "best": luck,
        "steady": luck - 0.2 + noise / 10,
        "erratic": luck - 1 + 9 * (noise - noise.mean()),
    }
    scores = pd.DataFrame(runs).rename_axis("run").reset_index()
    scores = scores.melt("run", var_name="method", value_name="accuracy").assign(
        dataset="g", budget="b"
    )
    assert list(standings(scores)["standing"]) == ["best", "worse", "tied"]
    row = all_pairs(scores, "best").set_index(["method", "other"]).loc["best", "erratic"]
    assert row.difference == pytest.approx(1)
    assert row.p == pytest.approx(stats.wilcoxon(luck, runs["erratic"]).pvalue)


def test_eight_methods_can_differ_from_a_reference_in_ten_runs():
    rows = [("g", "b", f"m{m}", run, m * (1 + run / 10)) for m in range(8) for run in range(10)]
    scores = pd.DataFrame(rows, columns=["dataset", "budget", "method", "run", "accuracy"])
    pairs = all_pairs(scores, "m7")
    assert len(pairs) == 28
    assert list(pairs.query("other == 'm7'")["p_holm"]) == pytest.approx([7 * 2 / 2**10] * 7)


def test_the_signed_rank_test_is_exact_with_ties():
    assert signed_rank(np.array([-2, -2, -2, -2, -1, -1, 1.0])) == 0.0625
    assert signed_rank(np.zeros(4)) == 1
    for seed in range(10):
        differences = np.random.default_rng(seed).choice([-3, -1, 1, 2, 3.0], 9)
        signed = stats.rankdata(abs(differences)) * np.sign(differences)
        every = np.array(list(product([-1, 1], repeat=9))) @ signed
        assert signed_rank(differences) == pytest.approx(np.mean(abs(every) >= abs(signed.sum())))


@pytest.mark.parametrize(("runs", "marks"), [(5, ["untested"] * 2), (6, ["best", "worse"])])
def test_without_power_nothing_is_marked(runs, marks):
    rows = [
        ("g", "1pct", m, run, x + run / 10 * (m == "a"))
        for m, x in (("a", 53), ("b", 5))
        for run in range(runs)
    ]
    scores = pd.DataFrame(rows, columns=["dataset", "budget", "method", "run", "accuracy"])
    table = by_cell(scores, {"dataset": {}, "method": {}}, runs)
    assert list(table.data["standing"]) == marks
    text = table.markdown(table.caption(""))
    assert ("no paired test can reach significance" in text) == ("*" not in text) == (runs == 5)


def test_a_claim_needs_no_correction_and_its_refutation_does():
    noise = pd.Series(np.tile([-1.0, 1], 10))
    barely, unsure = noise + 0.5, noise + 0.1
    assert above_zero(barely).true == pytest.approx(stats.ttest_1samp(barely, 0).pvalue)
    assert all_above_zero([barely] * 5).verdict == "holds"
    assert all_above_zero([barely, unsure]).verdict == "inconclusive"
    assert all_above_zero([-barely]).verdict == "does not hold"
    assert all_above_zero([-barely, *[barely] * 4]).verdict == "inconclusive"
    assert all_above_zero([noise - 1, *[barely] * 4]).verdict == "does not hold"
    assert at_least(1, list(map(above_zero, [barely, unsure]))).verdict == "inconclusive"
    assert at_least(2, list(map(above_zero, [noise + 1, noise + 1, -barely]))).verdict == "holds"


def test_karate_similarities_match_the_protocol():
    table = karate.similarity().round(3)
    assert list(table["same"]) == [0.273, 0.542, 0.818, 0.990, 1.0]
    assert list(table["different"]) == [0.054, 0.179, 0.424, 0.942, 1.0]


def test_silhouette_matches_scikit_learn():
    points, factions = np.random.default_rng(0).normal(size=(34, 2)), karate.club()[1]
    wanted = metrics.silhouette_score(points, factions)
    assert karate.silhouette(points[None], factions)[0] == pytest.approx(wanted)
