# Draw any registered figure.


rule figure:
    input:
        unpack(lambda w: FIGURES[w.name].inputs("figure")),
    output:
        pdf=in_report("<results>/figures/{name}.pdf", FIGURES, "PDF"),
        png="<results>/figures/{name}.png",
    log:
        "<logs>/figure/{name}.log",
    wildcard_constraints:
        name=one_of(FIGURES),
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    params:
        view=lambda w: FIGURES[w.name].params(),
        caption=lambda w: html.escape(FIGURES[w.name].caption),
    script:
        "../scripts/figure.py"
