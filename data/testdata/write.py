"""Write the files in this folder: three small graphs, as other programs save them.

Run it here. The files are from networkx 3.6, igraph 1.0, PyTorch Geometric 2.8, pandas and RDKit 2026.9.
"""

import json
from importlib import import_module
from pathlib import Path

import igraph
import networkx as nx
import pandas as pd
import torch
from rdkit import Chem

torch.jit.script = lambda definition: definition  # PyTorch Geometric 2.8 calls it, and PyTorch 2.16 has none
geometric = import_module("torch_geometric")


def graph(name: str, label: str, vertices: list[tuple[str, str, float]], edges: list[tuple[str, str, float]]) -> nx.Graph:
    g = nx.Graph(name=name, label=label)
    g.add_nodes_from((v, {"kind": kind, "charge": charge}) for v, kind, charge in vertices)
    g.add_weighted_edges_from(edges)
    return g


graphs = [
    graph("ring", "tóxico", [("a", "C", 0.5), ("b", "O", -1.25), ("c", "C", 2.0)], [("a", "b", 1.5), ("b", "c", 1.0), ("a", "c", 2.0)]),
    graph("pair", "safe", [("a", "O", 0.25), ("Ω x", "C", 1.0), ("z", "C", 3.0)], [("a", "Ω x", 0.5)]),
    graph("lone", "safe", [("a", "C", 4.5)], []),
]
for folder in ("networkx", "igraph", "pandas"):
    Path(folder).mkdir(exist_ok=True)
for i, g in enumerate(graphs):
    nx.write_graphml(g, f"networkx/{i}.graphml")
    other = igraph.Graph.from_networkx(g, vertex_attr_hashable="name")
    other.write_graphml(f"igraph/{i}.graphml")
Path("networkx.jsonl").write_text("".join(json.dumps(nx.node_link_data(g)) + "\n" for g in graphs))
Path("networkx.json").write_text(json.dumps([nx.node_link_data(g, edges="links") for g in graphs], indent=1))
Path("networkx.g6").write_bytes(b"".join(nx.to_graph6_bytes(g) for g in graphs))
nx.write_edgelist(graphs[0], "networkx.edgelist")
igraph.Graph.from_networkx(graphs[0], vertex_attr_hashable="name").write_ncol("igraph.edges")

pd.concat(nx.to_pandas_edgelist(g).assign(graph=g.name) for g in graphs[:2]).to_csv("pandas/edges.csv")
pd.DataFrame({"graph": g.name, "node": v, **about} for g in graphs for v, about in g.nodes(data=True)).to_csv("pandas/nodes.csv")
pd.DataFrame({"graph": g.name, "label": g.graph["label"]} for g in reversed(graphs)).to_csv("pandas/labels.csv")

with open("geometric.jsonl", "w") as file:
    for y in (0, 1):
        item = geometric.data.Data(x=torch.tensor([[1, 0.5], [0, 2], [0, y]]), edge_index=torch.tensor([[0, 1], [1, 0]]), y=torch.tensor([y]))
        file.write(json.dumps(nx.node_link_data(geometric.utils.to_networkx(item, node_attrs=["x"], graph_attrs=["y"]))) + "\n")

with Chem.SDWriter("rdkit.sdf") as writer:
    for name, smiles, label in (("ethanol", "CCO", "safe"), ("benzene", "c1ccccc1", "toxic")):
        molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
        molecule.SetProp("_Name", name)
        molecule.SetProp("label", label)
        writer.write(molecule)
