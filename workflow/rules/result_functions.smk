# The functions of the rules for tables, figures and pages.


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
        or (not stored and Path(made[spec.kind].format(name=spec.name)).exists())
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
