# The graphs defined under `graphs:`.

FILE_ROLES = ("edges", "labels", "features")


def own_files(wildcards):
    graph = settings["graphs"][wildcards.dataset]
    return {role: graph[role] for role in FILE_ROLES if role in graph}


def reading_options(wildcards):
    graph = settings["graphs"][wildcards.dataset]
    return {
        key: value for key, value in graph.items() if key not in (*FILE_ROLES, "title", "method")
    }


def predictor(wildcards):
    return settings["graphs"][wildcards.dataset].get("method", settings["predict"]["method"])


def predictions(wildcards):
    if not settings["graphs"]:
        raise WorkflowError("There is no graph to label. Define one under `graphs:`.")
    return expand(rules.label_graph.output.table, dataset=settings["graphs"])


rule read_graph:
    input:
        unpack(own_files),
        code=code("read_graph"),
    output:
        graph=GRAPH,
        truth=TRUTH,
    log:
        "<logs>/read_graph/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(settings["graphs"]),
    resources:
        mem_mb=memory(600, 12),
        runtime=minutes(5, 0.02),
    params:
        options=reading_options,
    script:
        "../scripts/read_graph.py"


rule label_graph:
    input:
        unpack(own_files),
        unpack(lambda w: method_code("predict", [predictor(w), "mlp"], "embeddings.smoothed")),
    output:
        table="<results>/predictions/{dataset}.csv",
        summary="<results>/predictions/{dataset}.summary.txt",
        picture="<results>/predictions/{dataset}.png",
    log:
        "<logs>/label_graph/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(settings["graphs"]),
    resources:
        mem_mb=memory(1000, 15),
        runtime=minutes(10, 0.1),
        gpu=gpus(METHODS["mlp"]),
    params:
        settings=lambda w: {
            "config": settings.part_for([predictor(w), "mlp"])
            | {"predict": settings["predict"] | {"method": predictor(w)}},
            "options": reading_options(w),
        },
    script:
        "../scripts/predict.py"
