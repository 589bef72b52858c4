"""Everything that a configuration asks for, fixed before any rule is read."""

import html
import json
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from typing import Any

from deeper_insights.core.errors import InputError
from deeper_insights.pipeline.own_graphs import (
    GRAPH_FILES,
    PREDICTION_FILES,
    encoder_to_download,
    reading_options,
)
from deeper_insights.settings.config import SURVEY, SURVEY_REAL, Config
from deeper_insights.settings.methods import Method, Step, with_needs
from deeper_insights.studies.sources import ALL_BUDGETS, Measured, Scores, Timed, all_scores
from deeper_insights.studies.specs import FigureSpec, Spec, TableSpec
from deeper_insights.studies.survey.plan import runs_file

# The folders of `studies`, in the order in which a page shows their tables and figures.
STUDIES = [
    *("paper", "smoothing", "depth", "squashing", "expressiveness", "more_methods", "audit"),
    *("speed", "survey", "estimate", "auto", "survey_real", "tasks", "compare"),
]
PAGES = {
    "paper": "the paper",
    "own": "your graphs",
    "studies": "the studies",
    "audit": "the audit",
    "speed": "speed",
    "survey": "the survey",
    "survey_tuned": "the survey's networks, tuned",
    "survey_real": "real graphs, with labels as users give them",
    "tasks": "numbers, tags and searches",
    "auto_audit": "the audit of auto",
}


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.methods = {name: config.method(name) for name in config["definitions"]}
        steps = [part for part in with_needs(*self.methods.values()) if isinstance(part, Step)]
        self.embeddings = {step.name: step for step in steps if step.kind == "embedding"}
        self.expansions = {step.name: step for step in steps if step.kind == "expansion"}
        needs = [need for step in steps for need in step.needs.values()]
        self.teachers = {need.id for need in needs if isinstance(need, Method)}
        graphs = config["graphs"].items()
        self.reading_options = {n: reading_options(n, own, config["device"]) for n, own in graphs}
        folders = {encoder_to_download(own): own.get("encoder") for _, own in graphs}
        self.encoders = {folder: model for folder, model in folders.items() if folder}

        specs = [
            replace(spec, study=study)
            for study in STUDIES
            for spec in import_module(f"deeper_insights.studies.{study}.plan").specs(config)
        ]
        self.tables = _by_name(spec for spec in specs if isinstance(spec, TableSpec))
        self.figures = _by_name(spec for spec in specs if isinstance(spec, FigureSpec))
        self.runs_files = {s: list(all_scores(config, s).values()) for s in ("", SURVEY_REAL)}
        self.runs_files[SURVEY] = runs_file(config)
        frames = [*self.runs_files.values(), *(spec.sources for spec in specs)]
        sources = [source for frame in frames for source in frame]
        self.scores = {each.selection: each for each in sources if isinstance(each, Scores)}
        self.measured = {each.wildcards: each for each in sources if isinstance(each, Measured)}

    @property
    def batches(self) -> set[str]:
        return {job.batch for scores in self.scores.values() for job in scores.trainings}

    def budgets(self, scope: str, dataset: str, batch: str) -> list[str]:
        """Sorted, so that their order in the config reruns no job. A budget is a batch too."""
        if batch == ALL_BUDGETS:
            return sorted(self.config.budgets(dataset, scope))
        return sorted(self.scores[batch].budgets[dataset]) if batch in self.scores else [batch]

    def draws(self, scope: str, dataset: str, batch: str) -> dict[str, Any]:
        return {
            "seed": self.config["seed"],
            "budgets": self.budgets(scope, dataset, batch),
            "runs": self.config.runs(dataset, scope),
            "settings": self.config.split_settings(dataset, scope),
        }

    def runs(self, scope: str, dataset: str, method: str | None = None) -> int:
        """A teacher has every run, as some pupil may."""
        return self.config.runs(dataset, scope, None if method in self.teachers else method)

    def scoring(self, scores: Scores) -> dict[str, Any]:
        """In plain types, so that the job need not import the studies."""
        jobs = [(job.dataset, job.method, self.budgets(*job[:3])) for job in scores.trainings]
        return {"budgets": list(scores.budgets.items()), "trainings": jobs}

    def measuring(self, measured: Measured) -> dict[str, Any]:
        splits = self.config.split_settings(measured.dataset, measured.scope)
        return {
            "function": f"deeper_insights.studies.{measured.module}:measure",
            "arguments": measured.arguments,
            "dataset": measured.dataset,
            "timed": isinstance(measured, Timed),
            "config": self.config.part_for(list(measured.uses)),
            "splits": splits if measured.uses else None,
        }

    def own_splits(self, scope: str, dataset: str, batch: str) -> list[str]:
        wanted = "own" in self.budgets(scope, dataset, batch)
        return [self.config["own_splits"].replace("{dataset}", dataset)] if wanted else []

    def prediction_files(self, scope: str, dataset: str, batch: str, method: str) -> list[str]:
        """Of a method that ran elsewhere: one for each budget of the batch."""
        pattern = (self.methods[method].predictions or "").replace("{dataset}", dataset)
        return [
            pattern.replace("{budget}", budget) for budget in self.budgets(scope, dataset, batch)
        ]

    def graph_files(self, dataset: str) -> dict[str, Any]:
        """The user's own, of which an encoder that is to be downloaded is none."""
        own = self.config["graphs"][dataset]
        roles = [role for role in GRAPH_FILES if role != "encoder" or not encoder_to_download(own)]
        return {role: own[role] for role in roles if role in own}

    def prediction_inputs(self, dataset: str) -> dict[str, Any]:
        own = self.config["graphs"][dataset]
        further = {role: own[role] for role in PREDICTION_FILES if role in own}
        return self.graph_files(dataset) | further

    def predictors(self, dataset: str) -> list[Method]:
        """The method that labels a graph, and one that tells what the features alone score."""
        name = self.config["graphs"][dataset].get("method", self.config["predict"]["method"])
        return [self.methods[name], self.methods["logistic"]]

    def predicting(self, dataset: str) -> dict[str, Any]:
        names, own = [each.id for each in self.predictors(dataset)], self.config["graphs"][dataset]
        predict = {key: own.get(key, value) for key, value in self.config["predict"].items()}
        config = self.config.part_for(names) | {"predict": predict}
        options = self.reading_options[dataset]
        return {"config": config, "options": options, "save_model": own.get("save_model")}

    def on_pages(self, *pages: str) -> list[Spec]:
        specs = [*self.tables.values(), *self.figures.values()]
        return [spec for spec in specs if set(pages) & set(spec.pages)]

    def call(self, spec: Spec) -> dict[str, str]:
        """No text has a <, because Snakemake pastes params into its report's script."""
        titles = self.config.titles
        for name, method in self.methods.items():
            if method.validated and (spec.kind == "table" or "compare" in spec.pages):
                titles["method"][name] += " ‡"
        settings = json.dumps({"titles": titles, **spec.settings})
        return {
            "function": spec.function,
            "settings": settings.replace("<", "\\u003c"),
            "caption": html.escape(spec.caption),
        }


def _by_name(specs: Iterable[Spec]) -> dict[str, Spec]:
    named: dict[str, Spec] = {}
    for spec in specs:
        if named.setdefault(spec.name, spec) is not spec:
            raise InputError(f"graphs.{spec.name}: a table has this name. Allowed: any other.")
    return named
