# The studies' own measurements.


rule study:
    """Measure one part of a study on one graph."""
    input:
        graph="data/graphs/{dataset}.npz",
        truth="data/graphs/{dataset}.truth.npz",
        compiled=if_fused(methods_measured),
    output:
        measured="<results>/measured/{study}/{dataset}/{part}.npz",
    log:
        "<logs>/study/{study}/{dataset}/{part}.log",
    benchmark:
        "<logs>/study/{study}/{dataset}/{part}.tsv"
    wildcard_constraints:
        study=r"\w+",
        part=r"[^/]+",
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(3000, 20, settings["device"]),
        runtime=study_minutes(minutes(30, 2), measured),
        gpu=lambda w: gpus(methods_measured(w)),
    params:
        settings=lambda w: plan.measuring(measured(w)),
        fingerprint=lambda w: fingerprints.source(measured(w)),
    script:
        "../scripts/measure.py"


rule benchmark_speed:
    """Time one part of a benchmark. It takes every core, so that no job runs beside it."""
    input:
        graph=if_on_a_graph("data/graphs/{dataset}.npz"),
        truth=if_on_a_graph("data/graphs/{dataset}.truth.npz"),
        compiled=if_fused(methods_measured),
        records=RECORDS_SINCE,
    output:
        measured="<results>/timed/{study}/{part}.npz",
    log:
        "<logs>/time/{study}/{part}.log",
    wildcard_constraints:
        study=r"\w+",
        part=r"[^/]+",
    conda:
        "../envs/workflow.yaml"
    threads: all_cores
    resources:
        mem_mb=lambda w, attempt: attempt * measured(w).megabytes,
        runtime=lambda w, attempt: attempt * measured(w).minutes,
        slurm_extra="--exclusive",  # SLURM would share the node's other cores, and their caches
    params:
        settings=lambda w: plan.measuring(measured(w)),
        fingerprint=lambda w: fingerprints.source(measured(w)),
    script:
        "../scripts/measure.py"


rule karate:
    """Measure smoothing on Zachary's karate club."""
    input:
        records=RECORDS_SINCE,
    output:
        similarity="<results>/karate/similarity.npz",
        points="<results>/karate/points.npz",
        separation="<results>/karate/separation.npz",
        convergence="<results>/karate/convergence.npz",
    log:
        "<logs>/karate.log",
    benchmark:
        "<logs>/karate.tsv"
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        settings={"seed": settings["seed"], "draws": settings["karate_draws"]},
        fingerprint=lambda w: fingerprints.source(Karate("points")),
    script:
        "../scripts/karate.py"
