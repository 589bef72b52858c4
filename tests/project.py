"""A working folder with a small graph of the user's own, in which tests run Snakemake."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from graphs import communities

TITLE = "<b>R&D</b> _5% $x$"
NAME = "b-R-D-b-_5-x"
CLASSES = np.array(["<b>a&b", "_c_5%", "=$d$"])
CONFIG = {
    "graphs": {TITLE: {role: f"{role}.csv" for role in ("edges", "labels", "features")}},
    "datasets": [TITLE],
    "methods": ["gcn_noval", "union"],
    "budgets": {TITLE: ["2perclass"]},
    "runs": 3,
    "sources": ["mirror"],
    "karate_draws": 3,
}
RUNS = "results/runs.csv"


class Project:
    def __init__(self, folder: Path):
        self.folder, self.environment, self.python = folder, {}, sys.executable

    @classmethod
    def create(cls, folder: Path):
        graph, truth = communities(inside=0.08, between=0.02)
        tables = {  # five nodes are left to predict
            "edges": pd.DataFrame(np.transpose(graph.adjacency.nonzero()), columns=["from", "to"]),
            "labels": pd.DataFrame({"label": CLASSES[truth]}).rename_axis("node").reset_index()[5:],
            "features": pd.DataFrame(graph.features.toarray() > 0, dtype=int)
            .add_prefix("w")
            .reset_index(),
        }
        folder.mkdir()
        for role, table in tables.items():
            table.to_csv(folder / f"{role}.csv", index=False)
        return cls(folder)

    def copy(self, folder: Path):
        return Project(shutil.copytree(self.folder, folder))

    def start(self, *arguments, cores=2, wrapper=(), **changes):
        (self.folder / "mine.yaml").write_text(yaml.safe_dump(CONFIG | changes))
        command = [*wrapper, self.python, "-m", "deeper_insights", "run", *arguments]
        return subprocess.Popen(
            [*command, f"--cores={cores}", "--configfile=mine.yaml"],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, fails=False, **changes):
        process = self.start(*arguments, **changes)
        output = process.communicate()[0]
        assert bool(process.returncode) == fails, output[-5000:]
        return output

    def trained(self):
        """How many runs each job computed when it last ran, by the name of its log."""
        counts = {}
        for kind in ("train", "expand"):
            for log in self.folder.glob(f"logs/{kind}/*/*/*.log"):
                done = re.findall(r"(\d+) of \d+ runs done", log.read_text())
                counts[f"{kind}/{log.stem}"] = int(done[-1]) if done else 0
        return counts

    def planned(self, *arguments, **changes):
        """The jobs that a run would start, by the names of their logs."""
        output = self.run("--dry-run", *arguments, **changes)
        logs = re.findall(r"^\s+log: logs/(.*)\.log", output, re.MULTILINE)
        return {log.replace(f"/{NAME}", "").replace("/all/", "/") for log in logs}

    def read(self, path):
        return (self.folder / path).read_text(encoding="utf-8")
