"""After any failure, deletion or change, a plain run ends with the results of a fresh one."""

import os
import random
import shutil

import pytest

from deeper_insights.core.project import ROOT
from project import NAME, RUNS, Project

pytestmark = pytest.mark.workflow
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
    for name in names:
        getattr(history, name)()
        project.run(RUNS, **history.config)
        assert (project.read(RUNS) == results) == name.startswith("delete"), name
        results = project.read(RUNS)
    fresh = project.copy(tmp_path / "fresh")
    for made in ("results", "data", ".snakemake"):
        shutil.rmtree(fresh.folder / made)
    fresh.run(RUNS, **history.config)
    assert results == fresh.read(RUNS)
    assert project.planned(RUNS, **history.config) == set()
