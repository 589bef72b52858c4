# The study of numbers, tags and searches. It reads a graph's own files, as data/graphs/ holds
# only classes.


rule measure_task:
    """Measure numbers, tags or a search on one graph, beside the rivals."""
    input:
        unpack(original_files),
        records=RECORDS_SINCE,
    output:
        measured="<results>/measured/{study}/{dataset}/{part}.npz",
    log:
        "<logs>/measure_task/{study}/{dataset}/{part}.log",
    benchmark:
        "<logs>/measure_task/{study}/{dataset}/{part}.tsv"
    wildcard_constraints:
        study="trials",
        part=r"[^/]+",
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(3000, 20),
        runtime=study_minutes(minutes(30, 2), measured),
    params:
        settings=lambda w: plan.measuring(measured(w)),
        options=lambda w: plan.reading_options.get(w.dataset, {}),
        fingerprint=lambda w: fingerprints.source(measured(w)),
    script:
        "../scripts/measure_task.py"


ruleorder: measure_task > study
