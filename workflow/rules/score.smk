# Score a selection of cells. Each table or figure selects what it shows, and no more is trained.

SELECTIONS = {}


def scores(selection, datasets, budgets, methods):
    """The scores file of these cells. `budgets` gives a data set's budgets."""
    SELECTIONS[selection] = [
        {"dataset": dataset, "budget": budget, "method": method}
        for dataset in datasets
        for budget in budgets(dataset)
        for method in methods
    ]
    return fill(SCORES, selection=selection)


def expansion_of(cell):
    return METHODS[cell["method"]].expansion


def scoring_inputs(wildcards):
    """Lists with one file per cell, except for the claims of cells that have none."""
    cells = SELECTIONS[wildcards.selection]
    patterns = {"trained": TRAINED, "given": GIVEN, "test": TEST, "truth": TRUTH}
    files = {name: [path.format(**cell) for cell in cells] for name, path in patterns.items()}
    expanded = [cell for cell in cells if expansion_of(cell) != "none"]
    return files | {
        "claims": [CLAIMS.format(**cell, expansion=expansion_of(cell)) for cell in expanded]
    }


MAIN_SCORES = {
    dataset: scores(f"all/{dataset}", [dataset], settings.budgets, settings["methods"])
    for dataset in settings["datasets"]
}


rule score:
    input:
        unpack(scoring_inputs),
        code=code("score"),
    output:
        SCORES,
    log:
        "<logs>/score/{selection}.log",
    resources:
        mem_mb=memory(300, 1),
        runtime=minutes(5),
    params:
        cells=lambda w: [(cell, expansion_of(cell) != "none") for cell in SELECTIONS[w.selection]],
    script:
        "../scripts/score.py"


rule collect_runs:
    input:
        scores=list(MAIN_SCORES.values()),
        code=code("collect_runs"),
    output:
        "<results>/runs.csv",
    log:
        "<logs>/collect_runs.log",
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        order={"datasets": settings["datasets"]},  # inputs alone are compared as a set
    script:
        "../scripts/collect_runs.py"
