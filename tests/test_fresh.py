"""After any failure, deletion or change, a plain run ends with the results of a fresh one."""

import os
import random
import shutil

import pytest

from deeper_insights.core import code
from deeper_insights.core.project import LIBRARY, ROOT
from project import NAME, RUNS, Project

METHODS = ["cotraining", "mine"]
# The job fails when it writes its predictions, after Snakemake has removed the old ones.
FAILING = ["sh", "-c", 'ulimit -f "$0" && exec "$@"', "60"]
STEPS = """
def scores(graph, labels):
    from helper import HOPS, spread

    return spread(graph, labels, HOPS)
"""


def write_helper(folder, hops):
    source = (ROOT / "data/example/my_steps.py").read_text()
    (folder / "helper.py").write_text(f"{source}\nHOPS = {hops}\n")
    os.utime(folder / "helper.py", (hops, hops))  # as if copied from an old backup


class Disturbances:
    """Each leaves the folder in a state from which Snakemake alone would not recover."""

    def __init__(self, project, rng):
        self.project, self.folder, self.rng = project, project.folder, rng
        self.definitions = {"mine": {"model": "steps:scores"}, "cotraining": {}}

    @property
    def config(self):
        return {"methods": METHODS, "definitions": self.definitions, "runs": 100}

    def change_a_setting(self):
        self.definitions["cotraining"] = {"hidden": self.rng.randrange(2, 16)}

    def change_a_setting_and_fail(self):
        self.definitions["cotraining"] = {"epochs": self.rng.randrange(1, 4)}
        self.project.run(RUNS, wrapper=FAILING, fails=True, **self.config)
        assert not (self.folder / f"results/trained/{NAME}/all/cotraining.npz").exists()

    def change_a_setting_and_lose_the_records(self):
        self.change_a_setting()
        shutil.rmtree(self.folder / ".snakemake")

    def restore_older_code(self):
        write_helper(self.folder, self.rng.randrange(1, 3))

    def restore_older_edges(self):
        path = self.folder / "edges.csv"
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:-90]))
        os.utime(path, (1, 1))

    def delete_the_graph(self):
        (self.folder / f"data/graphs/{NAME}.npz").unlink()

    def change_a_setting_and_delete_its_files(self):
        self.definitions["cotraining"] = {"dropout": self.rng.random() / 2}
        for folder in ("trained", "scores"):
            shutil.rmtree(self.folder / "results" / folder)


def test_a_seeded_sequence_of_disturbances(tmp_path):
    project, rng = Project.create(tmp_path / "used"), random.Random(0)
    (project.folder / "steps.py").write_text(STEPS)
    write_helper(project.folder, 10)
    history = Disturbances(project, rng)
    project.run(RUNS, **history.config)
    results = project.read(RUNS)

    names = [
        name for name in vars(Disturbances) if name.startswith(("change", "restore", "delete"))
    ]
    rng.shuffle(names)
    for step, name in enumerate(names):
        getattr(history, name)()
        project.run(RUNS, **history.config)
        assert (project.read(RUNS) == results) == name.startswith("delete"), name
        results = project.read(RUNS)
        if step in (len(names) // 2, len(names) - 1):
            fresh = project.copy(tmp_path / name)
            for made in ("results", "data", ".snakemake"):
                shutil.rmtree(fresh.folder / made)
            fresh.run(RUNS, **history.config)
            assert results == fresh.read(RUNS), name
    assert project.planned(RUNS, **history.config) == set()


def fingerprint(script, *modules):
    for cached in (code.fingerprint, code._module, code._source):
        cached.cache_clear()
    return code.fingerprint(script, *modules)


@pytest.mark.parametrize(
    "line",
    [
        "import pack.leaf",
        "import pack.leaf as other",
        "from pack import leaf",
        "from pack.leaf import *",
        "from . import leaf",
        "from .leaf import VALUE",
        "def f():\n    from pack.leaf import VALUE",
        "try:\n    import pack.leaf\nexcept ImportError:\n    pass",
        "import importlib\nimportlib.import_module('pack.leaf')",
        "open(__file__.replace('main.py', 'leaf.py'))",
    ],
)
def test_every_form_of_import_counts(tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pack").mkdir()
    files = {"script.py": "import pack.main", "pack/main.py": line, "pack/unused.py": ""}
    for name, text in (files | {"pack/leaf.py": "", "pack/__init__.py": ""}).items():
        (tmp_path / name).write_text(text)
    marks = [fingerprint(tmp_path / "script.py")]
    for name in ("unused.py", "leaf.py", "__init__.py"):
        (tmp_path / "pack" / name).write_text("VALUE = 1")
        marks.append(fingerprint(tmp_path / "script.py"))
    assert marks[0] == marks[1] != marks[2] != marks[3]


def test_a_rename_within_a_folder_counts(tmp_path):
    (tmp_path / "year=2020").write_text("1")
    before = code.content(tmp_path)
    (tmp_path / "year=2020").rename(tmp_path / "year=2021")
    assert code.content(tmp_path) != before


@pytest.mark.parametrize(
    ("script", "file"),
    [("prepare", "data/cora_node_order.csv"), ("measure", "settings/steps.py")],
)
def test_data_and_defaults_count_as_code(monkeypatch, script, file):
    path, read = ROOT / "workflow" / "scripts" / f"{script}.py", code._read
    before = fingerprint(path, "deeper_insights.data.planetoid")
    monkeypatch.setattr(code, "_read", lambda p: ("new", []) if p == LIBRARY / file else read(p))
    assert fingerprint(path, "deeper_insights.data.planetoid") != before
