# The benchmarks: `snakemake speed`. Each job reserves every core, so that none runs beside it.

SPEED = settings["speed"]
SCALED_METHODS = ["cluster_expand", "union"]


def timed_labels(wildcards):
    cell = {"dataset": wildcards.dataset, "budget": ascending_budgets(wildcards.dataset)[:2][-1]}
    claims = [CLAIMS.format(**cell, expansion=name) for name in ("cotraining", "union")]
    return {"given": GIVEN.format(**cell), "claims": claims}


rule time_training:
    input:
        unpack(timed_labels),
        graph=GRAPH,
        code=code("time_training"),
        compiled=COMPILED,
    output:
        "<results>/timed/training/{dataset}.npz",
    log:
        "<logs>/time_training/{dataset}.log",
    threads: lambda w: workflow.resource_settings.cores or 1
    resources:
        mem_mb=memory(1500, 100),
        runtime=minutes(20, 2),
    params:
        epochs=SPEED["epochs"],
    script:
        "../scripts/time_training.py"


rule time_prediction:
    input:
        **method_code("time_prediction", SCALED_METHODS, "predicting.files"),
    output:
        "<results>/timed/prediction/{nodes}.npz",
    log:
        "<logs>/time_prediction/{nodes}.log",
    wildcard_constraints:
        nodes=r"\d+",
    threads: lambda w: workflow.resource_settings.cores or 1
    resources:
        mem_mb=lambda w, attempt: attempt * (1000 + int(w.nodes) // 125),
        runtime=lambda w, attempt: attempt * (10 + int(w.nodes) // 25_000),
    params:
        methods=SCALED_METHODS,
    script:
        "../scripts/time_prediction.py"


timings = {"data": expand(rules.time_training.output, dataset=DATASETS)}
caption = f"Seconds for one training of {SPEED['epochs']} epochs on one core"
TABLES["speed"] = View(
    "Speed",
    "tables.speed.speed",
    f"{caption}, and the ratio to fused. pyg_dense is scaled up from a fifth of the epochs.",
    timings,
)
FIGURES["speed"] = View("Speed", "plots.speed.speed", f"{caption}.", timings)

FIGURES["scale"] = View(
    "Speed",
    "plots.speed.scale",
    "Time and peak memory of predict, from CSV files to its output, on generated graphs with "
    "5 edges per node, 100 features and 10 classes.",
    {"data": expand(rules.time_prediction.output, nodes=SPEED["nodes"])},
)
TABLES["scale"] = FIGURES["scale"]._replace(
    maker="tables.plain.rows", settings={"nodes": ",d", "seconds": ".1f", "accuracy": ".1f"}
)
