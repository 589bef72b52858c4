$schema: https://json-schema.org/draft/2020-12/schema
# A description says what is allowed, and is quoted in error messages.
type: object
additionalProperties: false
properties:
  seed: {type: integer, minimum: 0, description: a whole number from 0}
  datasets: &names
    type: array
    items: {type: string, description: a name}
    minItems: 1
    uniqueItems: true
    description: a list of one or more different names, such as [a, b]
  methods: *names
  budgets:
    type: object
    description: "a list for each data set, such as {cora: [1pct]}"
    additionalProperties: &budgets
      type: array
      minItems: 1
      uniqueItems: true
      description: a list of one or more different budgets, such as [1pct, 20perclass]
      items:
        type: string
        pattern: ^(\d+(\.\d+)?pct|\d+perclass|public)$
        description: a rate such as 0.5pct, a count such as 20perclass, or public
  runs:
    type: object
    description: "a number, or one for each data set, such as {cora: 10}"
    additionalProperties: &count {type: integer, minimum: 1, description: a whole number from 1}
  sources:
    type: array
    items: {enum: [mirror, origin, package]}
    minItems: 1
    description: a list of one or more of mirror, origin, package
  mirror: {type: [string, "null"], description: a folder or a base URL}
  graphs:
    type: object
    description: "settings by name, such as {mine: {edges: e.csv, labels: l.csv}}"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [edges]
      properties:
        edges: &text {type: string, description: text}
        labels: *text
        features: *text
        title: *text
        method: *text
        edge_columns: &columns {type: string, description: "text such as 'from,to'"}
        label_columns: *columns
        feature_columns: *columns
        feature_layout: {enum: [wide, long]}
        header: {type: string, description: "all, none, or some of edges,labels,features"}
        separator: *text
        decimal: {enum: [".", ","]}
        encoding: *text
        scaling: {enum: [auto, rows, standard, maxabs, none]}
        accept_missing: &flag {type: boolean, description: true or false}
  predict:
    type: object
    additionalProperties: false
    properties:
      method: *text
      checkpoint: {enum: [train_accuracy, last]}
      folds: {type: integer, minimum: 0, description: a whole number from 0}
  engine: {enum: [auto, fused, torch]}
  device: {enum: [cpu, cuda]}
  splits:
    type: object
    additionalProperties: false
    properties:
      test: *count
      validation: *count
      balanced: *flag
  expansion:
    type: object
    additionalProperties: false
    properties:
      added: &positive {type: number, exclusiveMinimum: 0, description: a number above 0}
      absorption: *positive
      teacher: *text
  karate_draws: *count
  studies:
    type: object
    additionalProperties: false
    properties:
      names:
        type: array
        description: a list of studies
        items:
          enum:
            [smoothing_limit, spectrum, low_pass, receptive_field, depth, self_weight,
             weisfeiler_lehman]
      dataset: {type: [string, "null"], description: a data set}
      runs: *count
      depth_runs: *count
      depths: &depths
        type: array
        items: *count
        minItems: 1
        uniqueItems: true
        description: a list of one or more different depths
      depth_methods: *names
      self_weight_depths: *depths
      compared_on: &some_graphs {<<: *names, type: [array, "null"]}
      methods: *names
  audit:
    type: object
    additionalProperties: false
    properties:
      datasets: *some_graphs
      runs: *count
  speed:
    type: object
    additionalProperties: false
    properties:
      epochs: *count
      nodes:
        type: array
        items: {type: integer, minimum: 300, description: a whole number from 300}
        minItems: 1
        uniqueItems: true
        description: a list of one or more different sizes
  training:
    type: object
    additionalProperties: false
    properties: &training
      checkpoint: {enum: [train_accuracy, val_accuracy, last]}
      layers: *count
      hidden: *count
      dropout: &rate {type: number, minimum: 0, exclusiveMaximum: 1, description: from 0 to below 1}
      learning_rate: *positive
      weight_decay: &amount {type: number, minimum: 0, description: a number from 0}
      epochs: *count
  definitions:
    type: object
    propertyNames: {pattern: "^[A-Za-z][A-Za-z0-9_]*$", description: "ids of letters, digits and _"}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        <<: *training
        title: *text
        model: *text
        options: {type: object, description: "the model's own settings, such as {terms: 3}"}
        expansion: {enum: [none, cotraining, selftraining, union, intersection, clusters]}
        blend: &share {type: number, minimum: 0, maximum: 1, description: from 0 to 1}
        embedding: {enum: [none, structural, deepwalk]}
        attributes: *flag
  pathvars: {type: object, additionalProperties: *text}

$defs:
  # The built-in models, with their options.
  models:
    lp: {}
    gcn: {}
    fcn: {}
    sgc: {}
    gin: {}
    cheby:
      terms: {<<: *count, default: 3}
    self_weight:
      p: {<<: *share, default: 0.5}
    appnp:
      teleport: &teleport
        {type: number, exclusiveMinimum: 0, maximum: 1, description: above 0 and up to 1, default: 0.1}
      steps: {<<: *count, default: 10}
      edge_dropout: {<<: *rate, default: 0}
    ppnp:
      teleport: *teleport
    jk:
      combine: {enum: [concat, mean, max], default: concat}
    mlp_laplacian:
      strength: {<<: *amount, default: 0.3}
