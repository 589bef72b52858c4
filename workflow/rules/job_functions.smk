# The functions of the rules that compute.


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


def all_cores(wildcards):
    try:
        return workflow.cores
    except WorkflowError:  # a dry run may be given none
        return 1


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


# The user's own graphs.


def users_file(role):
    return lambda w: not_ours(plan.prediction_inputs(w.dataset).get(role, []))


def encoder_folder(wildcards):
    name = encoder_to_download(settings["graphs"][wildcards.dataset])
    return f"data/encoders/{name}" if name else users_file("encoder")(wildcards)


def original_files(wildcards):
    """A named graph's download, or the files of a user's graph by their roles."""
    if wildcards.dataset in settings.named:
        return {"download": f"data/downloads/{wildcards.dataset}"}
    files = {role: not_ours(paths) for role, paths in plan.graph_files(wildcards.dataset).items()}
    return files | ({"encoder": folder} if (folder := encoder_folder(wildcards)) else {})


def encoder_gpus(wildcards):
    return int(plan.reading_options[wildcards.dataset].get("device") == "cuda")


def predictors(wildcards):
    return list(with_needs(*plan.predictors(wildcards.dataset)))


def prediction_files(wildcards):
    return {key: path.format(**wildcards) for key, path in rules.label_graph.output.items()}


def left_over(wildcards):
    """A run that was stopped between the next two rules leaves a mark that must not count."""
    mark = Path(rules.keep_edits.output.done.format(**wildcards))
    at_risk = mark.exists() and Path(prediction_files(wildcards)["table"]).exists()
    return at_risk and mark.stat().st_mtime_ns


def predictions(wildcards):
    if not settings["graphs"]:
        raise WorkflowError("There is no graph to label. Define one under `graphs:`.")
    return expand("<results>/predictions/{dataset}.csv", dataset=settings["graphs"])
