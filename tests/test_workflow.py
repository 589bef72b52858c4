"""Real Snakemake runs on a small graph, in a folder with spaces and accents in its name."""

import html
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from deeper_insights.core.project import ROOT
from deeper_insights.core.storage import load_arrays
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.graph import Graph
from deeper_insights.graphs.labels import load_labels
from deeper_insights.learning.learner import Learner
from deeper_insights.learning.predictions import Predictions
from deeper_insights.settings.config import Config
from project import CLASSES, NAME, RUNS, TITLE, Project

pytestmark = pytest.mark.workflow
METHODS = ["lp", "gcn_noval", "gcn_val", "union", "cluster_expand"]
LIBRARY = "workflow/lib/deeper_insights"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Runs on a copy of the workflow, whose code a test may edit."""
    project = Project.create(tmp_path_factory.mktemp("workflow") / "mes données (été)")
    for part in ("workflow", "config", "profiles", "data/published"):
        shutil.copytree(ROOT / part, project.folder / part)
    shutil.copy(ROOT / "Snakefile", project.folder)
    project.environment = {"PYTHONPATH": "workflow/lib"}
    # The environment too has a space in its path.
    (project.folder.parent / "an env").symlink_to(sys.prefix)
    project.python = project.folder.parent / "an env" / Path(sys.executable).relative_to(sys.prefix)
    project.run("all", "predict", methods=METHODS)
    return project


@pytest.fixture
def project(finished, tmp_path):
    copy = finished.copy(tmp_path / "copie à part")
    copy.environment = dict(finished.environment)
    return copy


def test_results(finished):
    runs = pd.read_csv(finished.folder / RUNS)
    assert list(runs)[:6] == ["dataset", "budget", "method", "run", "accuracy", "macro_f1"]
    assert list(runs["method"]) == list(np.repeat(METHODS, 3))
    means = runs.groupby("method", sort=False)["accuracy"].mean()
    assert means["cluster_expand"] > 80
    table = pd.read_csv(finished.folder / f"results/tables/{NAME}.csv")
    np.testing.assert_allclose(table["accuracy"], means, atol=1e-3)
    predicted = pd.read_csv(finished.folder / f"results/predictions/{NAME}.csv")["label"]
    assert set(predicted) == {"<b>a&b", "_c_5%", "'=$d$"}  # which a spreadsheet leaves as text
    assert finished.planned("all", "predict", methods=METHODS) == set()


def test_the_library_and_the_rules_agree(finished):
    config, results = Config(), finished.folder / "results"
    learner = Learner(Graph.load(finished.folder / f"data/graphs/{NAME}.npz"), 0, NAME)
    given, validation = (
        load_labels(results / f"splits/{NAME}/all/{part}.npz")[1]
        for part in ("given", "validation")
    )
    for name in METHODS:
        ours = learner.fit(config.method(name), given, (0, NAME, "2perclass", 1), validation)
        stored = Predictions.load(results / f"trained/{NAME}/all/{name}.npz")
        np.testing.assert_allclose(ours.max(axis=1), stored.confidence[1], atol=1e-3)


def test_a_comment_reruns_nothing_and_a_deleted_figure_is_only_redrawn(project):
    for module in ("core/storage.py", "core/__init__.py", "graphs/graph.py"):
        path = project.folder / LIBRARY / module
        path.write_text(path.read_text().replace('"""', '"""In other words. ', 1) + "# Why.\n")
    (project.folder / "results/figures/label_rates.pdf").unlink()
    assert project.planned(RUNS, "figures", methods=METHODS) == {"figure/label_rates"}


def test_only_new_runs_are_trained_and_no_byte_differs_from_a_fresh_run(project):
    more = {"methods": ["union"], "runs": 4, "budgets": {TITLE: ["3perclass", "2perclass"]}}
    shutil.rmtree(project.folder / "logs")
    project.run(RUNS, **more)
    assert list(project.trained().values()) == [5] * 5
    added = project.read(RUNS)

    project.environment["PYTHONHASHSEED"] = "7"
    project.run(RUNS, "--forceall", cores=1, **more)
    assert list(project.trained().values()) == [8] * 5
    assert project.read(RUNS) == added


def test_a_copied_folder_is_drawn_from_without_training(finished, tmp_path):
    home = Project(tmp_path)  # which lacks the graph's files, too
    shutil.copytree(finished.folder / "results", tmp_path / "from the cluster")
    output = home.run(methods=METHODS, from_results="from the cluster")
    assert not re.search(r"rule (read_graph|train|score|karate):", output)
    for path in ["runs.csv", "tables/claims.md", f"tables/{NAME}.tex", "figures/label_rates.png"]:
        ours, theirs = (each.folder / "results" / path for each in (home, finished))
        assert ours.read_bytes() == theirs.read_bytes(), path
    assert "it shows the runs in the folder from the cluster" in home.read("results/own.md")

    # What is there from before must not stand in for what the folder lacks.
    shutil.rmtree(tmp_path / "from the cluster/scores")
    output = home.run(fails=True, methods=METHODS, from_results="from the cluster")
    assert "there is no from the cluster/scores" in output


def test_a_figure_from_the_published_runs(tmp_path):
    command = ["run", "results/figures/figure1.pdf", "-c1", "--config", "from_results=published"]
    subprocess.run([sys.executable, "-m", "deeper_insights", *command], cwd=tmp_path, check=True)
    assert (tmp_path / "results/figures/figure1.pdf").read_bytes().startswith(b"%PDF")
    assert {path.name for path in (tmp_path / "logs").iterdir()} == {"select_scores", "figure"}


def test_verify_fails_when_a_method_is_broken(project):
    shipped, config = project.folder / "data/published/runs", {"methods": METHODS[:2], "runs": 30}
    project.run("results/provenance.json", **config)
    shutil.rmtree(shipped)
    shutil.copytree(project.folder / "results", shipped)
    output = project.run("verify", **config)
    assert "Of 38 cells: 38 identical." in output
    assert output.count(f"numpy {np.__version__}") == 2

    path = project.folder / LIBRARY / "models/classical/propagation.py"
    path.write_text(re.sub(r"return (.*)", r"return np.roll(\1, 1, axis=1)", path.read_text()))
    assert "1 cell(s) differ" in project.run("verify", fails=True, **config)
    cells = pd.read_csv(project.folder / "results/verify.csv")
    assert list(cells.query("verdict == 'DIFFERENT'")["method"]) == ["lp"]


def test_held_out_labels_change_nothing(finished, project):
    path = project.folder / f"data/graphs/{NAME}.truth.npz"
    truth, splits = Truth.load(path), project.folder / f"results/splits/{NAME}/all"
    truth._replace(labels=np.random.default_rng(0).permutation(truth.labels)).save(path)
    (splits / "test.npz").unlink()
    made = [
        p.relative_to(project.folder)
        for kind in ("trained", "expanded")
        for p in (project.folder / "results" / kind).rglob("*.npz")
    ]
    for path in made:
        (project.folder / path).unlink()
        (project.folder / path).with_suffix(".kept").unlink()
    project.run(*map(str, made), "--allowed-rules", "expand_labels", "train", methods=METHODS)
    assert len(made) == 9
    for path in made:
        now, then = (
            load_arrays(each.folder / path) | {"seconds": 0} for each in (project, finished)
        )
        np.testing.assert_equal(now, then)


@pytest.mark.parametrize(("resource", "most"), [("mem_mb=99999", 1), ("gpu=2", 2)])
def test_local_gpu_jobs_take_turns(project, resource, most):
    definitions = {name: {"model": "lp"} for name in "abc"}  # which can do without a real GPU
    changes = {"methods": list(definitions), "definitions": definitions, "device": "cuda"}
    flags = ["--resources", resource, "--set-resources", "train:gpu=1"]
    output = project.run(RUNS, *flags, cores=4, **changes)
    events = re.findall(r"localrule train:|Finished jobid: \d+ \(Rule: train", output)
    running = np.cumsum([1 if event.endswith("train:") else -1 for event in events])
    assert (len(events), running.max()) == (6, most)


def test_a_users_graph_has_its_own_page(finished):
    own, paper = finished.read("results/own.md"), finished.read("results/paper.md")
    assert f"Table `{NAME}`" in own and "label_rates.png" in own and "claims" not in own
    assert NAME not in paper and "not measured" in paper


def test_names_stay_text_in_the_report(project):
    project.run("report_page", methods=METHODS)
    project.run("report_page", "--report", "report.html", methods=METHODS)
    page = project.read("results/report/page.html")
    assert "<b>" not in page
    assert all(html.escape(name) in page for name in [TITLE, *CLASSES])
    assert (
        page.index("Verdicts")
        < page.index("<img")
        < page.index("Run times")
        < page.index("SHA-256")
    )
    assert "Verdicts" in project.read("report.html")
    assert "<b>R&D" not in project.read("report.html")
    assert "'=$d$" in project.read("results/tables/classes.csv")


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no LaTeX")
def test_names_stay_text_in_latex_and_figures(project):
    tables = "".join(
        path.read_text() + r"\clearpage" for path in project.folder.glob("results/tables/*.tex")
    )
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (project.folder / "all.tex").write_text(preamble + tables + r"\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=project.folder, check=True)

    def text(path):
        return subprocess.check_output(["pdftotext", project.folder / path, "-"], text=True)

    assert all(name in text("all.pdf") for name in ("<b>R&D</b>", "5% $x$", "<b>a&b", "=$d$"))
    assert TITLE in text("results/figures/label_rates.pdf")
