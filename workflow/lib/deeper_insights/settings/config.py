"""The resolved configuration: the defaults, a user's changes, and what follows from both."""

import copy
from functools import reduce
from operator import getitem
from typing import Any

from deeper_insights.core.errors import InputError
from deeper_insights.settings import budgets
from deeper_insights.settings.catalogue import NAMED, PAPER, REAL
from deeper_insights.settings.definitions import method_of, teacher_of
from deeper_insights.settings.methods import Method, with_needs
from deeper_insights.settings.names import with_slugs
from deeper_insights.settings.schema import SCHEMA, read_yaml, require, validated

# A scope is a folder of results with splits of its own. The paper's is "".
SURVEY, SURVEY_REAL = "survey/", "survey_real/"
# What a method depends on beside its definition.
PROTOCOL = ("seed", "splits", "expansion", "training", "engine", "device")


class Config(dict[str, Any]):
    def __init__(self, changes: dict[str, Any] | None = None) -> None:
        changes = changes or {}
        settings = merged(read_yaml("config/config.yaml"), changes)
        if not isinstance(settings["runs"], dict):
            settings["runs"] = {"default": settings["runs"]}
        super().__init__(with_slugs(validated(settings, SCHEMA)))
        for name, shipped in read_yaml("config/methods.yaml").items():
            # A definition with a model of its own merely shares its id with ours.
            own = self["definitions"].pop(name, {})
            self["definitions"][name] = own if "model" in own else merged(shipped, own)
        defaults, given = (
            read_yaml("config/config.yaml")["definitions"],
            changes.get("definitions", {}),
        )
        self._check_methods([name for name, own in given.items() if own != defaults.get(name)])
        self._check_datasets()

    def section(self, scope: str) -> dict[str, Any]:
        """Where a scope's data sets, budgets, methods and runs are set."""
        return self[scope.rstrip("/")] if scope else self

    def datasets(self, scope: str = "") -> list[str]:
        return self.section(scope)["datasets"] or [name for name in self.named if name not in REAL]

    def budgets(self, dataset: str, scope: str = "") -> list[str]:
        budgets = self.section(scope)["budgets"]
        return budgets if scope else budgets.get(dataset, budgets["default"])

    def runs(self, dataset: str, scope: str = "", method: str | None = None) -> int:
        """Those that are drawn, or the fewer that the targets ask of a method."""
        runs = self.section(scope)["runs"]
        drawn = runs if scope else runs.get(dataset, runs["default"])
        if scope:
            return min(drawn, self.section(scope).get("fewer_runs", {}).get(method, drawn))
        only_studied = method in self["studies"]["methods"] and method not in self["methods"]
        return min(drawn, self["studies"]["runs"]) if only_studied else drawn

    def sets_runs(self, scope: str = "") -> bool:
        """Whether the number of runs is not the default."""
        defaults = read_yaml("config/config.yaml")
        return self.section(scope)["runs"] != defaults.get(scope.rstrip("/"), defaults)["runs"]

    def changes_to_the_paper(self) -> list[str]:
        """The keys that differ from the defaults, of those that the paper's runs depend on."""
        default, keys = Config(), ["datasets", "methods", "budgets", "runs", "karate_draws"]
        return [key for key in (*keys, *PROTOCOL, "definitions") if self[key] != default[key]]

    def split_settings(self, dataset: str, scope: str = "") -> dict[str, Any]:
        """A class gives at most half of its nodes where some are tiny, as in the surveys."""
        at_most_half = bool(scope) or (dataset in self.named and dataset not in PAPER)
        return self["splits"] | {"at_most_half": at_most_half}

    def method(self, name: str, **changes: Any) -> Method:
        return method_of(self, name, **changes)

    def for_prediction(self) -> "Config":
        """The paper's checkpoint rule may stop after one epoch when a handful of labels fit."""
        return Config(merged(self, {"training": {"checkpoint": self["predict"]["checkpoint"]}}))

    def part_for(self, names: list[str]) -> dict[str, Any]:
        """The settings that these methods depend on, and no others."""
        if not names:
            return {"seed": self["seed"]}
        parts = with_needs(*map(self.method, [*names, self["expansion"]["teacher"]]))
        used = {part.id: self["definitions"][part.id] for part in parts if isinstance(part, Method)}
        return {key: self[key] for key in PROTOCOL} | {"definitions": used}

    @property
    def named(self) -> list[str]:
        """The graphs to download. A user's own graph takes the place of ours of the same name."""
        return [name for name in NAMED if name not in self["graphs"]]

    @property
    def titles(self) -> dict[str, dict[str, str]]:
        datasets = {name: graph.title for name, graph in NAMED.items()}
        return {
            "dataset": datasets | {name: own["title"] for name, own in self["graphs"].items()},
            "method": {name: own.get("title", name) for name, own in self["definitions"].items()},
        }

    def _require(self, keys: list[str], allowed: list[str], kind: str) -> None:
        for key in keys:
            value: Any = reduce(getitem, key.split("."), self)
            for name in [value] if isinstance(value, str) else value or []:
                require(key, name, allowed, kind)

    def _check_methods(self, changed: list[str]) -> None:
        keys = ["methods", "predict.method", "studies.methods", "studies.depth_methods"]
        keys += ["survey.methods", "survey.fewer_runs", "survey.beside_later_work"]
        keys += ["survey.tuned", "survey_real.methods"]
        self._require(keys, list(self["definitions"]), "method")
        self._require(["compare.reference"], self["methods"], "method")
        teacher_of(self, self["expansion"]["teacher"])
        for name in [*changed, *(self["methods"] if self["engine"] == "fused" else [])]:
            self.method(name)

    def _check_datasets(self) -> None:
        known = [*self.named, *self["graphs"]]
        for name, graph in self["graphs"].items():
            if name in [*PAPER, "default"]:
                raise InputError(f"graphs.{name}: this name is taken. Allowed: any other.")
            if "method" in graph:
                require(f"graphs.{name}.method", graph["method"], self["definitions"], "method")
        keys = ["datasets", "studies.dataset", "studies.compared_on", "audit.datasets"]
        self._require([*keys, "survey.datasets", "survey_real.datasets"], known, "data set")
        for key in ("budgets", "runs"):
            for name in self[key]:
                require(f"{key}.{name}", name, [*known, "default"], "data set")
        for name in known:
            for budget in self.budgets(name):
                self._check_budget(name, budget)

    def _check_budget(self, dataset: str, budget: str) -> None:
        """As far as that can be done before the graph is read."""
        used, shipped = dataset in self["datasets"], dataset in self.named and NAMED[dataset].splits
        if used and budget == "public" and not shipped:
            having = ", ".join(name for name in self.named if NAMED[name].splits)
            raise InputError(
                f"budgets.{dataset}: this graph has no public split; {having} have. "
                "Allowed: a rate, a count, or own."
            )
        if used and budget == "own" and not self["own_splits"]:
            raise InputError(f"budgets.{dataset}: own needs own_splits, the file of your splits.")
        if dataset in PAPER and (budgets.is_rate(budget) or budgets.is_count(budget)):
            budgets.label_count(dataset, budget, *PAPER[dataset])


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Dicts merge key by key; anything else is replaced."""
    result = copy.deepcopy(base)
    for key, value in changes.items():
        both = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both else copy.deepcopy(value)
    return result
