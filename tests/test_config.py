"""A wrong setting stops the run with its key and what is allowed."""

import re

import pytest

from deeper_insights.core.errors import InputError
from deeper_insights.core.project import ROOT
from deeper_insights.pipeline.deployed import with_deployed_methods
from deeper_insights.pipeline.plan import Plan
from deeper_insights.settings.config import Config
from deeper_insights.settings.schema import SCHEMA
from project import Project


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sead": 1}, "sead: unknown key 'sead'. Did you mean seed?"),
        ({"training": {"dropout": 1}}, "training.dropout: cannot be 1. Allowed: from 0 to below 1"),
        ({"training": {"learning_rate": "nan"}}, "training.learning_rate: cannot be 'nan'"),
        ({"engine": "numba"}, "Allowed: auto, fused, torch"),
        ({"engine": "fused", "methods": ["gin"]}, "not gin on the cpu"),
        ({"methods": ["unoin"]}, "methods: unknown method 'unoin'. Did you mean union?"),
        ({"datasets": ["Cora"]}, "datasets: unknown data set 'Cora'. Did you mean cora?"),
        ({"runs": {"cora": 0}}, "runs.cora: cannot be 0"),
        ({"budgets": {"cora": ["2%"]}}, "budgets.cora: cannot be '2%'. Allowed: a rate"),
        ({"budgets": {"cora": ["0.1pct"]}}, "budgets.cora: 0.1pct gives 2 labels. Allowed: from 7"),
        ({"definitions": {"a": {"model": "nowhere:Net"}}}, "definitions.a.model: cannot find"),
        ({"definitions": {"a": {"options": {"p": 1}}}}, "definitions.a.options.p: unknown key"),
        ({"definitions": {"a": {"blend": 0.5}}}, "definitions.a.blend needs expansion: clusters"),
        ({"definitions": {"a": {"expansion": "unoin"}}}, "a.expansion: unknown expansion 'unoin'"),
        ({"definitions": {"a": {"model": "gnc"}}}, "a.model: unknown model 'gnc'. Did you mean"),
        ({"definitions": {"a": {"embedding": "x"}}}, "a.embedding: unknown embedding 'x'"),
        ({"definitions": {"a": {"hiden": 3}}}, "definitions.a.hiden: unknown key"),
        ({"definitions": {"a": {"hidden": [8, 0]}}}, "definitions.a.hidden: cannot be 0"),
        ({"definitions": {"a": {"hidden": []}}}, "definitions.a: a list of values cannot be empty"),
        ({"training": {"dropout": float("nan")}}, "training.dropout: cannot be 'NaN'"),
        ({"expansion": {"teacher": "union"}}, "expansion.teacher: union cannot teach"),
        ({"survey": {"methods": ["unoin"]}}, "survey.methods: unknown method 'unoin'"),
        ({"graphs": {"g": {"labels": "l.csv"}}}, "graphs.g: it names no graph"),
        ({"graphs": {"g": {"edges": "e", "scalin": "x"}}}, "graphs.g.scalin: unknown key"),
        ({"graphs": {"claims": {"edges": "e"}}, "datasets": ["claims"]}, "a table has this name"),
        ({"graphs": {"cora": {"edges": "e.csv"}}}, "graphs.cora: this name is taken"),
    ],
)
def test_a_wrong_setting(changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Plan(Config(changes))


def test_text_from_the_command_line_gets_its_type():
    config = Config({"runs": "4", "training": {"dropout": "0.25"}, "splits": {"balanced": "False"}})
    assert (config.runs("cora"), config.method("union").network.dropout) == (4, 0.25)
    assert config["splits"]["balanced"] is False
    assert type(Config({"training": {"epochs": 1e3}}).method("union").network.epochs) is int


@pytest.mark.workflow
def test_snakemake_stops_before_any_job(tmp_path):
    output = Project(tmp_path).run(fails=True, methods=["unoin"])
    assert "methods: unknown method" in output
    assert "Traceback" not in output
    assert not (tmp_path / "logs").exists()


@pytest.fixture
def methods_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config").mkdir()
    return tmp_path / "config/methods.yaml"


def test_a_deployed_methods_file_counts(methods_file):
    shipped = (ROOT / "config/methods.yaml").read_text()
    methods_file.write_text(shipped)
    assert Config(with_deployed_methods({})) == Config()

    edited = shipped.replace("Scaled GCN †, unit_length: true,", "Mine, hidden: 7,")
    methods_file.write_text(f"{edited}\nnew: {{hidden: 5, epochs: 9}}\n")
    config = Config(with_deployed_methods({"definitions": {"new": {"epochs": 3}}}))
    for each in (config, Config(config.part_for(["gcn_scaled", "new"]))):  # as a job gets it
        scaled, new = each.method("gcn_scaled"), each.method("new")
        assert (scaled.network.hidden, scaled.unit_length) == (7, False)
        assert (new.network.hidden, new.network.epochs) == (5, 3)


@pytest.mark.parametrize("text", ["[a, b]", "a: [1]", "a: {"])
def test_another_projects_methods_file(methods_file, text):
    methods_file.write_text(text)
    with pytest.raises(InputError, match=r"(?s)cannot use config/methods\.yaml.*to null"):
        with_deployed_methods({})
    assert with_deployed_methods({"methods_file": None}) == {"methods_file": None}


def test_every_key_is_documented():
    manual = (ROOT / "config" / "README.md").read_text()
    for key, rule in SCHEMA["properties"].items():
        for name in [key, *rule.get("properties", [])]:
            assert re.search(rf"[`.]{name}[`.]", manual), name
