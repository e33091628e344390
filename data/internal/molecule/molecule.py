"""Turn molecules into graphs with the features of the Open Graph Benchmark, and with CIP labels.

The arguments name the extras to compute. Each line of standard input is a JSON list of molecules,
and gets a list as a line of standard output. molecule.go describes the fields of both.
"""

import base64
import io
import json
import logging
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

from rdkit import Chem, rdBase
from rdkit.Chem import rdCIPLabeler, rdDepictor
from rdkit.Chem.MolStandardize import rdMolStandardize
from rdkit.Chem.Scaffolds import MurckoScaffold


def positions_of(values: Iterable[object]) -> dict[object, int]:
    return {value: position for position, value in enumerate(values)}


def named(kind: Any, names: str) -> dict[object, int]:
    return positions_of(kind.names[name] for name in names.split())


# Each feature has its getter and the label of each value. A value that is not listed comes after all that are.
Feature = tuple[Callable[[Any], object], dict[object, int]]
ATOM_FEATURES: list[Feature] = [
    (Chem.Atom.GetAtomicNum, positions_of(range(1, 119))),
    (Chem.Atom.GetChiralTag, named(Chem.ChiralType, "CHI_UNSPECIFIED CHI_TETRAHEDRAL_CW CHI_TETRAHEDRAL_CCW CHI_OTHER")),
    (Chem.Atom.GetTotalDegree, positions_of(range(11))),
    (Chem.Atom.GetFormalCharge, positions_of(range(-5, 6))),
    (Chem.Atom.GetTotalNumHs, positions_of(range(9))),
    (Chem.Atom.GetNumRadicalElectrons, positions_of(range(5))),
    (Chem.Atom.GetHybridization, named(Chem.HybridizationType, "SP SP2 SP3 SP3D SP3D2")),
    (Chem.Atom.GetIsAromatic, positions_of([False, True])),
    (Chem.Atom.IsInRing, positions_of([False, True])),
]
BOND_FEATURES: list[Feature] = [
    (Chem.Bond.GetBondType, named(Chem.BondType, "SINGLE DOUBLE TRIPLE AROMATIC")),
    (Chem.Bond.GetStereo, named(Chem.BondStereo, "STEREONONE STEREOZ STEREOE STEREOCIS STEREOTRANS")),
    (Chem.Bond.GetIsConjugated, positions_of([False, True])),
]
STEREO_COLUMN = 1
CENTRES = ("none", "R", "S", "r", "s")
DOUBLE_BONDS = ("none", "Z", "E")

# This bounds the time for a symmetric cage, whose centres then have the label "other".
MAX_CIP_STEPS = 1_250_000

CARBON = Chem.MolFromSmarts("[#6]")
UNCHARGER = rdMolStandardize.Uncharger()
SALT_REMOVER = rdMolStandardize.FragmentRemover(leave_last=False)
# Counter-ions that RDKit's list lacks: tosylate, besylate, napsylate, camsylate, pamoate and picrate.
FURTHER_SALTS = frozenset(
    Chem.CanonSmiles(acid)
    for acid in (
        "Cc1ccc(cc1)S(=O)(=O)O",
        "c1ccccc1S(=O)(=O)O",
        "c1ccc2cc(ccc2c1)S(=O)(=O)O",
        "CC1(C)C2CCC1(CS(=O)(=O)O)C(=O)C2",
        "OC(=O)c1cc2ccccc2c(c1O)Cc1c(O)c(cc2ccccc12)C(=O)O",
        "Oc1c(cc(cc1[N+](=O)[O-])[N+](=O)[O-])[N+](=O)[O-]",
    )
)


def category(value: object, listed: Sequence[object]) -> int:
    """A value that is not listed comes after all that are."""
    return listed.index(value) if value in listed else len(listed)


def columns(features: list[Feature], parts: Sequence[object]) -> list[bytes]:
    """A column of labels for each feature. With map, no line of Python runs for each atom."""
    return [bytes(map(labels.get, map(get, parts), repeat(len(labels)))) for get, labels in features]


def encoded(*labels: bytes) -> str:
    return base64.b64encode(b"".join(labels)).decode()


def parts(molecule: Chem.Mol) -> tuple[list[Chem.Atom], list[Chem.Bond]]:
    atoms = list(map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())))
    bonds = list(map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())))
    return atoms, bonds


def cip_labels(molecule: Chem.Mol) -> tuple[bytes, bytes]:
    """Name each atom's and each bond's configuration by the rules of Cahn, Ingold and Prelog."""
    molecule = Chem.Mol(molecule)  # the labeller rewrites the bonds' tags
    atoms, bonds = parts(molecule)
    centres = [atom.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED for atom in atoms]
    doubles = [bond.GetStereo() not in (Chem.BondStereo.STEREONONE, Chem.BondStereo.STEREOANY) for bond in bonds]
    try:
        rdCIPLabeler.AssignCIPLabels(molecule, maxRecursiveIterations=MAX_CIP_STEPS)
    except RuntimeError:
        for part in atoms + bonds:
            part.ClearProp("_CIPCode")
    for group in molecule.GetStereoGroups():
        if group.GetGroupType() != Chem.StereoGroupType.STEREO_ABSOLUTE:  # a racemate may be written as R or as S
            for atom in group.GetAtoms():
                atom.ClearProp("_CIPCode")

    def code(part: Chem.Atom | Chem.Bond, specified: bool) -> str:
        if not specified:
            return "none"
        return str(part.GetProp("_CIPCode")) if part.HasProp("_CIPCode") else "other"

    return (
        bytes(category(code(atom, specified), CENTRES) for atom, specified in zip(atoms, centres)),
        bytes(category(code(bond, specified), DOUBLE_BONDS) for bond, specified in zip(bonds, doubles)),
    )


