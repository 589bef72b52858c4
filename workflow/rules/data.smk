# From the sources to a graph file, with the true labels in a file of their own.


rule fetch:
    output:
        directory("data/downloads/{dataset}"),
    log:
        "<logs>/fetch/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PLANETOID),
    resources:
        mem_mb=300,
        runtime=10,
    # Hashes pin the content, so neither `mirror` nor the code is a reason to download again.
    script:
        "../scripts/fetch.py"


rule prepare:
    input:
        folder="data/downloads/{dataset}",
        code=code("prepare"),
    output:
        graph=GRAPH,
        truth=TRUTH,
    log:
        "<logs>/prepare/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PLANETOID),
    resources:
        mem_mb=memory(600),
        runtime=minutes(5),
    script:
        "../scripts/prepare.py"


rule describe:
    input:
        graph=GRAPH,
        truth=TRUTH,
        code=code("describe"),
    output:
        facts="<results>/facts/{dataset}/graph.npz",
        classes="<results>/facts/{dataset}/classes.npz",
    log:
        "<logs>/describe/{dataset}.log",
    resources:
        mem_mb=memory(300, 3),
        runtime=minutes(5),
    script:
        "../scripts/describe.py"


rule embed:
    input:
        graph=GRAPH,
        code=lambda w: code("embed", f"embeddings.{w.embedding}"),
    output:
        EMBEDDING,
    log:
        "<logs>/embed/{dataset}/{embedding}.log",
    resources:
        mem_mb=memory(500, 20),
        runtime=minutes(10, 2),
    params:
        seed=SEED,
    script:
        "../scripts/embed.py"
