"""The functions, the classifier and the commands of the manual. Writes into the working folder."""

import subprocess
import sys

from deeper_insights import NodeClassifier, expand_labels, predict, suggest

INPUTS = {"graph": "edges.csv", "nodes": "nodes.csv", "keep_columns": ["summary"], "threads": 1}
FLAGS = "--edges edges.csv --nodes nodes.csv --keep-columns summary --threads 1 --seed 1"

table = predict(**INPUTS, folds=2, precision=0.9)
assert {"summary", "estimated_accuracy", "estimated_interval", "suspects"} <= table.attrs.keys()
table.to_csv("predict.csv", index=False)
expand_labels(**INPUTS).to_csv("expand_labels.csv", index=False)
suggest(**INPUTS, count=3).to_csv("suggest.csv", index=False)

model = NodeClassifier("edges.csv").fit({"comet": "astronomy", "bagel": "baking"})
assert list(model.predict_proba()) == list(model.classes_) == ["astronomy", "baking"]
assert model.predict()["nebula"] == "astronomy" and len(model.suggest(count=2)) == 2
model.report().to_csv("report.csv", index=False)

for command in ("predict --out command.xlsx", "suggest --count 3 --out next.csv"):
    arguments = [*command.split(), *FLAGS.split()]
    subprocess.run([sys.executable, "-m", "deeper_insights", *arguments], check=True)
