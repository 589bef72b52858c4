# The checked config, and the functions that the rules use.

import re
from pathlib import Path

from snakemake.exceptions import WorkflowError

from deeper_insights.core.errors import InputError
from deeper_insights.core.project import shipped
from deeper_insights.data.logins import set_logins_aside
from deeper_insights.pipeline.deployed import with_deployed_methods
from deeper_insights.pipeline.fingerprints import Fingerprints, code, import_paths
from deeper_insights.pipeline.launch import interpreter_advice
from deeper_insights.pipeline.plan import PAGES, Plan
from deeper_insights.pipeline.resources import (
    batch_memory,
    batch_minutes,
    gpus,
    memory,
    minutes,
    study_minutes,
)
from deeper_insights.pipeline.stored import PROVENANCE, PUBLISHED, StoredResults
from deeper_insights.settings import budgets
from deeper_insights.settings.config import SURVEY, SURVEY_REAL, Config
from deeper_insights.settings.methods import with_needs
from deeper_insights.studies.sources import Facts, Karate, Published, Scores

set_logins_aside(config)
if advice := interpreter_advice():
    raise WorkflowError(advice)
try:
    settings = Config(with_deployed_methods(config))
    plan = Plan(settings)
    stored = StoredResults.of(plan)
except InputError as error:
    raise WorkflowError(f"Config error in {error}") from None
fingerprints = Fingerprints(plan, stored)
published = StoredResults(plan, PUBLISHED)

# Local jobs all use the first GPU, so they take turns. A profile cannot say this, because any
# --resources on the command line replaces all of a profile's.
if settings["device"] == "cuda":
    if "gpu" not in workflow.global_resources:
        workflow.register_resource("gpu", 1)

    resource_scopes:
        gpu="local",  # a cluster hands out its own


# The pages show a figure's PNG, and its CSV holds the plotted numbers.
FIGURE_FILES = sorted({*settings["figure_formats"], "png", "csv"})

# Snakemake sees a changed setting only through its records of past jobs. The first job of each
# chain reads this file, so results that are older than those records are made again.
RECORDS_SINCE = local(".snakemake/first_started")
if not Path(RECORDS_SINCE).exists():
    Path(RECORDS_SINCE).parent.mkdir(exist_ok=True)
    Path(RECORDS_SINCE).touch()


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    scope=one_of(["", SURVEY, SURVEY_REAL]),
    dataset=one_of([*settings.named, *settings["graphs"]]),
    batch=f"{one_of(sorted(plan.batches))}|{budgets.PATTERN}",


def not_ours(paths):
    """Files that no rule of ours makes, and that a module's prefix therefore does not move."""
    return local(paths) if isinstance(paths, str) else [local(path) for path in paths]


def users_file(role):
    return lambda w: not_ours(plan.prediction_inputs(w.dataset).get(role, []))


# What a stage of a method reads. True labels are never among it.


def part_of(wildcards):
    if "method" in wildcards.keys():
        return plan.methods[wildcards.method]
    if "expansion" in wildcards.keys():
        return plan.expansions[wildcards.expansion]
    return plan.embeddings[wildcards.embedding]


def run_by(wildcards):
    """The job's own part, and the methods that it trains anew."""
    part = part_of(wildcards)
    learners = [need for need in part.needs.values() if need.kind == "learner"]
    return [part, *(method for learner in learners for method in learner.needs.values())]


def budgets_of(wildcards):
    return plan.budgets(wildcards.scope, wildcards.dataset, wildcards.batch)


def runs_of_job(wildcards):
    runs = plan.runs(wildcards.scope, wildcards.dataset, wildcards.get("method"))
    return runs * len(budgets_of(wildcards))


def stage_arguments(wildcards):
    return {
        "seed": settings["seed"],
        "dataset": wildcards.dataset,
        "budgets": budgets_of(wildcards),
        "fingerprint": fingerprints.part(part_of(wildcards)),
    }


def needed(kind, pattern):
    """The files of the embeddings, expansions or teachers that the job's part needs."""

    def files(wildcards):
        needs = (need for part in run_by(wildcards) for need in part.needs.values())
        names = dict.fromkeys(need.name for need in needs if need.kind == kind)
        return [pattern.format(**{**wildcards, kind: name}) for name in names]

    return files


def if_validated(pattern):
    return lambda w: pattern.format(**w) if part_of(w).validated else []


def if_fused(parts):
    """Makes a job wait for the one compilation."""

    def files(wildcards):
        variants = (v for part in parts(wildcards) for v in getattr(part, "variants", []))
        return ["<results>/.compiled"] if any(v.engine == "fused" for v in variants) else []

    return files


def per_training(pattern):
    """One file for each training job that a selection of scores rests on."""
    return lambda w: [pattern.format(**t._asdict()) for t in plan.scores[w.selection].trainings]


def measured(wildcards):
    return plan.measured[tuple(wildcards.get(key, "") for key in ("study", "dataset", "part"))]


def methods_measured(wildcards):
    return list(with_needs(*(plan.methods[name] for name in measured(wildcards).uses)))


def if_on_a_graph(pattern):
    return lambda w: pattern.format(dataset=measured(w).dataset) if measured(w).dataset else []


def predictors(wildcards):
    return list(with_needs(*plan.predictors(wildcards.dataset)))


