# Make any registered table, and the pages that gather the tables and figures of a target.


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
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        view=lambda w: TABLES[w.name].params(),
        caption=lambda w: html.escape(TABLES[w.name].caption),
    script:
        "../scripts/table.py"


rule results_page:
    input:
        tables=lambda w: expand("<results>/tables/{name}.md", name=names_in(TABLES, w.page.title())),
        figures=lambda w: figures_of(w.page.title()),
        code=code("results_page"),
    output:
        "<results>/{page}.md",
    log:
        "<logs>/results_page/{page}.log",
    wildcard_constraints:
        page="paper|studies|audit|speed",
    resources:
        mem_mb=memory(200),
        runtime=minutes(5),
    params:
        page=lambda w: {
            "seed": SEED,
            "captions": {
                name: FIGURES[name].caption for name in names_in(FIGURES, w.page.title())
            },
        },
    script:
        "../scripts/results_page.py"
