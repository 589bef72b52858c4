# Make any registered table, and the page that gathers those of the default run.


rule table:
    input:
        unpack(lambda w: TABLES[w.name].inputs("table")),
    output:
        csv=in_report("<results>/tables/{name}.csv", TABLES, "CSV"),
        markdown="<results>/tables/{name}.md",
        latex=in_report("<results>/tables/{name}.tex", TABLES, "LaTeX"),
        html="<results>/tables/{name}.html",
    log:
        "<logs>/table/{name}.log",
    wildcard_constraints:
        name=one_of(TABLES),
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        view=lambda w: TABLES[w.name].params(),
        caption=lambda w: TABLES[w.name].caption,
    script:
        "../scripts/table.py"


rule results_page:
    input:
        tables=expand("<results>/tables/{name}.md", name=names_in(TABLES, "Paper")),
        figures=expand("<results>/figures/{name}.png", name=names_in(FIGURES, "Paper")),
        code=code("results_page"),
    output:
        "<results>/results.md",
    log:
        "<logs>/results_page.log",
    localrule: True
    resources:
        mem_mb=memory(200),
        runtime=minutes(5),
    params:
        page={
            "seed": SEED,
            "captions": {name: FIGURES[name].caption for name in names_in(FIGURES, "Paper")},
        },
    script:
        "../scripts/results_page.py"
