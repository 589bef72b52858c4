# The whole paper. config/README.md explains every key.
seed: 0
datasets: [cora, citeseer, pubmed]
methods:
  [lp, cheby, gcn_noval, gcn_val, cotraining, selftraining, union, intersection, gcn_last,
   cluster_expand]
budgets:
  cora: [0.5pct, 1pct, 2pct, 3pct, 4pct, 5pct, 20perclass]
  citeseer: [0.5pct, 1pct, 2pct, 3pct, 4pct, 5pct, 20perclass]
  pubmed: [0.03pct, 0.05pct, 0.1pct, 0.3pct, 20perclass]
  default: [1perclass, 3perclass, 5perclass]
runs: {cora: 50, citeseer: 50, pubmed: 20, default: 20}

from_results: null
sources: [mirror, origin, package]
mirror: null
graphs: {}
predict:
  {method: auto, folds: 5, checkpoint: last, precision: null, coverage: null, share: null}
compare: {reference: null, metric: accuracy, spread: interval, figure_size: null}
own_splits: null

style: null
figure_formats: [pdf, png]

engine: auto
device: cpu

splits: {test: 1000, validation: 500, balanced: false}
expansion: {added: 3, absorption: 1.0e-6, teacher: gcn_noval}
karate_draws: 1000

studies:
  names:
    [smoothing_limit, spectrum, low_pass, receptive_field, depth, self_weight, over_squashing,
     weisfeiler_lehman]
  dataset: null
  runs: 10
  depth_runs: 3
  depths: [1, 2, 4, 8, 16, 32, 64]
  depth_methods:
    [gcn_last, gcn_deep, sgc, gcn_residual, gcn_pairnorm, gcn_dropedge, gcnii, appnp, ppnp,
     jk_concat, gin, gin_deep, self_weight, self_weight_deep]
  self_weight_depths: [2, 8, 32]
  radii: [2, 3, 4, 5]
  compared_on: null
  methods:
    [gcn_noval, gcn_last, union, sgc, appnp, ppnp, jk_concat, jk_mean, jk_max, gin, self_weight,
     mlp, mlp_laplacian, structural, deepwalk, deepwalk_attributes]

audit: {datasets: null, runs: 20}
survey:
  datasets: null
  methods:
    [logistic, lp, poisson, correct_smooth, linear_svm, trees, gcn_noval, cotraining, selftraining,
     union, intersection, gcn_last, gcn_scaled, union_scaled, multistage, gat, graphsage, gcnii,
     gprgnn, gcn_of_clusters, cluster_expand, auto]
  budgets: [1perclass, 3perclass, 5perclass, 20perclass]
  runs: 10
  fewer_runs:
    {gat: 3, graphsage: 3, gcnii: 3, gprgnn: 3,
     gat_tuned: 3, graphsage_tuned: 3, gcnii_tuned: 3, gprgnn_tuned: 3}
  study_runs: 4
  beside_later_work: [union, multistage, cluster_expand, auto]
  tuned: [gcn_tuned, gat_tuned, graphsage_tuned, gcnii_tuned, gprgnn_tuned]
survey_real:
  datasets: [cora_text, citeseer_m10, telegram, walmart, twitch_en]
  methods: [logistic, linear_svm, trees, auto]
  budgets: [100uniform, 1000uniform, 4000uniform, 1perclass, 1to20, 3perclass, 3to30]
  runs: 5
tasks:
  number: [twitch_views, twitch_days]
  tags: [walmart_baskets]
  search: [twitch_partners, walmart_products]
  labels: [100, 1000]
  counter_examples: [0, 80]
  runs: 5
speed:
  epochs: 200
  nodes: [10000, 100000, 1000000]
  compared_up_to: 1000000
  parquet_nodes: [1000000]
  shape_nodes: [7500, 15000, 30000, 60000, 120000]

# What a method gets unless its definition says otherwise.
training:
  checkpoint: train_accuracy
  layers: 2
  hidden: 16
  dropout: 0.5
  learning_rate: 0.02
  weight_decay: 5.0e-4
  epochs: 200

methods_file: config/methods.yaml
definitions:
  lp: {title: LP, model: lp}
  cheby: {title: Cheby, model: cheby}
  gcn_noval: {title: GCN-V}
  gcn_val: {title: GCN+V, checkpoint: val_accuracy}
  cotraining: {title: Co-training, expansion: cotraining}
  selftraining: {title: Self-training, expansion: selftraining}
  union: {title: Union, expansion: union}
  intersection: {title: Intersection, expansion: intersection}

  # The paper's Table 1.
  fcn_1layer: {title: One-layer FCN, model: fcn, layers: 1, checkpoint: val_accuracy}
  fcn_2layer: {title: Two-layer FCN, model: fcn, checkpoint: val_accuracy}
  gcn_1layer: {title: One-layer GCN, layers: 1, checkpoint: val_accuracy}
  gcn_2layer: {title: Two-layer GCN, checkpoint: val_accuracy}

  # Not in the paper.
  cluster_expand:
    {title: Cluster-expand †, expansion: clusters, blend: 0.7,
     checkpoint: last, learning_rate: 0.05, weight_decay: 5.0e-5, epochs: 100}
  gcn_of_clusters:
    {title: Cluster-expand's GCN †, checkpoint: last, learning_rate: 0.05, weight_decay: 5.0e-5,
     epochs: 100}
  gcn_last: {title: GCN last epoch †, checkpoint: last}
  sgc:
    {title: SGC †, model: sgc, checkpoint: last,
     dropout: 0, learning_rate: 0.2, weight_decay: 5.0e-6, epochs: 100}
  appnp: {title: APPNP †, model: appnp, checkpoint: last}
  ppnp: {title: PPNP †, model: ppnp, checkpoint: last}
  jk_concat: {title: JK concat †, model: jk, options: {combine: concat}, layers: 4, checkpoint: last}
  jk_mean: {title: JK mean †, model: jk, options: {combine: mean}, layers: 4, checkpoint: last}
  jk_max: {title: JK max †, model: jk, options: {combine: max}, layers: 4, checkpoint: last}
  gin: {title: GIN †, model: gin, checkpoint: last}
  self_weight: {title: Self-weight GCN †, model: self_weight, options: {p: 0.5}, checkpoint: last}
  mlp: {title: MLP †, model: fcn, checkpoint: last}
  # With dropout, the penalty would measure its noise more than the differences along edges.
  mlp_laplacian: {title: MLP + Laplacian †, model: mlp_laplacian, checkpoint: last, dropout: 0}
  structural: {title: Structural + attributes †, model: fcn, embedding: structural, checkpoint: last}
  deepwalk: {title: DeepWalk †, model: fcn, embedding: deepwalk, attributes: false, checkpoint: last}
  deepwalk_attributes:
    {title: DeepWalk + attributes †, model: fcn, embedding: deepwalk, checkpoint: last}