# Tables, figures and pages.


def stored_files(source):
    try:
        return not_ours(stored.files(source))
    except InputError as error:
        raise WorkflowError(f"Config error in {error}") from None


def paths_of(sources):
    """Where tables and figures find these measurements."""
    paths = []
    for source in sources:
        if isinstance(source, Published):
            paths += [local(source.path)]
        elif stored and isinstance(source, Scores):
            paths += [f"<results>/selected/{source.selection}.npz"]
        else:
            paths += stored_files(source) if stored else [source.path]
    return paths


def frames_of(specs):
    """The measurements behind a table or figure, by the names that its function takes."""
    return lambda w: {name: paths_of(sources) for name, sources in specs[w.name].frames.items()}


def frames_of_each(specs):
    frames = ((spec.name, *frame) for spec in specs for frame in spec.frames.items())
    return {f"{table}/{name}": paths_of(sources) for table, name, sources in frames}


def stored_tables():
    return [spec for spec in plan.on_pages("paper") if spec.kind == "table" and stored.has(spec)]


def verified_files(wildcards):
    """What the paper's claims rest on, here and in the shipped runs."""
    frames, facts = plan.tables["claims"].frames, f"<results>/{PROVENANCE}"
    return {
        "scores": paths_of(frames["scores"]),
        "separation": paths_of(frames["separation"]),
        "facts": not_ours(stored.found(PROVENANCE)) if stored else [facts],
        "shipped_scores": not_ours(published.found("scores/**/*.npz")),
        "shipped_separation": not_ours(published.files(*frames["separation"])),
        "shipped_facts": not_ours(published.found(PROVENANCE)),
    }


def shipped_sources(wildcards):
    """All that the paper's page needs, without the scores that another file holds as well."""
    if changed := settings.changes_to_the_paper():
        raise WorkflowError(f"Only the default runs are shipped, but {changed[0]} is changed.")
    sources = (source for spec in plan.on_pages("paper") for source in spec.sources)
    paths = {source.path for source in sources if not isinstance(source, Published)}
    return sorted(paths - {plan.scores["figure1"].path})


def category_in(specs):
    return lambda wildcards: [*specs[wildcards.name].pages, "on request"][0].title()


def figure_files(pattern):
    """A figure's outputs by their endings. The report offers all but the PNG, which it shows."""
    files = {end: f"{pattern}.{end}" for end in FIGURE_FILES}
    return files | {
        end: report(
            path,
            caption="../report/caption.rst",
            category=category_in(plan.figures),
            labels={"name": "{name}", "format": f"figure, {end.upper()}"},
        )
        for end, path in files.items()
        if end != "png"
    }


def files_of(specs, tables=(), figures=()):
    """The tables and the figures among `specs`, each in these formats."""
    formats = {"table": tables, "figure": figures}
    return [f"<results>/{s.kind}s/{s.name}.{end}" for s in specs for end in formats[s.kind]]


def results_of(*pages):
    """The pages that have anything on them, with their tables and figures."""
    filled = [f"<results>/{page}.md" for page in pages if plan.on_pages(page)]
    return [*filled, *files_of(plan.on_pages(*pages), ["csv", "md", "tex"], FIGURE_FILES)]


def captions_of(specs):
    return {spec.name: spec.caption for spec in specs if spec.kind == "figure"}


def reported():
    """The default run's tables and figures, and any other that has been made."""
    made = {"table": str(rules.table.output.html), "figure": str(rules.figure.output.png)}
    return [
        spec
        for spec in [*plan.tables.values(), *plan.figures.values()]
        if {"paper", "own"} & set(spec.pages)
        or Path(made[spec.kind].format(name=spec.name)).exists()
    ]


def graph_files():
    datasets = [] if stored else settings["datasets"]
    return expand("data/graphs/{dataset}{part}.npz", dataset=datasets, part=["", ".truth"])


def origin():
    """Whose runs a page shows."""
    return stored.origin if stored else f"Computed by this workflow, with seed {settings['seed']}."


def outside_predictions():
    return [
        path
        for scores in ([] if stored else plan.runs_files[""])
        for job in scores.trainings
        if plan.methods[job.method].predictions
        for path in plan.prediction_files(*job)
    ]


def record_of(methods):
    """What the record for reviewers says beside the results."""
    steps = import_paths(*(plan.methods[name] for name in methods))
    return {"config": dict(settings), "steps": sorted(set(steps)), "origin": origin()}


def split_tables(scope):
    return [
        f"<results>/{scope}splits/{dataset}/{budget}.csv"
        for dataset in settings.datasets(scope)
        for budget in settings.budgets(dataset, scope)
    ]


def exported_splits(wildcards):
    """Where the splits were exported to, if they were."""
    pattern = str(rules.split_table.output.table)
    return [pattern.format(**{**wildcards, "batch": budget}) for budget in budgets_of(wildcards)]


def predictions(wildcards):
    if not settings["graphs"]:
        raise WorkflowError("There is no graph to label. Define one under `graphs:`.")
    return expand("<results>/predictions/{dataset}.csv", dataset=settings["graphs"])


def all_cores(wildcards):
    try:
        return workflow.cores
    except WorkflowError:  # a dry run may be given none
        return 1
