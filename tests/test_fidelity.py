"""The range of a faithful rerun, by simulation, and the measures behind claim 2."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from deeper_insights.evaluation.published import PUBLISHED_RUNS
from deeper_insights.settings.config import Config
from deeper_insights.studies.paper import karate
from deeper_insights.studies.paper import tables as paper

TITLES = Config().titles


def simulated(dataset, runs, cells, shift=0):
    """Our runs and the paper's means, from one distribution but for `shift`."""
    rng, rates = np.random.default_rng(0), [f"{i + 1}pct" for i in range(cells)]
    names = {"dataset": dataset, "method": "lp"}
    ours = rng.normal(60 + shift, 8, cells * runs)
    theirs = rng.normal(60, 8, (cells, PUBLISHED_RUNS[dataset])).mean(axis=1)
    scores = pd.DataFrame(names | {"budget": np.repeat(rates, runs), "accuracy": ours})
    return scores, pd.DataFrame(names | {"budget": rates, "accuracy": theirs})


@pytest.mark.parametrize(("dataset", "runs"), [("cora", 50), ("pubmed", 20), ("cora", 8)])
def test_faithful_reruns_fall_in_the_range_and_at_the_noise_distance(dataset, runs):
    (row,) = paper.distance(*simulated(dataset, runs, 3000), TITLES).data.itertuples()
    assert row.outside / row.cells == pytest.approx(0.05, abs=0.012)
    assert row.noise_distance == pytest.approx(row.mean_absolute_difference, rel=0.07)


def test_a_different_protocol_falls_outside():
    table = paper.comparison(*simulated("cora", 50, 20, shift=10), TITLES)
    assert (table.data["accuracy"] > table.data["high"]).all()
    assert set(table.grid["Outside"]) == {"yes"}
    released = "dataset budget method accuracy ci95 runs published difference"
    assert list(table.data)[:8] == released.split()


def test_one_run_or_no_published_figure_gives_no_verdict():
    scores, published = simulated("cora", 1, 2, shift=30)
    assert paper.comparison(scores, published, TITLES).data["outside"].isna().all()
    assert paper.distance(scores, published, TITLES).grid["Outside"].item() == "not available"
    scores, published = simulated("cora", 5, 2, shift=30)
    cells = paper.comparison(scores, published[:1], TITLES).data
    assert list(cells["outside"].isna()) == list(cells["noise_distance"].isna()) == [False, True]


@pytest.mark.parametrize("seed", range(3))
def test_measures_of_separation_match_scikit_learn(seed):
    factions = karate.club()[1]
    side = np.where(factions == "Officer", 1, -1)
    points = np.random.default_rng(seed).normal(size=(34, 2)) + side[:, None] / 2
    nearest, line = (
        cross_val_predict(model, points, side, cv=LeaveOneOut())
        for model in (KNeighborsClassifier(1), LinearRegression())
    )
    units = points / np.linalg.norm(points, axis=1, keepdims=True)
    wanted = {
        "silhouette": metrics.silhouette_score(points, side),
        "angle_silhouette": metrics.silhouette_score(units, side),
        "nearest_neighbour": 100 * np.mean(nearest == side),
        "straight_line": 100 * np.mean(line * side > 0),
    }
    for scale in (1, 1e-20):
        ours = {
            name: each(scale * points[None], factions)[0] for name, each in karate.MEASURES.items()
        }
        assert ours == pytest.approx(wanted)


def test_draws_like_the_figure_by_hand():
    draws = [[1, 5, 4, 3, 2, 9], [1, 5, 3, 4, 2, 0], [1, 5, 5, 3, 2, 0], [6, 5, 4, 3, 2, 0]]
    assert karate.like_the_figure(pd.DataFrame(draws, columns=[1, 2, 3, 4, 5, 8])) == (50, 25)
