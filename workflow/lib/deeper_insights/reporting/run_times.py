"""How long the jobs took, from the files that Snakemake's `benchmark:` writes beside their logs."""

from pathlib import Path

import pandas as pd


def run_times(logs: Path) -> pd.DataFrame:
    jobs = [
        (_rule(path.relative_to(logs)), *job)
        for path in sorted(logs.rglob("*.tsv"))
        for job in pd.read_csv(path, sep="\t")[["s", "max_rss"]].to_numpy()
    ]
    rules = pd.DataFrame(jobs, columns=["Rule", "seconds", "megabytes"]).groupby("Rule")
    columns = {
        "Jobs": rules.size(),
        "Seconds in all": rules["seconds"].sum(),
        "Longest job (s)": rules["seconds"].max(),
        "Peak memory (MB)": rules["megabytes"].max(),
    }
    return pd.DataFrame(columns).round(1).reset_index()


def _rule(benchmark: Path) -> str:
    parts = benchmark.with_suffix("").parts
    return "/".join(parts[: 2 if parts[0].startswith("survey") else 1])
