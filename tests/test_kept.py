"""A job computes only the runs that are new, and ends with the arrays of a fresh one."""

import logging
import random
from itertools import count

import numpy as np
import pytest

from deeper_insights.core import logs
from deeper_insights.core.storage import load_arrays
from deeper_insights.data.splits import draw_split
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.labels import save_labels
from deeper_insights.learning.learner import Learner
from deeper_insights.learning.stages import Stage
from deeper_insights.settings.budgets import runs_in
from deeper_insights.settings.config import Config
from graphs import communities

GRAPH, LABELS = communities(size=20, classes=4)
TRUTH = Truth.of(LABELS, list("abcd"))
METHOD = Config({"definitions": {"m": {"model": "lp", "expansion": "cotraining"}}}).method("m")


class Jobs:
    """The split, expansion and training of one method, as the rules run them in a folder."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.files = {name: folder / f"{name}.npz" for name in ("graph", "given", "kept_since")}
        GRAPH.save(self.files["graph"])
        self.files["kept_since"].write_text("today")

    def run(self, budgets=("2perclass",), runs=3, seed=0, code="code", split_seed=0):
        names = runs_in(budgets, runs * len(budgets))
        given = [draw_split(TRUTH, split_seed, "g", *name).given for name in names]
        save_labels(self.files["given"], given)
        expanded, trained = self.folder / "cotraining.npz", self.folder / "m.npz"
        Stage(self.files, seed, "g", budgets, code).expand(METHOD.expansion, expanded)
        files = self.files | {"expansions": [expanded]}
        Stage(files, seed, "g", budgets, code).train(METHOD, runs, trained)
        return [load_arrays(path) | {"seconds": 0} for path in (expanded, trained)]


@pytest.fixture
def jobs(tmp_path):
    return Jobs(tmp_path / "used")


@pytest.fixture
def trained(monkeypatch):
    """The budget and number of each run that is trained."""
    names, outcome = [], Learner.outcome

    def noting(self, method, run):
        names.append(run.seed[2:])
        return outcome(self, method, run)

    monkeypatch.setattr(Learner, "outcome", noting)
    return names


def test_any_sequence_of_budgets_and_runs(jobs, trained, tmp_path):
    """With three random labels some class has none, so the classes depend on the runs drawn."""
    rng, done = random.Random(0), set()
    for step in range(8):
        budgets = rng.sample(["1perclass", "2perclass", "3uniform"], rng.randint(1, 3))
        runs = rng.randint(1, 4)
        trained.clear()
        results = jobs.run(budgets, runs)
        wanted = {(budget, run) for budget in budgets for run in range(runs)}
        assert sorted(trained) == sorted(wanted - done)
        done |= wanted
        np.testing.assert_equal(results, Jobs(tmp_path / str(step)).run(budgets, runs))


@pytest.mark.parametrize("change", [{"seed": 1}, {"code": "edited"}, {"split_seed": 1}])
def test_other_settings_replace_the_kept_runs(jobs, trained, change):
    jobs.run()
    size = (jobs.folder / "m.kept").stat().st_size
    jobs.run(**change)
    assert len(trained) == 6
    assert (jobs.folder / "m.kept").stat().st_size == size


@pytest.mark.parametrize("file", ["graph", "kept_since"])
def test_another_input_counts(jobs, trained, file):
    jobs.run()
    communities(seed=1, size=20, classes=4)[0].save(jobs.files[file])
    jobs.run()
    assert len(trained) == 6


def test_an_interrupted_job_keeps_what_it_finished(jobs, trained, monkeypatch):
    outcome = Learner.outcome

    def interrupted(self, method, run):
        if run.seed[3] == 2:
            raise KeyboardInterrupt
        return outcome(self, method, run)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Learner, "outcome", interrupted)
        jobs.run(runs=4)
    jobs.run(runs=4)
    assert [run for _, run in trained] == [0, 1, 2, 3]


def test_damage_costs_only_a_retraining(jobs):
    wanted, path, rng = jobs.run(), jobs.folder / "m.kept", random.Random(0)
    whole = path.read_bytes()
    cuts = [whole[:length] for length in (0, 50, len(whole) // 2)]
    places = [rng.randrange(len(whole)) for _ in range(25)] + list(range(0, 110, 6))
    for damaged in [*cuts, *(whole[:at] + b"\xff?" + whole[at + 2 :] for at in places)]:
        path.write_bytes(damaged)
        np.testing.assert_equal(jobs.run(), wanted)


def test_runs_that_are_no_longer_asked_for_are_reported(jobs, caplog):
    jobs.run(runs=5)
    with caplog.at_level(logging.INFO):
        jobs.run(runs=2)
    assert "m.kept (0.0 MB) also keeps 3 runs that are not asked for now" in caplog.text


def test_progress_gives_the_time_left(monkeypatch, caplog):
    monkeypatch.setattr(logs.time, "monotonic", count(step=3).__next__)
    with caplog.at_level(logging.INFO):
        assert list(logs.with_progress(range(5), "job")) == [0, 1, 2, 3, 4]
    assert caplog.messages == [
        "job: 2 of 5 runs done, 0:00:09 left",
        "job: 4 of 5 runs done, 0:00:03 left",
        "job: 5 of 5 runs done, 0:00:00 left",
    ]
