# With `from_results`, these take the place of every rule that downloads, trains or measures.


rule select_scores:
    """Take the runs that a table or figure selects from the stored results."""
    input:
        scores=lambda w: stored_files(plan.scores[w.selection]),
        records=RECORDS_SINCE,
    output:
        scores="<results>/selected/{selection}.npz",
    log:
        "<logs>/select_scores/{selection}.log",
    wildcard_constraints:
        selection=one_of(plan.scores),
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(200, 10),
        runtime=minutes(5),
    params:
        selected=lambda w: stored.selecting(plan.scores[w.selection]),
        fingerprint=lambda w: fingerprints.source(plan.scores[w.selection]),
    script:
        "../scripts/select_scores.py"


rule redraw_tables:
    """Write the paper's tables in one job, as starting one takes longer than a table does."""
    input:
        unpack(lambda w: frames_of_each(stored_tables())),
        records=RECORDS_SINCE,
    output:
        files_of(stored_tables(), tables=["csv", "md", "tex", "html"]),
    log:
        "<logs>/redraw_tables.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        calls=lambda w: {spec.name: plan.call(spec) for spec in stored_tables()},
        fingerprint=lambda w: fingerprints.page("redraw_tables", stored_tables()),
    script:
        "../scripts/redraw_tables.py"


ruleorder: redraw_tables > table
