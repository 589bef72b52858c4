"""A param for each job that changes with its code and settings, and with those of earlier jobs.

Snakemake overlooks an edit to an imported module. It also overlooks a change to a job whose output
is missing, as after a failure, while the files further on exist. Their jobs see it here.
"""

from collections.abc import Iterable
from functools import cache

from deeper_insights.core.code import content, digest, fingerprint
from deeper_insights.core.project import ROOT
from deeper_insights.pipeline.plan import Plan
from deeper_insights.pipeline.resources import networks
from deeper_insights.pipeline.stored import StoredResults
from deeper_insights.settings.catalogue import NAMED
from deeper_insights.settings.methods import ENGINES, Method, Step, with_needs
from deeper_insights.settings.steps import MODELS
from deeper_insights.studies.sources import (
    Facts,
    Karate,
    Measured,
    Published,
    Scores,
    Source,
    Timed,
)
from deeper_insights.studies.specs import Spec

SCRIPTS = {"embedding": "embed", "expansion": "expand", "learner": "expand", "method": "train"}


@cache
def code(script: str, *paths: str) -> str:
    """Of a script, and of the modules that it looks up by these import paths."""
    modules = sorted({path.partition(":")[0] for path in paths if path})
    return fingerprint(ROOT / "workflow" / "scripts" / f"{script}.py", *modules)


def import_paths(*parts: Step | Method) -> list[str]:
    """Of these steps and methods, and of all that they rest on."""
    found = []
    for part in with_needs(*parts):
        if isinstance(part, Step):
            found.append(part.path)
        else:
            for each in part.variants:
                found += [each.model.path, ENGINES.get(each.engine, "")]
    return found


class Fingerprints:
    def __init__(self, plan: Plan, stored: StoredResults | None = None) -> None:
        self.plan, self.config, self.stored = plan, plan.config, stored
        # Many jobs rest on the same file, and many tables on the same training.
        self.content = cache(content)
        self.training = cache(self._training)

    def graph(self, dataset: str) -> str:
        if dataset not in self.config["graphs"]:
            return code("prepare", f"deeper_insights.data.{NAMED[dataset].reader}")
        files = self._files(self.plan.graph_files(dataset).values())
        return digest(code("read_graph"), self.plan.reading_options[dataset], files)

    def splits(self, scope: str, dataset: str, batch: str) -> str:
        own = self._files(self.plan.own_splits(scope, dataset, batch))
        reader = code("split", "deeper_insights.data.exchange" if own else "")
        return digest(self.graph(dataset), reader, self.plan.draws(scope, dataset, batch), own)

    def part(self, part: Step | Method) -> str:
        """Of its settings and code. A job finds the runs that it has kept by this, too."""
        scripts = sorted({SCRIPTS[each.kind] for each in with_needs(part)})
        return digest(part, *(code(script, *import_paths(part)) for script in scripts))

    def embedding(self, dataset: str, step: Step) -> str:
        return digest(self.graph(dataset), self.config["seed"], self.part(step))

    def stage(self, scope: str, dataset: str, batch: str, part: Step | Method) -> str:
        return digest(self.splits(scope, dataset, batch), self.part(part))

    def _training(self, scope: str, dataset: str, batch: str, method: str) -> str:
        runs, definition = self.plan.runs(scope, dataset, method), self.plan.methods[method]
        if not definition.predictions:
            return digest(self.stage(scope, dataset, batch, definition), runs)
        files = self._files(self.plan.prediction_files(scope, dataset, batch, method))
        return digest(self.splits(scope, dataset, batch), code("read_predictions"), files, runs)

    def labelling(self, dataset: str) -> str:
        paths = import_paths(*self.plan.predictors(dataset))
        files = self._files(self.plan.prediction_inputs(dataset).values())
        return digest(code("predict", *paths, "deeper_insights.features.spaces"), files)

    def source(self, source: Source) -> str:
        match source:
            case Scores() if self.stored:
                files = self._files(self.stored.files(source))
                return digest(code("select_scores"), self.stored.selecting(source), files)
            case _ if self.stored:
                return digest(*self._files(self.stored.files(source)))
            case Scores(budgets=budgets, trainings=trainings):
                return digest(code("score"), budgets, [self.training(*job) for job in trainings])
            case Measured():
                return self._measured(source)
            case Facts(dataset=dataset):
                return digest(self.graph(dataset), code("describe"))
            case Karate():
                return digest(code("karate"), self.config["seed"], self.config["karate_draws"])
            case Published(path=path):
                return self.content(path)

    def runs_file(self, scope: str) -> str:
        return digest(code("collect_runs"), *map(self.source, self.plan.runs_files[scope]))

    def spec(self, spec: Spec) -> str:
        sources = list(map(self.source, spec.sources))
        style = self._style() if spec.kind == "figure" else None
        return digest(code(spec.kind, spec.function), self.plan.call(spec), sources, style)

    def page(self, script: str, specs: Iterable[Spec]) -> str:
        return digest(code(script), *map(self.spec, specs))

    def _measured(self, measured: Measured) -> str:
        methods = [self.plan.methods[name] for name in measured.uses]
        paths = [f"deeper_insights.studies.{measured.module}", *import_paths(*methods)]
        # A study may make a network too deep for the fused engine.
        for name in {each.model.name for each in networks(with_needs(*methods))} & MODELS.keys():
            paths += [f"deeper_insights.{MODELS[name].path}", ENGINES["torch"]]
        if isinstance(measured, Timed):
            paths.append("deeper_insights.cli")
        graph = measured.dataset and self.graph(measured.dataset)
        return digest(graph, code("measure", *paths), self.plan.measuring(measured))

    def _style(self) -> str:
        sheets = style if isinstance(style := self.config["style"], list) else [style]
        return digest(style, self._files(sheet for sheet in sheets if isinstance(sheet, str)))

    def _files(self, paths: Iterable[str | list[str]]) -> list[str]:
        listed = ([each] if isinstance(each, str) else each for each in paths)
        return [self.content(path) for each in listed for path in each]
