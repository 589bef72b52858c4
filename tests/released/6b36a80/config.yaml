seed: 3
graphs:
  toy: {edges: edges.csv, labels: truth.csv, title: Toy}
  pages: {edges: edges.csv, nodes: nodes.csv, keep_columns: [summary], method: lp}
datasets: [toy]
methods: [lp, cotraining]
budgets: {toy: [2perclass]}
runs: 2
sources: [mirror]
predict: {folds: 2}
