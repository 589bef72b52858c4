# Draw any registered figure.


rule figure:
    input:
        unpack(lambda w: FIGURES[w.name].inputs("figure")),
    output:
        pdf="<results>/figures/{name}.pdf",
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
    script:
        "../scripts/figure.py"
