"""The workflow as a module of a user's own."""

import shutil
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from deeper_insights.core.project import ROOT
from project import CONFIG, NAME, Project

pytestmark = pytest.mark.workflow

PARENT = """
rule all:
    input: "copied.by_the_parent.csv", "inner/results/tables/{name}.csv"

module insights:
    snakefile: {snakefile!r}
    config: {config!r}
    prefix: "inner/"

use rule * from insights as insights_*

rule copy:
    input: "inner/results/runs.csv"
    output: "copied.{{dataset}}.csv"
    shell: "cat {{input}} > {{output}}"
"""
# As snakedeploy writes it.
DEPLOYED = """
configfile: "config/config.yaml"

module deeper_insights:
    snakefile: gitfile({repository!r}, path="workflow/Snakefile", tag="v1")
    config: config

use rule * from deeper_insights
"""


def snakemake(project, *arguments):
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores=2"]
    run = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    assert not run.returncode, run.stderr[-3000:]
    return run.stdout + run.stderr


def test_a_parent_uses_its_results(tmp_path):
    project, config = Project.create(tmp_path / "parent"), CONFIG | {"methods": ["lp"]}
    parent = PARENT.format(snakefile=str(ROOT / "Snakefile"), config=config, name=NAME)
    (project.folder / "Snakefile").write_text(parent)
    snakemake(project, "all")
    assert project.read("copied.by_the_parent.csv") == project.read("inner/results/runs.csv")
    assert len(pd.read_csv(project.folder / "copied.by_the_parent.csv")) == 3
    assert not (project.folder / "data").exists()
    assert "Nothing to be done" in snakemake(project, "all", "--dry-run")


def test_a_deployment_from_git_uses_its_own_methods(tmp_path):
    project, repository = Project.create(tmp_path / "deployed"), tmp_path / "repository"
    shutil.copytree(ROOT / "workflow", repository / "workflow", ignore=lambda *_: ["lib"])
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "-m", "release"], ["tag", "v1"]):
        subprocess.run([*git, *command], cwd=repository, check=True, capture_output=True)

    config = shutil.copytree(ROOT / "config", project.folder / "config")
    with (config / "methods.yaml").open("a") as file:
        file.write("added: {model: lp}\n")
    defaults = yaml.safe_load((config / "config.yaml").read_bytes())
    (config / "config.yaml").write_text(yaml.safe_dump(defaults | CONFIG | {"methods": ["added"]}))
    (project.folder / "workflow").mkdir()
    (project.folder / "workflow/Snakefile").write_text(DEPLOYED.format(repository=str(repository)))
    snakemake(project, "results/runs.csv")
    assert list(pd.read_csv(project.folder / "results/runs.csv")["method"]) == ["added"] * 3
