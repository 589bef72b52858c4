"""A job's fingerprint changes with all that its result rests on, and with nothing else."""

from functools import cache

import pytest

from deeper_insights.core import code
from deeper_insights.core.project import LIBRARY
from deeper_insights.pipeline import fingerprints
from deeper_insights.pipeline.plan import Plan
from deeper_insights.settings.config import Config

PLAN = Plan(Config())
METHODS = {"lp", "gcn_noval", "gcn_val", "union", "cluster_expand"}
read = cache(code._read)


@pytest.fixture(autouse=True)
def forget():
    """Fingerprints are cached for the life of a process, in which no file changes."""

    def clear():
        for cached in (fingerprints.code, code.fingerprint, code._module, code._source):
            cached.cache_clear()

    yield clear
    clear()


def of_jobs(plan):
    marks = fingerprints.Fingerprints(plan)
    jobs = {name: marks.training("", "cora", "all", name) for name in METHODS}
    return jobs | {"figure1": marks.spec(plan.figures["figure1"])}


def changed(before, after):
    return {name for name in before if before[name] != after[name]}


@pytest.mark.parametrize(
    ("module", "jobs"),
    [
        ("studies/paper/figures.py", {"figure1"}),
        ("expansion/clusters.py", {"cluster_expand"}),
        ("models/fused/products.py", {*METHODS, "figure1"} - {"lp"}),
        ("data/cora_node_order.csv", {*METHODS, "figure1"}),
        ("models/neural/remedies.py", set()),
    ],
)
def test_an_edit_reaches_the_jobs_that_depend_on_it(monkeypatch, forget, module, jobs):
    before = of_jobs(PLAN)
    monkeypatch.setattr(
        code,
        "_read",
        lambda path: ("new", read(path)[1]) if path == LIBRARY / module else read(path),
    )
    forget()
    assert changed(before, of_jobs(PLAN)) == jobs


@pytest.mark.parametrize(
    ("changes", "jobs"),
    [
        ({"definitions": {"gcn_noval": {"hidden": 8}}}, {"gcn_noval", "union", "figure1"}),
        ({"definitions": {"union": {"title": "Both"}}}, {"figure1"}),
        ({"style": {"font.size": 7}}, {"figure1"}),
        ({"budgets": {"cora": PLAN.config.budgets("cora")[::-1]}}, {"figure1"}),
    ],
)
def test_a_setting_reaches_the_jobs_that_depend_on_it(changes, jobs):
    assert changed(of_jobs(PLAN), of_jobs(Plan(Config(changes)))) == jobs


def test_runs_and_budgets_are_no_part_of_a_kept_runs_fingerprint():
    other = Plan(Config({"runs": 7, "budgets": {"cora": ["3perclass"]}}))
    marks = [fingerprints.Fingerprints(plan).part(plan.methods["union"]) for plan in (PLAN, other)]
    assert marks[0] == marks[1]


@pytest.mark.parametrize(
    ("before", "after", "counts"),
    [
        ("x = 1", "# Why.\nx = (\n    1  # one\n)", False),
        ("def f():\n    return 1", '"""New."""\ndef f():\n    """New."""\n    return 1', False),
        ('class A:\n    """Old."""', 'class A:\n    """New."""', False),
        ("x = 1", "x = 1.0", True),
        ("x = 'a # b'", "x = 'a # c'", True),
        ("def f():\n    assert x", "def f():\n    assert y", True),
        ('"""Old."""\nPROMPT = __doc__', '"""New."""\nPROMPT = __doc__', True),
        ("if a:\n    b()\n    c()", "if a:\n    b()\nc()", True),
        ("x = (", "x = ((", True),
    ],
)
def test_only_what_runs_counts(tmp_path, forget, before, after, counts):
    marks = set()
    for text in (before, after):
        (tmp_path / "script.py").write_text(text)
        forget()
        marks.add(code.fingerprint(tmp_path / "script.py"))
    assert len(marks) == 1 + counts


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
def test_every_form_of_import_counts(tmp_path, monkeypatch, forget, line):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pack").mkdir()
    files = {"script.py": "import pack.main", "pack/main.py": line, "pack/unused.py": ""}
    for name, text in (files | {"pack/leaf.py": "", "pack/__init__.py": ""}).items():
        (tmp_path / name).write_text(text)
    marks = [code.fingerprint(tmp_path / "script.py")]
    for name in ("unused.py", "leaf.py", "__init__.py"):
        (tmp_path / "pack" / name).write_text("VALUE = 1")
        forget()
        marks.append(code.fingerprint(tmp_path / "script.py"))
    assert marks[0] == marks[1] != marks[2] != marks[3]


def test_a_rename_within_a_folder_counts(tmp_path):
    (tmp_path / "year=2020").write_text("1")
    before = code.content(tmp_path)
    (tmp_path / "year=2020").rename(tmp_path / "year=2021")
    assert code.content(tmp_path) != before
