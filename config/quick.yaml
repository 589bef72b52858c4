# Any target on the real data, with too few runs to be taken for the paper.
pathvars: {results: results-quick, logs: results-quick/logs}
budgets:
  cora: [1pct, 2pct, 20perclass]
  citeseer: [1pct]
  pubmed: [0.05pct]
runs: {cora: 2, citeseer: 2, pubmed: 2, default: 2}
karate_draws: 20
audit: {datasets: [cora], runs: 2}
survey:
  datasets: [cora, texas, airports_usa]
  methods: [logistic, poisson, gcn_noval, union, graphsage, auto]
  budgets: [3perclass, 20perclass]
  runs: 2
  fewer_runs: {graphsage: 1}
  study_runs: 1
  beside_later_work: [union]
  tuned: [gcn_tuned]
survey_real: {datasets: [telegram], budgets: [100uniform, 1to20], runs: 2}
tasks: {number: [twitch_views], tags: [], search: [twitch_partners], labels: [100], runs: 1}
speed: {epochs: 40, nodes: [300], parquet_nodes: [300], shape_nodes: [300, 600]}
studies:
  runs: 2
  depth_runs: 1
  depths: [1, 4]
  depth_methods: [gcn_deep, appnp]
  self_weight_depths: [2]
  radii: [2]
  compared_on: [cora]
  methods: [gcn_noval, union, sgc, mlp, structural, deepwalk]
