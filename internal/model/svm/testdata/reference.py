"""Write reference.json: GraKeL's kernels and scikit-learn's SVM on the built-in MUTAG.

Run it in this folder, with the versions that reference.json names.
"""

import json
from collections import Counter
from importlib.metadata import version
from itertools import combinations

import numpy as np
from grakel import Graph, RandomWalk, ShortestPath, VertexHistogram, WeisfeilerLehman
from scipy.sparse.csgraph import connected_components
from sklearn.svm import SVC


def table(name: str) -> np.ndarray:
    return np.loadtxt(f"../../../data/catalog/MUTAG/MUTAG_{name}.txt", delimiter=",", dtype=int)


def graph(adjacency: np.ndarray, labels: np.ndarray) -> Graph:
    return Graph(adjacency.astype(float), node_labels=dict(enumerate(labels.tolist())), graph_format="all")


def dense(n: int, step: int) -> Graph:
    """Molecules have no triangles, so the test makes these graphs too."""
    i, j = np.indices((n, n))
    return graph(((i * j + i + j) % step < step / 2) & (i != j), np.arange(n) % 3)


def graphlets(g: Graph) -> Counter:
    """Try every subset. GraKeL's own enumeration misses some: 4 of the first molecule's 37 paths."""
    a = g.get_adjacency_matrix()
    parts = (a[np.ix_(s, s)] for k in (3, 4) for s in combinations(range(len(a)), k))
    return Counter(tuple(sorted(part.sum(0))) for part in parts if connected_components(part)[0] == 1)


owner, labels, edges = table("graph_indicator"), table("node_labels"), table("A") - 1
whole = np.zeros((len(owner), len(owner)))
whole[edges[:, 0], edges[:, 1]] = 1
molecules = [graph(whole[owner == g][:, owner == g], labels[owner == g]) for g in range(1, 189)]
few = molecules[:3] + [dense(9, 5), dense(12, 7), dense(11, 11)]

wl = WeisfeilerLehman(n_iter=2, base_graph_kernel=VertexHistogram, normalize=True).fit_transform(molecules)
classes = np.arange(188) % 2 * (table("graph_labels") > 0) + (table("graph_labels") > 0)  # three of them
decisions = {
    str(c): SVC(C=c, kernel="precomputed", tol=1e-8, decision_function_shape="ovo")
    .fit(wl[:150, :150], classes[:150])
    .decision_function(wl[150:170, :150])
    for c in (1, 100)
}
counts = [graphlets(g) for g in few]
kernels = {
    "sp": ShortestPath().fit_transform(few),
    "wl": WeisfeilerLehman(n_iter=3, base_graph_kernel=VertexHistogram).fit_transform(few),
    "gr": [[sum(a[shape] * b[shape] for shape in a) for a in counts] for b in counts],
    "rw": RandomWalk(lamda=0.01, method_type="baseline").fit_transform(few),
}
with open("reference.json", "w") as file:
    json.dump(
        {
            "versions": {name: version(name) for name in ("grakel", "scikit-learn", "numpy")},
            "kernels": {name: np.ravel(k).round(8).tolist() for name, k in kernels.items()},
            "decisions": {c: d.ravel().round(6).tolist() for c, d in decisions.items()},
        },
        file,
    )
    file.write("\n")
