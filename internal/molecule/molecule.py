"""Turn molecules into graphs with the features of the Open Graph Benchmark.

The argument is "smiles" or "sdf". Each line of standard input is one molecule as a JSON string, and
gets one JSON object as a line of standard output. molecule.go describes its fields.
"""

import io
import json
import logging
import re
import sys
from collections.abc import Sequence

from rdkit import Chem, rdBase

CHIRALITIES = ("CHI_UNSPECIFIED", "CHI_TETRAHEDRAL_CW", "CHI_TETRAHEDRAL_CCW", "CHI_OTHER")
HYBRIDISATIONS = ("SP", "SP2", "SP3", "SP3D", "SP3D2")
ORDERS = ("SINGLE", "DOUBLE", "TRIPLE", "AROMATIC")
STEREOS = ("STEREONONE", "STEREOZ", "STEREOE", "STEREOCIS", "STEREOTRANS")


def category(value: object, listed: Sequence[object]) -> int:
    """A value that is not listed comes after all that are."""
    return listed.index(value) if value in listed else len(listed)


def atom_labels(atom: Chem.Atom) -> list[int]:
    return [
        category(atom.GetAtomicNum(), range(1, 119)),
        category(atom.GetChiralTag().name, CHIRALITIES),
        category(atom.GetTotalDegree(), range(11)),
        category(atom.GetFormalCharge(), range(-5, 6)),
        category(atom.GetTotalNumHs(), range(9)),
        category(atom.GetNumRadicalElectrons(), range(5)),
        category(atom.GetHybridization().name, HYBRIDISATIONS),
        int(atom.GetIsAromatic()),
        int(atom.IsInRing()),
    ]


def bond_labels(bond: Chem.Bond) -> list[int]:
    return [category(bond.GetBondType().name, ORDERS), category(bond.GetStereo().name, STEREOS), int(bond.GetIsConjugated())]


def parse(kind: str, text: str) -> Chem.Mol | None:
    if kind == "sdf":
        return next(Chem.ForwardSDMolSupplier(io.BytesIO(text.encode())), None)
    if not text.isascii():  # RDKit would stop at the character, and return what came before
        raise ValueError("a SMILES has only ASCII characters")
    options = Chem.SmilesParserParams()
    options.parseName = False  # or a space would cut the molecule short
    return Chem.MolFromSmiles(text, options)


def describe(kind: str, text: str, log: io.StringIO) -> dict[str, object]:
    log.seek(0)
    log.truncate()
    try:
        molecule = parse(kind, text)
    except (ValueError, RuntimeError) as error:
        return {"cause": str(error)}
    if molecule is None or molecule.GetNumAtoms() == 0:
        complaint = re.sub(r"^\[[\d:]+\] ", "", log.getvalue().strip()).partition("\n")[0]
        return {"cause": complaint[:200] or "it has no atoms"}
    atoms = [molecule.GetAtomWithIdx(i) for i in range(molecule.GetNumAtoms())]
    bonds = [molecule.GetBondWithIdx(i) for i in range(molecule.GetNumBonds())]
    return {
        "symbols": [atom.GetSymbol() for atom in atoms],
        "atoms": [label for atom in atoms for label in atom_labels(atom)],
        "ends": [end for bond in bonds for end in (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())],
        "bonds": [label for bond in bonds for label in bond_labels(bond)],
        "properties": [(name, molecule.GetProp(name)) for name in molecule.GetPropNames()],
    }


def main() -> None:
    log = io.StringIO()
    rdBase.LogToPythonLogger()
    logging.getLogger("rdkit").handlers = [logging.StreamHandler(log)]
    for line in sys.stdin.buffer:
        print(json.dumps(describe(sys.argv[1], json.loads(line), log)))


if __name__ == "__main__":
    main()
