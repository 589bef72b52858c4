# Label the graphs that are defined under `graphs:`.

WITH_SAVED_MODEL = [name for name, own in settings["graphs"].items() if "load_model" in own]


# Snakemake deletes a job's outputs before it starts. Its update() would spare them, but lets the
# old ones pass for new after a failure. A temporary input is made anew before each such start.
rule keep_edits:
    """Keep a backup of any output of label_graph that the user has edited."""
    output:
        done=temp(touch("<results>/predictions/.{dataset}.edits_kept")),
    log:
        "<logs>/keep_edits/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(settings["graphs"]),
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        files=prediction_files,
        left_over=left_over,
    script:
        "../scripts/keep_edits.py"


rule label_graph:
    """Label one of the user's graphs from all of its labels."""
    input:
        edges=users_file("edges"),
        labels=users_file("labels"),
        features=users_file("features"),
        nodes=users_file("nodes"),
        encoder=encoder_folder,
        corrections=users_file("corrections"),
        check_labels=users_file("check_labels"),
        previous=users_file("previous"),
        edits_kept=rules.keep_edits.output.done,
        compiled=if_fused(predictors),
        records=RECORDS_SINCE,
    output:
        table="<results>/predictions/{dataset}.csv",
        suspects="<results>/predictions/{dataset}.suspects.csv",
        summary="<results>/predictions/{dataset}.summary.txt",
        picture="<results>/predictions/{dataset}.png",
        page="<results>/predictions/{dataset}.html",
    log:
        "<logs>/label_graph/{dataset}.log",
    benchmark:
        "<logs>/label_graph/{dataset}.tsv"
    wildcard_constraints:
        dataset=one_of(name for name in settings["graphs"] if name not in WITH_SAVED_MODEL),
    conda:
        "../envs/workflow.yaml"
    threads: 4
    resources:
        mem_mb=memory(1000, 15, settings["device"]),
        runtime=minutes(10, 0.1),
        gpu=lambda w: max(gpus(predictors(w)), encoder_gpus(w)),
    params:
        settings=lambda w: plan.predicting(w.dataset),
        fingerprint=lambda w: fingerprints.labelling(w.dataset),
    script:
        "../scripts/predict.py"


# A saved model needs no labels, and writes no suspects and no picture.
use rule label_graph as apply_model with:
    input:
        edges=users_file("edges"),
        labels=users_file("labels"),
        features=users_file("features"),
        nodes=users_file("nodes"),
        encoder=encoder_folder,
        corrections=users_file("corrections"),
        check_labels=users_file("check_labels"),
        previous=users_file("previous"),
        load_model=users_file("load_model"),
        edits_kept=rules.keep_edits.output.done,
        records=RECORDS_SINCE,
    output:
        table="<results>/predictions/{dataset}.csv",
        summary="<results>/predictions/{dataset}.summary.txt",
        page="<results>/predictions/{dataset}.html",
    wildcard_constraints:
        dataset=one_of(WITH_SAVED_MODEL),
