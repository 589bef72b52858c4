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
        pattern: ^(\d+(\.\d+)?pct(ceil)?|\d+perclass|\d+uniform|[1-9]\d*to[1-9]\d*|public|own)$
        description: >-
          a rate such as 0.5pct or 0.5pctceil, a count such as 20perclass, 100uniform or 1to20,
          public, or own
  runs:
    type: object
    description: "a number, or one for each data set, such as {cora: 10}"
    additionalProperties: &count {type: integer, minimum: 1, description: a whole number from 1}
  style:
    type: [string, object, array, "null"]
    items: {type: [string, object], description: "a name, a file or settings"}
    description: "a matplotlib style's name, a file, settings such as {font.size: 7}, or a list of them"
  figure_formats:
    type: array
    items: {enum: [pdf, png, svg]}
    minItems: 1
    description: "a list of one or more of pdf, png, svg, such as [svg]"
  from_results: {type: [string, "null"], description: "published, or a folder of results"}
  sources:
    type: array
    items: {enum: [mirror, origin, package]}
    minItems: 1
    description: a list of one or more of mirror, origin, package
  mirror:
    type: [string, array, "null"]
    items: &text {type: string, description: text}
    description: a folder or a base URL, or a list of them
  graphs:
    type: object
    description: "settings by name, such as {mine: {edges: e.csv, labels: l.csv}}"
    additionalProperties:
      type: object
      description: files and options, among them edges or nodes
      # The other keys are the command line's reading options.
      properties:
        edges: &files {type: [string, array], items: *text, description: a file or a list of files}
        labels: *files
        corrections: *files
        check_labels: *files
        previous: *text
        load_model: *text
        save_model: *text
        precision: &share
          {type: [number, "null"], exclusiveMinimum: 0, exclusiveMaximum: 1,
           description: a share such as 0.9}
        coverage: *share
        share: *share
        features: *text
        nodes: *text
        title: *text
        method: *text
  predict:
    type: object
    additionalProperties: false
    properties:
      method: *text
      checkpoint: {enum: [train_accuracy, last]}
      folds: {type: integer, minimum: 0, description: a whole number from 0}
      precision: *share
      coverage: *share
      share: *share
  compare:
    type: object
    additionalProperties: false
    properties:
      reference: {type: [string, "null"], description: one of methods}
      metric: {enum: [accuracy, balanced_accuracy, macro_f1]}
      spread: {enum: [interval, deviation]}
      figure_size:
        type: [array, "null"]
        items: {type: number, minimum: 2, maximum: 50, description: from 2 to 50 inches}
        minItems: 2
        maxItems: 2
        description: "the width and the height in inches, such as [5.5, 3]"
  own_splits: {type: [string, "null"], description: "a file, such as splits/{dataset}.csv"}
  engine: {enum: [auto, fused, torch]}
  device: {enum: [cpu, cuda]}
  splits:
    type: object
    additionalProperties: false
    properties:
      test: *count
      validation: {type: number, exclusiveMinimum: 0, description: "a count, or a share below 1"}
      balanced: &flag {type: boolean, description: true or false}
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
             over_squashing, weisfeiler_lehman]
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
      radii: {<<: *depths, items: {type: integer, minimum: 1, maximum: 10, description: from 1 to 10}}
      compared_on: &some_graphs {<<: *names, type: [array, "null"]}
      methods: *names
  audit:
    type: object
    additionalProperties: false
    properties:
      datasets: *some_graphs
      runs: *count
  survey:
    type: object
    additionalProperties: false
    properties:
      datasets: *some_graphs
      methods: *names
      budgets:
        <<: *budgets
        items: {type: string, pattern: '^\d+perclass$', description: a count such as 3perclass}
      runs: *count
      fewer_runs: {type: object, additionalProperties: *count, description: "such as {gat: 3}"}
      study_runs: *count
      beside_later_work: {<<: *names, minItems: 0}
      tuned: *names
  survey_real:
    type: object
    additionalProperties: false
    properties: {datasets: *names, methods: *names, budgets: *budgets, runs: *count}
  tasks:
    type: object
    additionalProperties: false
    properties:
      number: &graphs {type: array, items: *text, description: a list of graphs}
      tags: *graphs
      search: *graphs
      labels:
        type: array
        items: {type: integer, minimum: 10, description: a whole number from 10}
        minItems: 1
        description: a list of counts of labels
      counter_examples:
        type: array
        items: {type: integer, minimum: 0, description: a whole number from 0}
        minItems: 1
        description: a list of counts of counter-examples
      runs: *count
  speed:
    type: object
    additionalProperties: false
    properties:
      epochs: *count
      nodes: &sizes
        type: array
        items: {type: integer, minimum: 300, description: a whole number from 300}
        minItems: 1
        uniqueItems: true
        description: a list of one or more different sizes
      parquet_nodes: *sizes
      shape_nodes: *sizes
      compared_up_to: {type: integer, minimum: 0, description: a whole number from 0}
  # The keys of these two are the typed fields in the library's settings/methods.py and definitions.py.
  training: {type: object}
  methods_file: {type: [string, "null"], description: a YAML file of more definitions}
  definitions:
    type: object
    propertyNames: {pattern: "^[A-Za-z][A-Za-z0-9_]*$", description: "ids of letters, digits and _"}
    additionalProperties: {type: object, properties: {title: *text}, description: a method's keys}
  pathvars: {type: object, additionalProperties: *text}
