"""Join the molecules of Peptides-func and their split into one table. The arguments are those three files."""

import csv
import gzip
import json
import os
import pickle
import sys
from pathlib import Path

molecules, split, table = sys.argv[1:]
part_of = {int(row): part for part, rows in pickle.loads(Path(split).read_bytes()).items() for row in rows}
unfinished = f"{table}.{os.getpid()}.part"
with gzip.open(molecules, "rt", newline="") as source, gzip.open(unfinished, "wt", newline="") as target:
    writer = csv.writer(target)
    writer.writerow(["name", "smiles", "split", *(f"c{i}" for i in range(10))])
    for row, molecule in enumerate(csv.DictReader(source)):
        writer.writerow([row, molecule["smiles"], part_of[row], *map(int, json.loads(molecule["labels"]))])
os.replace(unfinished, table)
