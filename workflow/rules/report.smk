# The front page of Snakemake's report: `make report`.


report: "../report/workflow.rst"


def reported(views, pattern):
    """The paper's tables or figures, and any other that has been made."""
    results = workflow.pathvars.apply("<results>")
    made = {name for name in views if os.path.exists(f"{results}/{pattern.format(name)}")}
    return [name for name, view in views.items() if view.category == "Paper" or name in made]


REPORTED_TABLES = reported(TABLES, "tables/{}.html")
REPORTED_FIGURES = reported(FIGURES, "figures/{}.png")


rule report_page:
    input:
        tables=expand("<results>/tables/{name}.html", name=REPORTED_TABLES),
        figures=expand("<results>/figures/{name}.png", name=REPORTED_FIGURES),
        graphs=expand([GRAPH, TRUTH], dataset=DATASETS),
        runs="<results>/runs.csv",
        template=portable(ROOT / "workflow" / "report" / "page.html"),
        code=code("report_page"),
    output:
        "<results>/report/page.html",
    log:
        "<logs>/report_page.log",
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        page={
            "tables": {name: TABLES[name].caption for name in REPORTED_TABLES},
            "figures": {name: FIGURES[name].caption for name in REPORTED_FIGURES},
            "config": dict(settings),
        },
    script:
        "../scripts/report_page.py"
