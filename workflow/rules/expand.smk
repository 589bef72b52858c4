# Label expansion: which class claims which node, in every run.

EXPANSION = settings["expansion"]
QUOTA = {"added": EXPANSION["added"], "layers": settings.teacher.layers}


rule cotraining:
    input:
        graph=GRAPH,
        given=GIVEN,
        code=code("cotraining"),
    output:
        fill(CLAIMS, expansion="cotraining"),
    log:
        "<logs>/cotraining/{dataset}/{budget}.log",
    resources:
        mem_mb=memory(500, 10),
        runtime=minutes(5, 0.2),
    params:
        settings={"absorption": EXPANSION["absorption"], "quota": QUOTA},
    script:
        "../scripts/cotraining.py"


rule selftraining:
    input:
        graph=GRAPH,
        given=GIVEN,
        teacher=fill(TRAINED, method=EXPANSION["teacher"]),
        code=code("selftraining"),
    output:
        fill(CLAIMS, expansion="selftraining"),
    log:
        "<logs>/selftraining/{dataset}/{budget}.log",
    resources:
        mem_mb=memory(300, 5),
        runtime=minutes(5),
    params:
        quota=QUOTA,
    script:
        "../scripts/selftraining.py"


rule combine:
    input:
        cotraining=fill(CLAIMS, expansion="cotraining"),
        selftraining=fill(CLAIMS, expansion="selftraining"),
        code=code("combine"),
    output:
        CLAIMS,
    log:
        "<logs>/combine/{dataset}/{budget}/{expansion}.log",
    wildcard_constraints:
        expansion="union|intersection",
    resources:
        mem_mb=memory(300, 300),
        runtime=minutes(5),
    script:
        "../scripts/combine.py"


rule grow_clusters:
    input:
        graph=GRAPH,
        given=GIVEN,
        embedding=fill(EMBEDDING, embedding="smoothed"),
        code=code("grow_clusters"),
    output:
        claims=fill(CLAIMS, expansion="clusters"),
        opinions=OPINIONS,
    log:
        "<logs>/grow_clusters/{dataset}/{budget}.log",
    resources:
        mem_mb=memory(500, 10),
        runtime=minutes(5, 0.2),
    script:
        "../scripts/grow_clusters.py"
