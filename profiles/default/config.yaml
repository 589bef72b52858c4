# Snakemake reads this by itself.
scheduler: greedy # the default solves an integer program before each of our short jobs
rerun-incomplete: true # go on after a crash
