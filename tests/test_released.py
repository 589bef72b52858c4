"""The two promises: what was written against a release works, and what it stored opens."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from deeper_insights.core.frames import load_frame
from deeper_insights.core.storage import load_arrays
from deeper_insights.data.truth import Truth
from deeper_insights.evaluation.scoring import score_runs
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import load_labels
from deeper_insights.learning.predictions import Predictions
from deeper_insights.learning.stages import Stage
from deeper_insights.settings.config import Config

FIRST, SECOND = (Path(__file__).with_name("released") / name for name in ("1fca8d5", "0bded51"))
STORED = FIRST / "stored"
CELL = "texas/1perclass"


def copy(release, tmp_path):
    return shutil.copytree(release, tmp_path / "user", ignore=shutil.ignore_patterns("stored"))


def run_over_old_results(release, tmp_path, *targets):
    folder = copy(release, tmp_path)
    shutil.copytree(release / "stored", folder, dirs_exist_ok=True)
    flags = ["--cores=2", "--quiet=all", "--configfile=config.yaml"]
    command = [sys.executable, "-m", "deeper_insights", "run", *targets, *flags]
    subprocess.run(command, cwd=folder, check=True)
    return folder


def test_the_second_program(tmp_path):
    folder = copy(SECOND, tmp_path)
    subprocess.run([sys.executable, "program.py"], cwd=folder, check=True)
    for path in (SECOND / "stored").glob("*.csv"):
        then, now = pd.read_csv(path), pd.read_csv(folder / path.name)
        assert [name for name in now if name in then] == list(then), path.name
        if path.stem in ("predict", "command"):
            assert now[["node", "label", "source"]].equals(then[["node", "label", "source"]])


def test_the_second_config_over_its_old_results(tmp_path):
    tables = [p.relative_to(SECOND / "stored") for p in SECOND.glob("stored/results/**/*.csv")]
    folder = run_over_old_results(SECOND, tmp_path, *tables)
    for path in tables:
        then, now = pd.read_csv(SECOND / "stored" / path), pd.read_csv(folder / path)
        assert (list(now)[: then.shape[1]], len(now)) == (list(then), len(then)), path
        if path.name in ("runs.csv", "2perclass.csv"):  # Auto itself has changed since
            same = then["method"] != "viewed" if "method" in then else slice(None)
            pd.testing.assert_frame_equal(now[list(then)][same], then[same])


def test_the_first_program(tmp_path):
    folder = copy(FIRST, tmp_path)
    subprocess.run([sys.executable, "program.py"], cwd=folder, check=True)
    for name in ("predict.csv", "expand_labels.csv", "command.csv"):
        then, now = pd.read_csv(STORED / name), pd.read_csv(folder / name)
        assert list(now)[: then.shape[1]] == list(then)
        assert now[["node", "label", "source"]].equals(then[["node", "label", "source"]])
    assert (folder / "command.summary.txt").exists() and (folder / "command.png").exists()


def test_the_first_config_over_its_old_results(tmp_path):
    folder = run_over_old_results(FIRST, tmp_path, "all", "predict")
    for path in (STORED / "made.txt").read_text().split():
        if not path.endswith(".npz"):
            assert (folder / path).stat().st_mtime > (
                folder / ".snakemake/first_started"
            ).stat().st_mtime
        if path.endswith(".csv"):
            then, now = pd.read_csv(STORED / path), pd.read_csv(folder / path)
            assert (list(now)[: then.shape[1]], len(now)) == (list(then), len(then)), path
    then, now = (pd.read_csv(base / "results/runs.csv") for base in (STORED, folder))
    pd.testing.assert_frame_equal(now, then)


def test_stored_files_open_whole():
    for path in FIRST.parent.rglob("*.npz"):
        assert {*load_arrays(path), "format_version"} == set(np.load(path))
    graph, truth = (
        Graph.load(STORED / "data/graphs/texas.npz"),
        Truth.load(STORED / "data/graphs/texas.truth.npz"),
    )
    assert (graph.nodes, graph.edges) == (24, 36)
    assert list(truth.classes) == ["astronomy", "baking", "cycling"]

    results = STORED / "results"
    given, test = (load_labels(results / f"splits/{CELL}/{part}.npz") for part in ("given", "test"))
    said = Predictions.load(results / f"trained/{CELL}/union.npz")
    scores = load_frame(str(results / "scores/all/texas.npz")).query("method == 'union'")
    again = score_runs(said, ["1perclass"], given, test, truth.labels)
    assert [run["accuracy"] for run in again] == list(scores["accuracy"])

    files = {
        "graph": STORED / "data/graphs/texas.npz",
        "given": results / f"splits/{CELL}/given.npz",
        "expansions": [results / f"expanded/{CELL}/union.npz"],
    }
    stage = Stage(files, 3, "texas", ["1perclass"])
    stage.current = stage.runs[0]
    labels = stage.labels(Config().method("union"), stage.current.run)
    assert (labels >= 0).sum() == 3 + scores["added_labels"].iloc[0]
