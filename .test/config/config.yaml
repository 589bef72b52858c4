# A trial that needs no download: snakemake --cores 2 --directory .test
graphs:
  example: {edges: ../data/example/edges.csv, nodes: ../data/example/nodes.csv}
datasets: [example]
methods: [lp, gcn_noval, union]
budgets: {example: [1perclass]}
runs: 3
karate_draws: 10
