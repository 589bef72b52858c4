"""What any release stored opens whole, and what follows the latest one's manual works.

A release's archives are checked against its input files, and against the text that it wrote.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from deeper_insights import predict
from deeper_insights.core.frames import load_frame
from deeper_insights.core.storage import load_arrays
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import load_labels
from deeper_insights.learning.predictions import Predictions
from deeper_insights.learning.stages import Stage
from deeper_insights.predicting.replacing import keep_edited
from deeper_insights.settings.config import Config

RELEASED = Path(__file__).with_name("released")
RELEASES = FIRST, _, LATEST = [RELEASED / name for name in ("1fca8d5", "0bded51", "6b36a80")]
TRUTH = pd.read_csv(LATEST / "truth.csv").set_index("node")["label"].sort_index()  # of them all
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def stored(release, pattern):
    (path,) = release.glob(f"stored/{pattern}")
    return path


@each_release
def test_stored_graphs_open_whole(release):
    path = stored(release, "data/graphs/*.truth.npz")
    graph, truth = Graph.load(str(path).replace(".truth", "")), Truth.load(path)
    known = pd.read_csv(FIRST / "labels.csv")["node"] if release == FIRST else TRUTH.index
    labels = np.append(truth.classes, "")[truth.labels]
    assert list(labels) == list(TRUTH.where(TRUTH.index.isin(known), ""))
    assert list(truth.nodes) == list(map(str, range(24)) if release == FIRST else TRUTH.index)

    ends = TRUTH.index.to_numpy()[np.transpose(graph.adjacency.nonzero())]
    edges = pd.read_csv(release / "edges.csv").to_numpy()
    assert sorted(ends.tolist()) == sorted([*edges.tolist(), *edges[:, ::-1].tolist()])
    words = pd.read_csv(FIRST / "features.csv")["node"].value_counts()[TRUTH.index]
    assert list((graph.features != 0).sum(axis=1)) == list(words * (release == FIRST))


@each_release
def test_stored_runs_open_whole(release):
    runs = pd.read_csv(stored(release, "results/runs.csv"))
    scores = load_frame(str(stored(release, "results/scores/all/*.npz")))
    pd.testing.assert_frame_equal(scores[list(runs)], runs, check_dtype=False, atol=1e-4)

    truth = Truth.load(stored(release, "data/graphs/*.truth.npz")).labels
    given, validation, test = (
        load_labels(stored(release, f"results/splits/*/*/{part}.npz")) >= 0
        for part in ("given", "validation", "test")
    )
    assert (given.astype(int) + validation + test == (truth >= 0)).all()
    for row in runs.itertuples():
        said = Predictions.load(stored(release, f"results/trained/*/*/{row.method}.npz"))
        right = (said.labels[row.run] == truth)[test[row.run]]
        assert 100 * right.mean() == pytest.approx(row.accuracy, abs=1e-4)
        assert given[row.run].sum() == row.given_labels
        if said.trained_on is not None:
            assert (said.trained_on[row.run] >= 0).sum() == row.given_labels + row.added_labels


@pytest.mark.parametrize(("release", "method"), [(FIRST, "union"), (LATEST, "cotraining")])
def test_stored_expansions_open_whole(release, method):
    given = stored(release, "results/splits/*/*/given.npz")
    dataset, budget = given.parts[-3:-1]
    files = {
        "graph": stored(release, f"data/graphs/{dataset}.npz"),
        "given": given,
        "expansions": [stored(release, f"results/expanded/*/*/{method}.npz")],
    }
    stage = Stage(files, 3, dataset, [budget])
    runs = pd.read_csv(stored(release, "results/runs.csv")).query("method == @method")
    for drawn, row in zip(stage.runs, runs.itertuples(), strict=True):
        stage.current = drawn
        labels = stage.labels(Config().method(method), drawn.run)
        assert (labels >= 0).sum() == row.given_labels + row.added_labels


@pytest.mark.parametrize(
    ("archive", "table"),
    [
        ("facts/texas/classes", "classes"),
        ("facts/texas/graph", "datasets"),
        ("karate/similarity", "karate_similarity"),
    ],
)
def test_stored_measurements_open_whole(archive, table):
    opened = load_frame(str(stored(FIRST, f"results/{archive}.npz")))
    shown = pd.read_csv(stored(FIRST, f"results/tables/{table}.csv"))
    pd.testing.assert_frame_equal(opened, shown[list(opened)], check_dtype=False, rtol=1e-5)


@each_release
def test_no_stored_array_is_changed_or_left_out(release):
    for path in release.rglob("*.npz"):
        with np.load(path) as archive:
            np.testing.assert_equal(
                load_arrays(path), {key: archive[key] for key in archive if key != "format_version"}
            )


@each_release
def test_stored_predictions_give_back_their_labels(release):
    path = stored(release, "command.*")
    then = (pd.read_excel if path.suffix == ".xlsx" else pd.read_csv)(path)
    now = predict(release / "edges.csv", path, method="lp", folds=0)
    then, now = (t.query("source == 'given'")[["node", "label"]].to_numpy() for t in (then, now))
    assert len(then) == 6 and now.tolist() == then.tolist()


def test_a_stored_page_still_tells_which_outputs_were_edited(tmp_path):
    folder = shutil.copytree(LATEST / "stored/results/predictions", tmp_path / "predictions")
    (folder / "pages.csv").write_text("mine")
    (note,) = keep_edited(list(folder.iterdir()), folder / "pages.html")
    assert "pages.backup-1.csv" in note


@pytest.mark.slow
def test_the_latest_program(tmp_path):
    folder = shutil.copytree(LATEST, tmp_path / "user")
    subprocess.run([sys.executable, "program.py"], cwd=folder, check=True)
    for path in LATEST.glob("stored/*.csv"):
        then, now = pd.read_csv(path), pd.read_csv(folder / path.name)
        assert [name for name in now if name in then] == list(then), path.name
        if path.stem == "predict":
            assert now[["node", "label", "source"]].equals(then[["node", "label", "source"]])


@pytest.mark.workflow
def test_the_latest_config_over_its_old_results(tmp_path):
    folder = shutil.copytree(LATEST, tmp_path / "user")
    shutil.copytree(LATEST / "stored", folder, dirs_exist_ok=True)
    tables = ["results/runs.csv", "results/tables/toy.csv", "results/predictions/pages.csv"]
    flags = ["--cores=2", "--quiet=all", "--configfile=config.yaml"]
    command = [sys.executable, "-m", "deeper_insights", "run", *tables, *flags]
    subprocess.run(command, cwd=folder, check=True)
    for path in tables:
        then, now = pd.read_csv(LATEST / "stored" / path), pd.read_csv(folder / path)
        assert (list(now)[: then.shape[1]], len(now)) == (list(then), len(then)), path
        if path == "results/runs.csv":
            pd.testing.assert_frame_equal(now[list(then)], then)
