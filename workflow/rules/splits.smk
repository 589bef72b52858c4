# Three files per budget, so that a job is handed only the labels it may see.


rule split:
    input:
        truth=TRUTH,
        code=code("split"),
    output:
        given=GIVEN,
        validation=VALIDATION,
        test=TEST,
    log:
        "<logs>/split/{dataset}/{budget}.log",
    resources:
        mem_mb=memory(200, 200),
        runtime=minutes(5),
    params:
        settings=lambda w: {"seed": SEED, "runs": settings.runs(w.dataset), **settings["splits"]},
    script:
        "../scripts/split.py"
