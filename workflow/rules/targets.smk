# What a user asks for by name, beside the Snakefile's `all`.


rule tables:
    """The paper's tables."""
    input:
        tables=files_of(plan.on_pages("paper", "own"), tables=["csv", "md", "tex"]),


rule figures:
    """The paper's figures."""
    input:
        figures=files_of(plan.on_pages("paper", "own"), figures=FIGURE_FILES),


rule verify:
    """Run the paper, compare it with the shipped runs cell by cell, and fail on a difference."""
    input:
        unpack(verified_files),
    log:
        text="<logs>/verify.log",
        table="<results>/verify.csv",  # no output, which a failure would delete
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../scripts/verify.py"


rule compare:
    """The configured methods on the configured graphs: two tables, a figure and a record."""
    input:
        results=files_of(plan.on_pages("compare"), ["csv", "md", "tex"], FIGURE_FILES),
        record="<results>/compare.html",


rule studies:
    """Why GCNs work, and how they fail."""
    input:
        results=results_of("studies"),


rule audit:
    """How much of the paper's gain is real."""
    input:
        results=results_of("audit"),


rule speed:
    """The benchmarks."""
    input:
        results=results_of("speed"),


rule survey:
    """Every method on sixteen graphs."""
    input:
        runs="<results>/survey/runs.csv",
        results=results_of("survey"),


rule survey_tuned:
    """The survey's networks, with settings chosen on validation labels."""
    input:
        results=results_of("survey_tuned"),


rule survey_real:
    """Real graphs, with random and with lopsided labels."""
    input:
        runs="<results>/survey_real/runs.csv",
        results=results_of("survey_real"),


rule tasks:
    """Numbers, tags and searches, beside their usual rivals."""
    input:
        results=results_of("tasks"),


rule auto_audit:
    """What each part of Auto is worth."""
    input:
        results=results_of("auto_audit"),


if not stored:

    rule download:
        """Fetch the named graphs of `datasets`, for a later run without a network."""
        input:
            folders=[
                f"data/downloads/{name}" for name in settings["datasets"] if name in settings.named
            ],

    rule splits:
        """Export the splits, for a method that runs elsewhere."""
        input:
            tables=split_tables(""),

    rule survey_splits:
        """Export the survey's splits."""
        input:
            tables=split_tables(SURVEY),

    rule predict:
        """Label every graph under `graphs:`."""
        input:
            tables=predictions,
