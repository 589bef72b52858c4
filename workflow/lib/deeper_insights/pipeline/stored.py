"""Results that were computed before, here or elsewhere: the config's `from_results`."""

import json
from pathlib import Path
from typing import Any, Self

from deeper_insights.core.errors import InputError
from deeper_insights.core.project import shipped
from deeper_insights.pipeline.plan import Plan
from deeper_insights.studies.sources import Published, Scores, Source, Training, all_scores
from deeper_insights.studies.specs import Spec

PUBLISHED = "published"  # the name of the paper's runs that ship with the workflow
SHIPPED_RUNS = "data/published/runs"
PROVENANCE = "provenance.json"
FOLDERS = ("scores", "karate", "facts", "measured", "timed")  # that tables and figures read


class StoredResults:
    """A folder like `results/`. Nothing in it is checked against the present code or changed."""

    def __init__(self, plan: Plan, name: str) -> None:
        self.plan, self.name = plan, name
        self.folder = Path(shipped(SHIPPED_RUNS) if name == PUBLISHED else name).expanduser()

    @classmethod
    def of(cls, plan: Plan) -> Self | None:
        if not (name := plan.config["from_results"]):
            return None
        stored = cls(plan, name)
        if not any((stored.folder / part).is_dir() for part in FOLDERS):
            raise InputError(
                f"from_results: {stored.folder} holds no results. Allowed: {PUBLISHED}, or a "
                f"folder like results/, with some of {', '.join(FOLDERS)} in it."
            )
        return stored

    def files(self, source: Source) -> list[str]:
        """Runs that a figure selects from the main tables' are found there if need be."""
        if isinstance(source, Published):
            return [source.path]
        files = [self._inside(source)]
        if isinstance(source, Scores) and not files[0].is_file() and source.shares_trainings:
            whole = all_scores(self.plan.config, source.trainings[0].scope)
            files = [self._inside(whole.get(dataset, source)) for dataset in source.budgets]
        for file in files:
            if not file.is_file():
                raise InputError(
                    f"from_results: there is no {file}. Ask only for what was run, with the config "
                    "that it was run with, or leave out from_results to compute it."
                )
        return list(map(str, files))

    def has(self, spec: Spec) -> bool:
        try:
            return all(self.files(source) for source in spec.sources)
        except InputError:
            return False

    def selecting(self, scores: Scores) -> dict[str, Any]:
        """The cells in a table's order. Each shows all its stored runs, unless `runs` is set."""
        cells = [
            (dataset, budget, job.method, self._most_runs(job))
            for dataset, budgets in scores.budgets.items()
            for budget in budgets
            for job in scores.trainings
            if job.dataset == dataset
        ]
        methods = {cell[2] for cell in cells}
        optional = sorted(name for name in methods if self.plan.methods[name].features == "needed")
        return {"cells": cells, "optional": optional}

    def found(self, pattern: str) -> list[str]:
        return sorted(map(str, self.folder.glob(pattern)))

    @property
    def origin(self) -> str:
        """Whose runs a page shows."""
        if self.name == PUBLISHED:
            text = "the published runs, which ship with Deeper Insights"
        else:
            text = f"the runs in the folder {self.folder}"
        text = f"Nothing was trained for this page: it shows {text}."
        for path in self.found(PROVENANCE):  # which earlier releases did not write
            facts = json.loads(Path(path).read_bytes())
            text += f" They were made with seed {facts['Seed']}, on: {facts['CPU']}."
        return text

    def _most_runs(self, job: Training) -> int | None:
        is_set = self.plan.config.sets_runs(job.scope)
        return self.plan.runs(job.scope, job.dataset, job.method) if is_set else None

    def _inside(self, source: Source) -> Path:
        return self.folder / source.path.removeprefix("<results>/")
