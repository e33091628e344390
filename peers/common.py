"""What both peers need: the paper's datasets, with the same features and folds as grwnn reads."""

import ctypes
import json
import platform
import zipfile
from pathlib import Path

import numpy as np

LAMBDA_INVERSE = {
    "MUTAG": 5, "ENZYMES": 20, "PROTEINS": 30, "NCI1": 20, "IMDB-BINARY": 200, "IMDB-MULTI": 300,
    "DD": 20, "REDDIT-BINARY": 500, "REDDIT-MULTI-5K": 400, "COLLAB": 2000,
}
Graph = tuple[np.ndarray, np.ndarray, np.ndarray, int]  # degrees, neighbours, features, class

# glibc's names for the options of mallopt.
M_TRIM_THRESHOLD, M_MMAP_MAX, M_ARENA_MAX = -1, -4, -8


def keep_freed_memory(one_arena: bool) -> None:
    """Without this, every step pays for its pages again. grwnn does the same."""
    if platform.libc_ver()[0] != "glibc":
        return
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_MMAP_MAX, 0)
    mallopt(M_TRIM_THRESHOLD, 2**31 - 1)
    if one_arena:
        mallopt(M_ARENA_MAX, 1)


def load(root: Path, dataset: str, fold: int) -> tuple[list[Graph], list[int]]:
    """Return the graphs, and the positions of the fold's training graphs."""
    name = "PROTEINS_full" if dataset == "PROTEINS" else dataset
    folds = json.loads((root / "splits" / f"{name}_splits.json").read_text())
    return read_tu(root / "tu" / f"{name}.zip"), folds[fold]["model_selection"][0]["train"]


def read_tu(path: Path) -> list[Graph]:
    with zipfile.ZipFile(path) as archive:
        def table(suffix: str, dtype: type) -> np.ndarray:
            names = [n for n in archive.namelist() if n.endswith(f"_{suffix}.txt") and "MACOSX" not in n]
            return np.loadtxt(archive.open(names[0]), delimiter=",", dtype=dtype, ndmin=2) if names else np.empty(0)

        edges, owner = table("A", np.int64) - 1, table("graph_indicator", np.int64)[:, 0] - 1
        classes = np.unique(table("graph_labels", np.int64)[:, 0], return_inverse=True)[1]
        attributes, labels = table("node_attributes", np.float32), table("node_labels", np.int64)
    n = len(owner)
    edges = edges[edges[:, 0] != edges[:, 1]]
    source, target = np.divmod(np.unique(edges[:, 0] * n + edges[:, 1]), n)
    degree = np.bincount(source, minlength=n)
    columns = [attributes] if attributes.size else []
    if labels.size:
        kind = np.unique(labels[:, 0], return_inverse=True)[1]
        columns.append(np.eye(kind.max() + 1, dtype=np.float32)[kind])
    features = np.hstack(columns or [degree[:, None].astype(np.float32)])
    first = np.searchsorted(owner, np.arange(len(classes) + 1))
    row = np.concatenate([[0], np.cumsum(degree)])
    return [(degree[a:b], target[row[a]:row[b]] - a, features[a:b], int(y)) for a, b, y in zip(first, first[1:], classes)]
