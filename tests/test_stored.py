"""Drawing from stored runs, and comparing a rerun with them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from deeper_insights.core.errors import InputError
from deeper_insights.core.frames import load_frame
from deeper_insights.evaluation.selecting import selected_scores
from deeper_insights.evaluation.verifying import (
    DIFFERENT,
    IDENTICAL,
    NOISE,
    UNMATCHED,
    compare_cells,
)
from deeper_insights.pipeline.plan import Plan
from deeper_insights.pipeline.stored import StoredResults
from deeper_insights.settings.config import Config
from deeper_insights.studies.sources import Scores


def selected(name, folder="published", **changes):
    plan = Plan(Config({"from_results": str(folder), **changes}))
    stored, scores = StoredResults.of(plan), plan.scores[name]
    return pd.DataFrame(selected_scores(stored.files(scores), **stored.selecting(scores)))


def test_the_shipped_runs_are_the_whole_paper_in_under_a_megabyte():
    plan = Plan(Config({"from_results": "published"}))
    stored = StoredResults.of(plan)
    assert all(map(stored.has, plan.on_pages("paper")))
    assert sum(path.stat().st_size for path in stored.folder.rglob("*")) < 1e6
    for scores in plan.tables["claims"].sources:
        if isinstance(scores, Scores):
            runs = load_frame(stored.files(scores)).groupby(["dataset", "budget", "method"]).size()
            assert runs.to_dict() == {cell: plan.config.runs(cell[0]) for cell in scores.cells}


def test_the_config_selects_cells_and_runs():
    changes = {"methods": ["union", "lp"], "budgets": {"cora": ["2pct", "1pct", "20perclass"]}}
    rows = selected("figure1", runs=2, **changes)[["budget", "method", "run"]]
    wanted = [(b, m, run) for b in ("2pct", "1pct") for m in ("lp", "union") for run in (0, 1)]
    assert list(map(tuple, rows.to_numpy())) == wanted
    assert len(selected("figure1", **changes)) == 4 * 50


@pytest.mark.parametrize("release", ["1fca8d5", "0bded51"])
def test_a_folder_of_an_earlier_release(release):
    (path,) = Path(__file__).parent.glob(f"released/{release}/stored/results/scores/all/*.npz")
    then = load_frame(str(path)).query("method == 'lp'")
    changes = {
        "graphs": {path.stem: {"edges": "e.csv"}},
        "datasets": [path.stem],
        "methods": ["lp"],
    }
    changes["budgets"] = {path.stem: list(then["budget"].unique())}
    now = selected(f"all/{path.stem}", path.parents[2], **changes)
    assert list(now["accuracy"]) == list(then["accuracy"])


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("all/cora", {"methods": ["gin"]}, "has no runs of gin on cora at 0.5pct"),
        ("all/acm", {"datasets": ["acm"]}, "there is no .*scores/all/acm.npz"),
        ("all/cora", {"folder": "nowhere"}, "nowhere holds no results"),
    ],
)
def test_what_was_not_run_is_named(name, changes, message):
    with pytest.raises(InputError, match=message):
        selected(name, **changes)


def runs(values):
    """From cells × runs."""
    cell, run = np.indices(values.shape).reshape(2, -1)
    names = {"dataset": "g", "budget": "1pct", "method": cell, "run": run}
    return pd.DataFrame(names | {"value": values.round(1).ravel()})


def verdicts(ours, shipped):
    return list(compare_cells(runs(ours), runs(shipped))["verdict"])


def test_each_verdict():
    rng = np.random.default_rng(0)
    shipped = rng.normal(60, 8, (4, 50))
    rounding = rng.normal(0, 0.3, 50)
    ours = np.array([shipped[0], shipped[1] + rounding, shipped[2] + rounding - 0.5, *shipped[:2]])
    ours[3] = shipped[3] - 20
    assert verdicts(ours, shipped) == [IDENTICAL, NOISE, DIFFERENT, DIFFERENT, UNMATCHED]


@pytest.mark.parametrize("count", [1, 2, 4])
def test_few_runs_show_a_large_difference_and_excuse_a_small_one(count):
    shipped = np.random.default_rng(0).normal(70, 3, (2, 50))
    assert verdicts(shipped[:, :count] + [[-40], [0.1]], shipped) == [DIFFERENT, NOISE]


@pytest.mark.parametrize("count", [2, 50])
def test_other_random_numbers_raise_few_false_alarms(count):
    """The level is one in a hundred, so three in twenty would happen once in a thousand times."""
    rng = np.random.default_rng(0)
    pairs = ((rng.normal(60, 8, (40, count)), rng.normal(60, 8, (40, 50))) for _ in range(20))
    assert sum(DIFFERENT in verdicts(*pair) for pair in pairs) < 3
