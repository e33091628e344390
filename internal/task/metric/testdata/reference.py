"""Write reference.json: random cases, scored by the evaluators of the ogb package and by scikit-learn.

Run it in this folder, with the versions that reference.json names.
"""

import json
import sys
from importlib import import_module
from importlib.metadata import version
from unittest.mock import Mock

import numpy as np
from sklearn.metrics import average_precision_score

sys.modules["outdated"] = Mock()  # or ogb asks the network for its latest version
sys.modules["torch_geometric"] = None  # the evaluators do without it
Evaluator = import_module("ogb.graphproppred.evaluate").Evaluator
random = np.random.default_rng(0)

rankings = []
for size, levels in ((2, 2), (10, 1), (12, 3), (40, 5), (60, 1000)):
    positive = np.arange(size) % 4 == 0
    scores = (random.integers(levels, size=size) + positive * (levels // 3)) / levels
    area = Evaluator("ogbg-molhiv").eval({"y_true": positive[:, None] * 1, "y_pred": scores[:, None]})["rocauc"]
    rankings.append({"scores": scores.tolist(), "positive": positive.tolist(), "rocauc": area, "prauc": average_precision_score(positive, scores)})

names = []
for _ in range(20):
    predicted, wanted = (random.choice(["get", "set", "name", "__UNK__", "id"], size=random.integers(6)).tolist() for _ in range(2))
    names.append({"predicted": predicted, "wanted": wanted, "f1": Evaluator("ogbg-code2").eval({"seq_ref": [wanted], "seq_pred": [predicted]})["F1"]})

with open("reference.json", "w") as file:
    json.dump({"versions": {name: version(name) for name in ("ogb", "scikit-learn")}, "rankings": rankings, "names": names}, file)
    file.write("\n")
