# The runs as a table, any table or figure of a study's plan, and the pages that gather them.


rule collect_runs:
    """Write one row for every run."""
    input:
        scores=lambda w: paths_of(plan.runs_files[w.scope]),
    output:
        runs="<results>/{scope}runs.csv",
    log:
        "<logs>/{scope}collect_runs.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        fingerprint=lambda w: fingerprints.runs_file(w.scope),
    script:
        "../scripts/collect_runs.py"


rule table:
    """Write one table in every format."""
    input:
        RECORDS_SINCE,
        unpack(frames_of(plan.tables)),
    output:
        csv=report(
            "<results>/tables/{name}.csv",
            caption="../report/caption.rst",
            category=category_in(plan.tables),
            labels={"name": "{name}", "format": "CSV"},
        ),
        markdown="<results>/tables/{name}.md",
        latex=report(
            "<results>/tables/{name}.tex",
            caption="../report/caption.rst",
            category=category_in(plan.tables),
            labels={"name": "{name}", "format": "LaTeX"},
        ),
        html="<results>/tables/{name}.html",
    log:
        "<logs>/table/{name}.log",
    wildcard_constraints:
        name=one_of(plan.tables),
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        call=lambda w: plan.call(plan.tables[w.name]),
        fingerprint=lambda w: fingerprints.spec(plan.tables[w.name]),
    script:
        "../scripts/table.py"


rule figure:
    """Draw one figure in every format, and write its numbers."""
    input:
        RECORDS_SINCE,
        unpack(frames_of(plan.figures)),
    output:
        **figure_files("<results>/figures/{name}"),
    log:
        "<logs>/figure/{name}.log",
    wildcard_constraints:
        name=one_of(plan.figures),
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    params:
        call=lambda w: plan.call(plan.figures[w.name]),
        style=settings["style"],
        fingerprint=lambda w: fingerprints.spec(plan.figures[w.name]),
    script:
        "../scripts/figure.py"


rule results_page:
    """Gather a target's tables and figures on one Markdown page."""
    input:
        tables=lambda w: files_of(plan.on_pages(w.page), tables=["md"]),
        figures=lambda w: files_of(plan.on_pages(w.page), figures=["png"]),
    output:
        page="<results>/{page}.md",
    log:
        "<logs>/results_page/{page}.log",
    wildcard_constraints:
        page=one_of(PAGES),
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(200),
        runtime=minutes(5),
    params:
        title=lambda w: PAGES[w.page],
        origin=origin(),
        captions=lambda w: captions_of(plan.on_pages(w.page)),
        fingerprint=lambda w: fingerprints.page("results_page", plan.on_pages(w.page)),
    script:
        "../scripts/results_page.py"
