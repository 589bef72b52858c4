"""What `snakemake speed` times."""
