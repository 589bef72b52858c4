# From the sources to a graph file, with the true labels in a file of their own.


rule fetch:
    """Download a named graph. Hashes pin it, so no setting is a reason to do that again."""
    output:
        folder=directory("data/downloads/{dataset}"),
    log:
        "<logs>/fetch/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(settings.named),
    localrule: True  # a cluster's nodes may have no network
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=300,
        runtime=10,
    script:
        "../scripts/fetch.py"


rule fetch_encoder:
    """Download a pretrained sentence encoder."""
    output:
        folder=directory("data/encoders/{encoder}"),
    log:
        "<logs>/fetch_encoder/{encoder}.log",
    wildcard_constraints:
        encoder=one_of(plan.encoders),
    localrule: True  # a cluster's nodes may have no network
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        model=lambda w: plan.encoders[w.encoder],
    script:
        "../scripts/fetch_encoder.py"


rule prepare:
    """Read a named graph from its download."""
    input:
        folder="data/downloads/{dataset}",
        records=RECORDS_SINCE,
    output:
        graph="data/graphs/{dataset}.npz",
        truth="data/graphs/{dataset}.truth.npz",
    log:
        "<logs>/prepare/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(settings.named),
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(800),
        runtime=minutes(5),
    params:
        fingerprint=lambda w: fingerprints.graph(w.dataset),
    script:
        "../scripts/prepare.py"


rule read_graph:
    """Read one of the user's graphs from its files."""
    input:
        edges=users_file("edges"),
        labels=users_file("labels"),
        features=users_file("features"),
        nodes=users_file("nodes"),
        encoder=encoder_folder,
        records=RECORDS_SINCE,
    output:
        graph="data/graphs/{dataset}.npz",
        truth="data/graphs/{dataset}.truth.npz",
    log:
        "<logs>/read_graph/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(settings["graphs"]),
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(600, 12),
        runtime=minutes(5, 0.02),
        gpu=encoder_gpus,
    params:
        options=lambda w: plan.reading_options[w.dataset],
        fingerprint=lambda w: fingerprints.graph(w.dataset),
    script:
        "../scripts/read_graph.py"


rule describe:
    """Count a graph's nodes, edges, features and classes."""
    input:
        graph="data/graphs/{dataset}.npz",
        truth="data/graphs/{dataset}.truth.npz",
    output:
        facts="<results>/facts/{dataset}/graph.npz",
        classes="<results>/facts/{dataset}/classes.npz",
    log:
        "<logs>/describe/{dataset}.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=memory(300, 3),
        runtime=minutes(5),
    params:
        fingerprint=lambda w: fingerprints.source(Facts(w.dataset)),
    script:
        "../scripts/describe.py"
