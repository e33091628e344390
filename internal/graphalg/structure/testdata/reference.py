"""Write reference.json: some molecules' cycles by networkx, junction trees by PyTorch Geometric and eigenvectors by numpy.

Run it in this folder, with the versions that reference.json names.
"""

import json
from importlib import import_module
from importlib.metadata import version

import networkx as nx
import numpy as np
import torch
from rdkit import Chem

torch.jit.script = lambda definition: definition  # PyTorch Geometric 2.8 calls it, and PyTorch 2.16 has none
tree_decomposition = import_module("torch_geometric.utils").tree_decomposition

MOLECULES = {
    "ibuprofen": "CC(C)Cc1ccc(cc1)C(C)C(=O)O",
    "caffeine": "Cn1cnc2c1c(=O)n(C)c(=O)n2C",
    "penicillin G": "CC1(C)SC2C(NC(=O)Cc3ccccc3)C(=O)N2C1C(=O)O",
    "camphor": "CC1(C)C2CCC1(C)C(=O)C2",
    "morphine": "CN1CCC23c4c5ccc(O)c4OC2C(O)C=CC3C1C5",
    "pyrene": "c1cc2ccc3cccc4ccc(c1)c2c34",
    "cubane": "C12C3C4C1C5C2C3C45",
    "amantadine": "NC12CC3CC(CC(C3)C1)C2",
    "a spiro compound": "C1CC12CCCC2",
    "a cyclophane": "c1cc2ccc1CCc1ccc(cc1)CC2",
    "a salt": "[Na+].[O-]C(=O)c1ccccc1.CCO",
}


def describe(smiles: str) -> dict[str, object]:
    molecule = Chem.MolFromSmiles(smiles)
    graph = nx.from_numpy_array(Chem.GetAdjacencyMatrix(molecule))
    edges = sorted(graph.edges)
    cycles = [[0] * 4 for _ in edges]
    for cycle in nx.chordless_cycles(graph, length_bound=6):
        for ends in nx.utils.pairwise(cycle, cyclic=True):
            cycles[edges.index(tuple(sorted(ends)))][len(cycle) - 3] += 1

    links, membership, count, kinds = tree_decomposition(molecule, return_vocab=True)

    fiedler, repeated = np.zeros(len(graph)), False
    for component in map(sorted, nx.connected_components(graph)):
        if len(component) > 2:
            values, vectors = np.linalg.eigh(nx.laplacian_matrix(graph, component).toarray())
            fiedler[component], repeated = vectors[:, 1], repeated or np.isclose(values[1], values[2])
    return {
        "vertices": len(graph),
        "edges": edges,
        "cycles": cycles,
        "tree": {
            "members": [membership[0, membership[1] == cluster].tolist() for cluster in range(count)],
            "kinds": kinds.tolist(),
            "edges": [ends for ends in links.T.tolist() if ends[0] < ends[1]],
        },
        "fiedler": None if repeated else fiedler.round(12).tolist(),
    }


versions = {name: version(name) for name in ("networkx", "numpy", "rdkit", "torch_geometric")}
lines = [f"{json.dumps(name)}: {json.dumps(describe(smiles))}" for name, smiles in MOLECULES.items()]
with open("reference.json", "w") as file:
    file.write(f'{{"versions": {json.dumps(versions)}, "molecules": {{\n' + ",\n".join(lines) + "\n}}\n")
