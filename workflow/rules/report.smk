# Pages that say what was run, and with what.


report: "../report/workflow.rst"


rule report_page:
    """The front page of Snakemake's report: `make report`."""
    input:
        tables=lambda w: files_of(reported(), tables=["html"]),
        figures=lambda w: files_of(reported(), figures=["png"]),
        graphs=graph_files(),
        runs="<results>/runs.csv",
        outside=lambda w: not_ours(outside_predictions()),
        template=local(shipped("workflow/report/page.html")),
        record=local(shipped("workflow/report/record.html")),
    output:
        page="<results>/report/page.html",
    log:
        "<logs>/report_page.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        captions=lambda w: captions_of(reported()),
        record=lambda w: record_of(plan.methods),
        fingerprint=lambda w: fingerprints.page("report_page", reported()),
    script:
        "../scripts/report_page.py"


rule compare_record:
    """The record of a comparison for its reviewers, with the code of own steps."""
    input:
        tables=lambda w: files_of(plan.on_pages("compare"), tables=["html"]),
        figures=lambda w: files_of(plan.on_pages("compare"), figures=["png"]),
        graphs=graph_files(),
        runs="<results>/runs.csv",
        outside=lambda w: not_ours(outside_predictions()),
        template=local(shipped("workflow/report/comparison.html")),
        record=local(shipped("workflow/report/record.html")),
    output:
        page="<results>/compare.html",
    log:
        "<logs>/compare_record.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        captions=lambda w: captions_of(plan.on_pages("compare")),
        record=lambda w: record_of(settings["methods"]),
        fingerprint=lambda w: fingerprints.page("report_page", plan.on_pages("compare")),
    script:
        "../scripts/report_page.py"
