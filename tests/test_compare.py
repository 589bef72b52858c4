"""`snakemake compare`, as a researcher with a method of their own uses it."""

import hashlib
import html
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from deeper_insights.core.project import ROOT
from deeper_insights.settings.config import Config
from deeper_insights.studies.compare import figures, plan, tables
from project import CLASSES, NAME, RUNS, TITLE, Project

DEFINITIONS = {
    "sage": {"model": "my_model:Sage", "options": {"width": 32}, "expansion": "union"},
    "searched": {"expansion": ["none", "my_steps:neighbours"], "weight_decay": [10, 5e-4]},
    "theirs": {"predictions": "{budget}.csv"},
}
CHANGES = {
    "methods": ["gcn_last", *DEFINITIONS],
    "definitions": DEFINITIONS,
    "budgets": {TITLE: ["2perclass", "own"]},
    "own_splits": "my splits.csv",
    "compare": {"reference": "searched", "spread": "deviation", "figure_size": [4, 3]},
}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """Its own splits are the drawn ones, read back."""
    project = Project.create(tmp_path_factory.mktemp("compare") / "project")
    for name in ("my_model.py", "my_steps.py"):
        shutil.copy(ROOT / "data/example" / name, project.folder)
    project.run("splits")
    exported = project.folder / f"results/splits/{NAME}/2perclass.csv"
    splits = pd.read_csv(shutil.copy(exported, project.folder / "my splits.csv"))
    assert list(splits["role"].value_counts()[["given", "validation", "test"]]) == [18, 108, 219]
    assert splits["label"].isna().equals(splits["role"] == "test")
    theirs = splits[splits["role"] == "test"].assign(label=lambda t: CLASSES[t["node"] // 40])
    theirs.loc[theirs.index[:19], "label"] = CLASSES[(theirs["node"][:19] // 40 + 1) % 3]
    theirs.to_csv(project.folder / "2perclass.csv", index=False)
    theirs[["run", "node", "label"]].to_csv(project.folder / "own.csv", index=False)
    project.output = project.run("compare", "results/tables/chosen_settings.md", **CHANGES)
    return project


@pytest.mark.workflow
def test_own_steps_splits_and_predictions(compared):
    runs = pd.read_csv(compared.folder / RUNS).groupby("method")["accuracy"]
    assert list(runs.get_group("theirs")) == pytest.approx([100 * 54 / 73, 100, 100] * 2, abs=0.01)
    assert runs.mean().min() > 55
    assert "own.csv has no column split" in compared.output
    assert "2perclass.csv has no column" not in compared.output
    chosen = pd.read_csv(compared.folder / "results/tables/chosen_settings.csv")
    assert chosen["runs"].sum() == 6 and chosen["chosen"].str.endswith("decay=0.0005").all()


@pytest.mark.workflow
def test_it_builds_nothing_else(compared):
    made = {path.stem for path in compared.folder.glob("results/[tf][ai][bg]*/*")}
    assert made == {"compare", "compare_tests", "compare_settings", "chosen_settings"}
    table = compared.read("results/tables/compare.md")
    assert "searched ‡" in table and "sage ‡" not in table and "†" not in table


@pytest.mark.workflow
def test_the_record_has_the_own_code(compared):
    record = html.unescape(compared.read("results/compare.html"))
    for name in ("my_model.py", "my_steps.py"):
        assert compared.read(name) in record
        assert hashlib.sha256((compared.folder / name).read_bytes()).hexdigest() in record
    assert "The settings in which the methods differ" in record
    assert "SHA-256 of own.csv" in record and TITLE not in compared.read("results/compare.html")
    if (ROOT / ".git").exists():
        assert "not in it: my_model.py, my_steps.py" in record


@pytest.mark.workflow
def test_another_seed_refuses_the_old_predictions(compared, tmp_path):
    changes = CHANGES | {"methods": ["theirs"], "compare": {}, "seed": 1}
    output = compared.copy(tmp_path / "copy").run("compare", fails=True, **changes)
    assert re.search(r"2perclass\.csv, run 0.*made for another split", output)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no LaTeX")
@pytest.mark.workflow
def test_the_latex_compiles(compared):
    inputs = "".join(
        rf"\input{{results/tables/{name}}}"
        for name in ("compare", "compare_tests", "compare_settings")
    )
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (compared.folder / "all.tex").write_text(preamble + inputs + r"\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=compared.folder, check=True)


TITLES = {"dataset": {"g": "G", "h": "H"}, "method": {"a": "A †", "b": "B", "c": "C"}}
VALUES = {
    "g": {"a": [1, 9, 2, 8, 3, 7], "b": [2, 11, 5, 12, 8, 13], "c": [0, 9, 1, 8, 2, 10]},
    "h": {"a": [99, 100, 90, 100, 100, 100], "b": [1, 2, 3, 4, 5, 6]},
}
SCORES = pd.DataFrame(
    [
        (dataset, "3perclass", method, run, float(value))
        for dataset, methods in VALUES.items()
        for method, values in methods.items()
        for run, value in enumerate(values)
    ],
    columns=["dataset", "budget", "method", "run", "macro_f1"],
)


def test_means_and_ranks():
    table = tables.ranked_means(SCORES, TITLES, "macro_f1", "deviation")
    assert list(table.data["rank"]) == [2.5, 1, 2.5, 1, 2]
    assert table.grid.loc[0, "A"].text == f"5.0 ± {np.std(VALUES['g']['a'], ddof=1):.1f} (2.5)"
    assert list(table.grid.iloc[-1][["A", "B", "C"]]) == ["2.5", "1.0", "2.5"]


def test_paired_tests_match_scipy():
    data = tables.paired_tests(SCORES, TITLES, "macro_f1", "interval", "a").data
    p = stats.wilcoxon(VALUES["g"]["b"], VALUES["g"]["a"]).pvalue
    assert list(data.loc[0, ["method", "difference", "p_holm"]]) == ["b", 3.5, pytest.approx(2 * p)]


def test_the_figure_has_its_size_and_stays_within_percent():
    figure = figures.means(SCORES, TITLES, "macro_f1", "deviation", "F1", [5, 2.5])
    assert tuple(figure.get_size_inches()) == (5, 2.5)
    assert [(axes.get_ylim()[0] >= 0, axes.get_ylim()[1] <= 100) for axes in figure.axes] == [
        (True, True)
    ] * 2
    assert [text.get_text() for text in figure.legends[0].texts] == ["A", "B", "C"]


def differences(*methods):
    definitions = {"sage": {"model": "my_model:Sage", "options": {"width": 32}}}
    config = Config({"methods": list(methods), "definitions": definitions})
    (spec,) = (spec for spec in plan.specs(config) if spec.name == "compare_settings")
    table = tables.differences(config.titles, **spec.settings)
    return {setting: values for setting, *values in table.grid.to_numpy()}, table.note


def test_the_settings_that_differ_are_listed(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "data/example")
    assert differences("sage", "gcn_last") == (
        {
            "model": ["my_model:Sage", "gcn"],
            "options.width": ["32", "–"],
            "layers": ["–", "2"],
            "hidden": ["–", "16"],
            "dropout": ["–", "0.5"],
        },
        "",
    )
    rows, note = differences("gcn_last", "gcn_tuned")
    assert rows["dropout"] == ["0.5", "0.5, 0.8"] and rows["checkpoint"] == ["last", "val_accuracy"]
    assert "different checkpoint rules" in note
    assert differences("gcn_val", "gcn_2layer") == ({}, "There are none.")
