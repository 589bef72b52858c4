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

METHODS = ["lp", "gcn_noval", "gcn_val", "union", "cluster_expand"]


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
    assert set(pd.read_csv(finished.folder / f"results/predictions/{NAME}.csv")["label"]) == set(
        CLASSES
    )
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


def test_a_deleted_figure_is_only_redrawn(project):
    (project.folder / "results/figures/label_rates.pdf").unlink()
    assert project.planned("figures", methods=METHODS) == {"figure/label_rates"}


def test_a_setting_reruns_what_depends_on_it(project):
    changes = {"definitions": {"gcn_noval": {"hidden": 8}}}
    assert project.planned(RUNS, methods=METHODS, **changes) == {
        *("train/gcn_noval", "expand/selftraining", "expand/union", "train/union"),
        *("score/all", "collect_runs"),
    }


@pytest.mark.parametrize(
    ("module", "jobs"),
    [
        ("studies/paper/figures.py", {"figure/figure2", "figure/label_rates"}),
        (
            "expansion/clusters.py",
            {
                "expand/clusters",
                "train/cluster_expand",
                "score/all",
                "collect_runs",
                "figure/label_rates",
            },
        ),
        (
            "models/fused/products.py",
            {
                *("compile", "expand/selftraining", "expand/union", "score/all", "collect_runs"),
                *(f"train/{name}" for name in METHODS if name != "lp"),
                "figure/label_rates",
            },
        ),
        ("models/neural/remedies.py", set()),
    ],
)
def test_an_edit_reruns_what_depends_on_it(project, module, jobs):
    with (project.folder / "workflow/lib/deeper_insights" / module).open("a") as file:
        file.write("EDITED = True\n")
    assert project.planned(RUNS, "figures", methods=METHODS) == jobs


def test_cores_and_hash_seed_change_no_byte(finished, project):
    shutil.rmtree(project.folder / "results")
    project.environment["PYTHONHASHSEED"] = "7"
    project.run(RUNS, cores=1, methods=METHODS)
    assert project.read(RUNS) == finished.read(RUNS)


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
    project.run(*map(str, made), "--allowed-rules", "expand_labels", "train", methods=METHODS)
    assert len(made) == 9
    for path in made:
        now, then = (
            load_arrays(each.folder / path) | {"seconds": 0} for each in (project, finished)
        )
        np.testing.assert_equal(now, then)


@pytest.mark.parametrize(("flags", "most"), [([], 1), (["--resources", "gpu=2"], 2)])
def test_local_gpu_jobs_take_turns(project, flags, most):
    (project.folder / "flat.py").write_text(
        "def scores(graph, labels):\n    return graph.features[:, :3].toarray()\n"
    )
    definitions = {name: {"model": "flat:scores"} for name in "abcde"}
    changes = {"methods": list(definitions), "definitions": definitions, "device": "cuda"}
    output = project.run(RUNS, *flags, cores=4, **changes)
    events = re.findall(r"gpu=1|Finished jobid: \d+ \(Rule: train", output)
    running = np.cumsum([1 if event == "gpu=1" else -1 for event in events])
    assert (len(events), running.max()) == (10, most)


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
