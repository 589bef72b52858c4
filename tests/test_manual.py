"""Every example of the manual runs as typed. The pages are searched, so a new one is covered too.

The examples of a page run in their order, in a folder with the files that the manual calls the
reader's own. The workflow is only planned, with a dry run, since a real one takes minutes to hours.
"""

import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
import yaml

from deeper_insights import cli
from deeper_insights.core.project import ROOT
from deeper_insights.data.truth import Truth
from deeper_insights.graphs.graph import Graph
from deeper_insights.learning.learner import Learner
from deeper_insights.pipeline.plan import Plan
from deeper_insights.settings.config import Config
from graphs import communities, first_of_each

PAGES = ["README.md", "config/README.md", *(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
# A command goes on after a backslash, and to the end of a here-document.
COMMAND = re.compile(r"^[^#\s](?:.*<<'?(\w+)'?\n(?s:.*?)^\1$|(?:.*\\\n)*.*)", re.MULTILINE)
OUTPUT = ("", "text", "csv", "json")  # the languages of blocks that are shown, and not typed

# The examples that are not run, by a part of their text. Each is listed as a skipped test.
NOT_RUN = {
    "source .venv": "enters the environment, in which the tests already run",
    "pip install": "needs the network; tests/check_wheel installs the package",
    "git clone": "needs the network",
    "snakedeploy ": "needs a repository to deploy; test_module.py has one",
    "gitfile(": "is one line of a Snakefile; test_module.py runs one like it",
    "survey --cores 1 --config from_results=": "needs the results of a whole survey",
    "module insights:": "is part of a Snakefile; test_module.py runs one like it",
    "--profile workflow/profiles/slurm": "needs a cluster; tests/cluster/run starts one",
    "--report ": "needs the results of a real run",
    "data/downloads/": "needs a downloaded graph",
    "def near(": "is an edit of the library",
    "Entry(": "is an edit of the library",
    "expansion: neighbours": "is an edit of the library",
}

MINE = {"graphs": {"mine": {"edges": "edges.csv", "labels": "labels.csv"}}}
GRAPH, TRUTH = communities(size=20)
GIVEN, VALIDATION = first_of_each(TRUTH, 4), first_of_each(TRUTH, 4, skip=4)


class Example(NamedTuple):
    page: str
    language: str
    text: str  # a block, or one command of a shell block
    config: str  # the last YAML block above it on its page

    def __str__(self):
        return f"{self.page}: {' '.join(self.text.split())[:60]}"

    @property
    def reason_not_run(self):
        return next((reason for part, reason in NOT_RUN.items() if part in self.text), "")

    @property
    def starts_workflow(self):
        return self.language == "sh" and self.text.startswith(("snakemake", "deeper-insights run"))


def examples_in(page, markdown):
    config = ""
    for language, block in BLOCK.findall(markdown):
        block = textwrap.dedent(block)
        texts = [m[0] for m in COMMAND.finditer(block)] if language == "sh" else [block]
        if language == "yaml" and not Example(page, language, block, "").reason_not_run:
            config = block
        if language not in OUTPUT:
            yield from (Example(page, language, text, config) for text in texts)


EXAMPLES = [
    e for page in sorted(PAGES) for e in examples_in(page, (ROOT / page).read_text("utf-8"))
]
RUNNABLE = [example for example in EXAMPLES if not example.reason_not_run]
IN_PROCESS = [example for example in RUNNABLE if not example.starts_workflow]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A checkout, and the reader's own files. Their edges have weights."""
    for name in ("Snakefile", "Makefile", "pyproject.toml", "requirements.txt"):
        (tmp_path / name).symlink_to(ROOT / name)
    for name in ("workflow", "config", "profiles"):
        (tmp_path / name).symlink_to(ROOT / name)
    shutil.copytree(ROOT / "data/example", tmp_path / "data/example")
    shutil.copytree(ROOT / "data/example", tmp_path, dirs_exist_ok=True)
    shutil.copy(tmp_path / "labels.csv", tmp_path / "mine.csv")
    edges = pd.read_csv(tmp_path / "edges.csv")
    edges.assign(weight=1 + edges.index % 3).to_csv(tmp_path / "edges.csv", index=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def add_small_cora():
    """What `snakemake splits` leaves behind, for the examples that read it."""
    for path in ("data/graphs", "results/splits/cora"):
        Path(path).mkdir(parents=True)
    GRAPH.save("data/graphs/cora.npz")
    Truth.of(TRUTH, list("abc")).save("data/graphs/cora.truth.npz")
    split = pd.DataFrame({"run": 3, "node": np.flatnonzero(GIVEN >= 0), "role": "given"})
    split.to_csv("results/splits/cora/1pct.csv", index=False)


def run_config(text):
    """It is planned, and each method that it defines trains briefly on a graph with weights."""
    changes = MINE | yaml.safe_load(text)
    plan, learner = Plan(Config(changes)), Learner(Graph(2 * GRAPH.adjacency, GRAPH.features))
    for name in changes.get("definitions", {}):
        for method in plan.methods[name].variants:
            if not method.predictions:
                brief = replace(
                    method, network=method.network and replace(method.network, epochs=1)
                )
                outputs = learner.fit(brief, GIVEN, (0,), VALIDATION)
                np.testing.assert_allclose(outputs.sum(axis=1), np.ones(GRAPH.nodes), rtol=1e-4)


def run_command(text, monkeypatch):
    if text.startswith("deeper-insights"):
        words = shlex.split(text.replace("\\\n", " "), comments=True)
        monkeypatch.setattr(sys, "argv", words)
        cli.main()
        if words[1] == "suggest":
            fill_in(words[words.index("--out") + 1])
    else:
        text = re.sub(r"^make\b", "make --dry-run", text)
        text = re.sub(r"^python\b", shlex.quote(sys.executable), text)
        subprocess.run(["bash", "-e", "-c", text], check=True)


def fill_in(path):
    """The reader answers a list of suggestions."""
    table, classes = pd.read_csv(path), pd.read_csv("labels.csv")["label"].unique()
    table.assign(label=np.resize(classes, len(table))).to_csv(path, index=False)


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted({example.page for example in IN_PROCESS}))
def test_the_examples_of_a_page_run(page, folder, monkeypatch):
    add_small_cora()
    names = {"__name__": "__main__"}
    runners = {
        "python": lambda text: exec(text, names),
        "yaml": run_config,
        "sh": lambda text: run_command(text, monkeypatch),
    }
    for example in IN_PROCESS:
        if example.page == page:
            print("Running", example)
            runners[example.language](example.text)


@pytest.mark.workflow
@pytest.mark.parametrize("example", [e for e in RUNNABLE if e.starts_workflow], ids=str)
def test_a_workflow_command_can_be_planned(example, folder):
    for name in re.findall(r"--configfile (\w+\.yaml)", example.text):
        (folder / name).write_text(yaml.safe_dump(MINE | (yaml.safe_load(example.config) or {})))
    (folder / "results-from-cluster").symlink_to(ROOT / "data/published/runs")
    program, *arguments = shlex.split(example.text.replace("\\\n", " "), comments=True)
    module = ["snakemake"] if program == "snakemake" else ["deeper_insights", arguments.pop(0)]
    command = [sys.executable, "-m", *module, *arguments, "--dry-run", "--quiet", "all"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]


@pytest.mark.parametrize("example", [e for e in EXAMPLES if e.reason_not_run], ids=str)
def test_an_example_that_cannot_run_here_says_why(example):
    if example.language == "sh":
        subprocess.run(["bash", "-n", "-c", example.text], check=True)
    pytest.skip(f"This example {example.reason_not_run}.")


def test_every_kind_of_example_is_found():
    markdown = (
        "```yaml\nruns: 2\n```\n1. Then:\n\n   ```sh\n   a \\\n       b  # c\n   # d\n"
        "   python - <<'END'\n   e\n\n   f\n   END\n   g\n   ```\n```text\nh\n```\n```r\ni\n```\n"
    )
    found = list(examples_in("page", markdown))
    texts = ["runs: 2\n", "a \\\n    b  # c", "python - <<'END'\ne\n\nf\nEND", "g", "i\n"]
    assert [example.text for example in found] == texts
    assert found[1].config == "runs: 2\n"
    assert {example.language for example in RUNNABLE} == {"python", "sh", "yaml"}