def parents(molecule: Chem.Mol) -> list[Chem.Mol]:
    """The parts that are no salt or solvent, the largest first, with no charges or stereochemistry."""
    flat = Chem.Mol(molecule)
    Chem.RemoveStereochemistry(flat)
    for atom in flat.GetAtoms():
        atom.SetAtomMapNum(0)
    pieces = [UNCHARGER.uncharge(piece) for piece in Chem.GetMolFrags(flat, asMols=True, sanitizeFrags=False)]
    if len(pieces) == 1:
        return pieces
    pieces.sort(key=lambda piece: (-piece.GetNumAtoms(), name_of(piece)))
    organic = [piece for piece in pieces if piece.HasSubstructMatch(CARBON)]
    return [piece for piece in organic if not is_salt(piece)] or organic[:1] or pieces[:1]


def is_salt(piece: Chem.Mol) -> bool:
    return SALT_REMOVER.remove(piece).GetNumAtoms() == 0 or name_of(piece) in FURTHER_SALTS


def name_of(molecule: Chem.Mol) -> str:
    return str(Chem.MolToSmiles(molecule, isomericSmiles=False))


def scaffold(piece: Chem.Mol) -> str:
    """The rings and what links them."""
    piece.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(piece)
    return name_of(MurckoScaffold.GetScaffoldForMol(piece))


def positions(molecule: Chem.Mol) -> list[list[float]]:
    drawn = Chem.Mol(molecule)
    rdDepictor.Compute2DCoords(drawn)
    return [[x, y] for x, y, _ in drawn.GetConformer().GetPositions().tolist()]


def parse(kind: str, text: str) -> Chem.Mol | None:
    if kind == "sdf":
        return next(Chem.ForwardSDMolSupplier(io.BytesIO(text.encode())), None)
    if not text.isascii():  # RDKit would stop at the character, and return what came before
        raise ValueError("a SMILES has only ASCII characters")
    if re.search(r"\s", re.sub(r"\s+\|[^|]*\|$", "", text)):  # only CXSMILES has more, between bars
        raise ValueError("there is text after a space in the SMILES: give a name a column of its own")
    options = Chem.SmilesParserParams()
    options.parseName = False  # or a space would cut the molecule short
    return Chem.MolFromSmiles(text, options)


def without_heavy_hydrogen(molecule: Chem.Mol) -> Chem.Mol:
    """RDKit keeps deuterium and tritium as atoms of their own. No feature tells of isotopes, so they count as hydrogen."""
    if molecule.GetNumAtoms() == molecule.GetNumHeavyAtoms():
        return molecule
    options = Chem.RemoveHsParameters()
    options.removeIsotopes = True
    light = Chem.RemoveHs(molecule, options)
    if light.GetNumAtoms() == molecule.GetNumAtoms():
        return molecule
    Chem.AssignStereochemistry(light, cleanIt=True, force=True)
    return light


def describe(kind: str, text: str, extras: Sequence[str], log: io.StringIO) -> dict[str, object]:
    log.seek(0)
    log.truncate()
    try:
        molecule = parse(kind, text)
    except (ValueError, RuntimeError) as error:
        return {"cause": str(error)}
    if molecule is None or molecule.GetNumAtoms() == 0:
        complaint = re.sub(r"^\[[\d:]+\] ", "", log.getvalue().strip()).partition("\n")[0]
        return {"cause": complaint[:200] or "it has no atoms"}
    molecule = without_heavy_hydrogen(molecule)
    atoms, bonds = parts(molecule)
    atom_labels, bond_labels = columns(ATOM_FEATURES, atoms), columns(BOND_FEATURES, bonds)
    centres, double_bonds = atom_labels[STEREO_COLUMN], bond_labels[STEREO_COLUMN]
    if any(centres) or any(double_bonds):
        centres, double_bonds = cip_labels(molecule)
    return {
        "symbols": list(map(Chem.Atom.GetSymbol, atoms)),
        "begins": list(map(Chem.Bond.GetBeginAtomIdx, bonds)),
        "ends": list(map(Chem.Bond.GetEndAtomIdx, bonds)),
        "atoms": encoded(*atom_labels),
        "bonds": encoded(*bond_labels),
        "centres": encoded(centres),
        "doubleBonds": encoded(double_bonds),
        "parents": [{"name": name_of(p), "scaffold": scaffold(p)} for p in parents(molecule)] if "parents" in extras else None,
        "positions": positions(molecule) if "positions" in extras else None,
        "properties": [(name, molecule.GetProp(name)) for name in molecule.GetPropNames()],
    }


def main() -> None:
    log = io.StringIO()
    rdBase.LogToPythonLogger()
    logging.getLogger("rdkit").handlers = [logging.StreamHandler(log)]
    for line in sys.stdin.buffer:
        molecules = [describe(source["Format"], source["Text"], sys.argv[1:], log) for source in json.loads(line)]
        print(json.dumps(molecules, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
